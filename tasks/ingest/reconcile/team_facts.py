"""Giving one source's games what another source says of their teams."""

from collections.abc import Iterable

import pandas as pd

from rams_core.games import SIDES


def with_facts_of(source: pd.DataFrame, games: pd.DataFrame, facts: Iterable[str]) -> pd.DataFrame:
    """Returns the games with facts such as `conference` as `source` has them in that season.

    A team that has no such fact there has none here, and one that is not there keeps its own.
    """
    games = games.copy()
    for fact in facts:
        sides = (
            source.set_index(["season", f"{side}_team_id"])[f"{side}_{fact}"] for side in SIDES
        )
        known = pd.concat(sides).groupby(level=[0, 1]).last().to_dict()
        for side in SIDES:
            teams = zip(games["season"], games[f"{side}_team_id"], strict=True)
            values = list(map(known.get, teams, games[f"{side}_{fact}"]))
            games[f"{side}_{fact}"] = pd.Series(values, games.index, "str")
    return games
