"""Team ratings from scores. Frames in, frozen results out, and no I/O."""

from rams_core.rating import METHODS_VERSION, Fit, Result, compare, rate
from rams_core.season import GamesError
from rams_core.simulate import SimulatedLeague, simulate_league

__all__ = [
    "METHODS_VERSION",
    "Fit",
    "GamesError",
    "Result",
    "SimulatedLeague",
    "compare",
    "rate",
    "simulate_league",
]
