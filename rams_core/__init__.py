"""Team ratings from scores. Frames in, frozen results out, and no I/O."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rams_core.forecasts.constants import FORECAST_VERSION
    from rams_core.forecasts.league import Forecasts, forecast, tune
    from rams_core.rating import Fit, Result, compare, rate, results_worth
    from rams_core.simulate import SimulatedLeague, simulate_league
from rams_core.errors import GamesError
from rams_core.methods.catalogue import METHODS_VERSION

__all__ = [
    "FORECAST_VERSION",
    "METHODS_VERSION",
    "Fit",
    "Forecasts",
    "GamesError",
    "Result",
    "SimulatedLeague",
    "compare",
    "forecast",
    "rate",
    "results_worth",
    "simulate_league",
    "tune",
]


def __getattr__(name: str) -> Any:
    """Returns a public name. It is imported on first use, so that no query waits for pandas."""
    if name in __all__:
        for home in ("forecasts.constants", "rating", "simulate", "forecasts.league"):
            if hasattr(module := import_module(f"{__name__}.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
