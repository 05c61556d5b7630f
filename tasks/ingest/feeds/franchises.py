"""From a feed's code for a club to the id that it keeps, and what it was in that season."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import pandas as pd

CLUBS = tomllib.loads(files(__package__).joinpath("franchises.toml").read_text("utf-8"))


def franchises(league: str, codes: pd.Series, seasons: pd.Series, side: str) -> pd.DataFrame:
    """Returns a side's `team_id`, `team` and `conference` in each row.

    A club that we have not heard of goes by its code.
    """
    clubs = [_club(league, code, season or 0) for code, season in zip(codes, seasons, strict=True)]
    columns = [f"{side}_{fact}" for fact in ("team_id", "team", "conference")]
    return pd.DataFrame(clubs, codes.index, columns)


@cache
def _club(league: str, code: str | None, season: int) -> tuple[str | None, ...]:
    for team_id, club in CLUBS[league].items():
        if code and code.upper() in club["codes"]:
            facts = (_as_of(season, club.get(key, {})) for key in ("names", "conferences"))
            return team_id, *facts
    return code, code, None


def _as_of(season: int, by_first_season: Mapping[str, str]) -> str | None:
    """Returns the value that held in a season. Before any did, that is the first."""
    begun = [value for first, value in by_first_season.items() if int(first) <= season]
    return begun[-1] if begun else next(iter(by_first_season.values()), None)
