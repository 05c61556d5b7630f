"""What may be set for a rating, and each sport's usual values."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple


class SportConstants(NamedTuple):
    """What is expected of a sport's games. Its ratings are in units of one game's randomness."""

    score_variance: float | None  # K; None: estimate it from the games
    prior_width: float
    home_advantage: float
    home_advantage_sd: float
    form_days: float  # c


# From benchmarks/fit_sports.py, but for baseball, for which we had no scores.
SPORTS = {
    "football": SportConstants(3.81, 0.83, 0.23, 0.1, 180),
    "basketball": SportConstants(0.771, 0.82, 0.33, 0.1, 180),
    "soccer": SportConstants(0.809, 0.39, 0.21, 0.1, inf),
    "hockey": SportConstants(1.07, 0.22, 0.1, 0.1, inf),
    "baseball": SportConstants(1.93, 0.17, 0.04, 0.1, inf),
    # In sets. Between equals, best of five gives a K of 1.2.
    "volleyball": SportConstants(1.1, 0.8, 0.15, 0.1, inf),
}
ANY_SPORT = SportConstants(None, 0.6, 0, 0.3, inf)

ALLOWED_RANGES = {
    "fictitious_game_weight": (1e-6, 1),
    "score_variance": (0.01, 10_000),
    "prior_width": (0.01, 10),
    "home_advantage": (-3, 3),
    "form_days": (1, inf),
    "reference_teams": (1, inf),
    "bubble": (1, inf),
    "window_days": (1, inf),
}


@dataclass(frozen=True, kw_only=True)
class RatingSettings:
    """The keywords of `rate`. Those left as None go by the sport, or by the games."""

    sport: str | None = None
    rams_only: bool = False
    ranked_division: str | None = None
    min_games: int | None = None
    fictitious_game_weight: float | None = None
    score_variance: float | None = None
    prior_width: float | None = None
    home_advantage: float | None = None
    form_days: float | None = None
    reference_teams: int | None = None
    bubble: int | None = None
    window_days: int | None = None
    rpi_weights: Sequence[float] = (0.25, 0.5, 0.25)

    def __post_init__(self) -> None:
        if self.sport is not None and self.sport not in SPORTS:
            raise ValueError(f"sport must be one of {', '.join(SPORTS)}, not '{self.sport}'")
        if len(self.rpi_weights) != 3 or min(self.rpi_weights) < 0:
            raise ValueError("rpi_weights must be three numbers, none of them negative")
        for name, (least, most) in ALLOWED_RANGES.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise ValueError(f"{name} must be from {least:g} to {most:g}, not {value:g}")

    @property
    def constants(self) -> SportConstants:
        usual = SPORTS[self.sport] if self.sport else ANY_SPORT
        given = {name: getattr(self, name, None) for name in SportConstants._fields}
        return usual._replace(**{name: value for name, value in given.items() if value is not None})
