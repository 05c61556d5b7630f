"""From a feed's code for a club to the id that it keeps, and what it was in that season."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import pandas as pd

from rams_core.games import SIDES

CLUBS = tomllib.loads(files(__package__).joinpath("franchises.toml").read_text("utf-8"))


def with_clubs(games: pd.DataFrame, league: str) -> pd.DataFrame:
    """Returns the games with each side's `team_id`, `team` and `conference`, from its `code`.

    A club that we have not heard of goes by its code.
    """
    for side in SIDES:
        codes = zip(games[f"{side}_code"], games["season"], strict=True)
        clubs = [_club(league, code, season or 0) for code, season in codes]
        columns = [f"{side}_{fact}" for fact in ("team_id", "team", "conference")]
        games = games.join(pd.DataFrame(clubs, games.index, columns))
    return games


@cache
def _club(league: str, code: str | None, season: int) -> tuple[str | None, ...]:
    for team_id, club in CLUBS[league].items():
        if code and code.upper() in club["codes"]:
            return team_id, *(_as_of(season, club.get(key, {})) for key in ("names", "conferences"))
    return code, code, None


def _as_of(season: int, by_first_season: Mapping[str, str]) -> str | None:
    """Returns the value that held in a season. Before any did, that is the first."""
    begun = [value for first, value in by_first_season.items() if int(first) <= season]
    return begun[-1] if begun else next(iter(by_first_season.values()), None)
