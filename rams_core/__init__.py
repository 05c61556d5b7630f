"""Team ratings from scores. Frames in, frozen results out, and no I/O."""

from rams_core.forecasts.league import FORECAST_VERSION, Forecasts, forecast, tune
from rams_core.rating import METHODS_VERSION, Fit, Result, compare, rate, results_worth
from rams_core.season import GamesError
from rams_core.simulate import SimulatedLeague, simulate_league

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
