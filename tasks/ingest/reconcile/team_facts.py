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
    return games.assign(
        **{
            f"{side}_{fact}": pd.Series(
                list(map(known.get, season_teams(games, side), games[f"{side}_{fact}"].tolist())),
                games.index,
                "str",
            )
            for side in SIDES
        }
    )


def season_teams(games: pd.DataFrame, side: str) -> list[tuple[int, str]]:
    """Returns each game's season, with the id of its team on one side."""
    return list(zip(games["season"].tolist(), games[f"{side}_team_id"].tolist(), strict=True))
