"""Giving games what is known of their teams, such as by another source."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from rams_core.games import SIDES, sides_of


def with_facts_of(source: pd.DataFrame, games: pd.DataFrame, facts: Iterable[str]) -> pd.DataFrame:
    """Returns the games with facts such as `conference` as `source` has them in that season.

    A team that has no such fact there has none here, and one that is not there keeps its own.
    """
    for fact in facts:
        sides = sides_of(source, "season", "team_id", fact)
        games = with_fact(games, fact, sides.groupby(["season", "team_id"])[fact].last().to_dict())
    return games


def with_fact(games: pd.DataFrame, fact: str, known: Mapping[Any, str]) -> pd.DataFrame:
    """Returns the games with a fact of each side, where it is `known` by season and team id."""
    games = games.copy()
    for side in SIDES:
        teams = zip(games["season"].tolist(), games[f"{side}_team_id"].tolist(), strict=True)
        values = list(map(known.get, teams, games[f"{side}_{fact}"].tolist()))
        games[f"{side}_{fact}"] = pd.Series(values, games.index, "str")
    return games
