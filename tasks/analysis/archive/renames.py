"""What has become of the teams whose names or ids are no longer in a season's games."""

from functools import cache
from typing import NamedTuple

import pandas as pd
from duckdb import DuckDBPyConnection

from rams_core.grouping import grouped
from tasks.ingest.reconcile.matcher import team_heirs
from warehouse.games import lost_names, stored_games


class Rename(NamedTuple):
    season: int
    team_id: str
    team: str
    heir_id: str  # the same, if only the name has changed or the team has simply gone


def renames(db: DuckDBPyConnection, league: str) -> list[Rename]:
    @cache
    def games(season: int, before_load: int | None = None) -> pd.DataFrame:
        return stored_games(db, league, [season], before_load)

    @cache
    def heirs(season: int, load_id: int) -> dict[str, str]:
        return team_heirs(games(season, load_id + 1), games(season)) if len(games(season)) else {}

    return [
        Rename(season, team_id, team, heirs(season, load_id).get(team_id, team_id))
        for season, team_id, team, load_id in map(dict.values, lost_names(db, league))
    ]


def former_names(db: DuckDBPyConnection, league: str) -> dict[int, dict[str, str]]:
    """Returns, by season, the id that each name which is no longer in its games has now."""
    by_season = grouped((old.season, (old.team, old.heir_id)) for old in renames(db, league))
    return {season: dict(heirs) for season, heirs in by_season.items()}
