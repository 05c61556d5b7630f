"""From an archive's code for a club to the id that it keeps, and its name in that season."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

import pandas as pd


def franchises(league: str, codes: pd.Series, seasons: pd.Series) -> tuple[list[Any], list[Any]]:
    """Each row's id and name. A club that we have not heard of goes by its code."""
    keys = list(zip(codes, seasons, strict=True))
    clubs = {key: _club(league, *key) for key in set(keys)}
    return [clubs[key][0] for key in keys], [clubs[key][1] for key in keys]


def _club(league: str, code: str | None, season: int | None) -> tuple[str | None, str | None]:
    for team_id, club in _clubs()[league].items():
        if code and code.upper() in club["codes"]:
            names = [name for first, name in club["names"].items() if int(first) <= (season or 0)]
            return team_id, names[-1] if names else next(iter(club["names"].values()))
    return code, code


@cache
def _clubs() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files(__package__).joinpath("franchises.toml").read_text("utf-8"))
