"""What may be set for a rating, and each sport's usual values."""

from dataclasses import dataclass
from math import inf
from typing import NamedTuple


class Constants(NamedTuple):
    """Ratings are in units of one game's random variation."""

    score_variance: float | None  # K; None: estimate it from the games
    prior_width: float
    home_advantage: float
    home_advantage_sd: float
    form_days: float  # c


# From benchmarks/fit_sports.py, but for baseball, for which we had no scores.
SPORTS = {
    "football": Constants(3.81, 0.83, 0.23, 0.1, 180),
    "basketball": Constants(0.771, 0.82, 0.33, 0.1, 180),
    "soccer": Constants(0.809, 0.39, 0.21, 0.1, inf),
    "hockey": Constants(1.12, 0.17, 0.13, 0.1, inf),
    "baseball": Constants(2.2, 0.2, 0.1, 0.1, inf),
}
ANY_SPORT = Constants(None, 0.6, 0, 0.3, inf)

RANGES = {
    "fictitious_game_weight": (1e-6, 0.5),
    "score_variance": (0.01, 10_000),
    "prior_width": (0.01, 10),
    "home_advantage": (-3, 3),
    "form_days": (1, inf),
    "reference_teams": (1, inf),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The keywords of `rate`. Those left as None take the sport's value."""

    sport: str | None = None
    rams_only: bool = False
    ranked_division: str | None = None
    fictitious_game_weight: float = 0.5
    score_variance: float | None = None
    prior_width: float | None = None
    home_advantage: float | None = None
    form_days: float | None = None
    reference_teams: int | None = None

    def __post_init__(self) -> None:
        if self.sport is not None and self.sport not in SPORTS:
            raise ValueError(f"sport must be one of {', '.join(SPORTS)}, not '{self.sport}'")
        for name, (least, most) in RANGES.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise ValueError(f"{name} must be from {least:g} to {most:g}, not {value:g}")

    @property
    def constants(self) -> Constants:
        usual = SPORTS[self.sport] if self.sport else ANY_SPORT
        own = {name: getattr(self, name, None) for name in Constants._fields}
        return usual._replace(**{name: value for name, value in own.items() if value is not None})
