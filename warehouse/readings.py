"""What a feed knows of its games beyond the score. None of it moves a rating."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from rams_core.games import NUMBER_READINGS, READINGS
from warehouse.games import GAME_COLUMNS, with_whole_scores

if TYPE_CHECKING:
    import pandas as pd

_KEYED = ", ".join(("season", "game_id", *READINGS))


def record_readings(db: DuckDBPyConnection, league: str, games: pd.DataFrame) -> None:
    """Lines move all week, so a game's are kept only once it is final."""
    read = games[["season", "game_id", *READINGS]].copy()
    read.loc[games["status"] != "final", list(NUMBER_READINGS)] = None
    db.register("read", read.assign(is_known=read[list(READINGS)].notna().any(axis=1)))
    db.execute(
        f"""INSERT INTO reading_revisions BY NAME
        WITH stored AS (SELECT {_KEYED} FROM readings WHERE league = $1)
        SELECT (SELECT coalesce(max(reading_id), 0) + 1 FROM reading_revisions) AS reading_id,
            $1 AS league, *
        FROM (
            SELECT {_KEYED} FROM read
            WHERE is_known OR (season, game_id) IN (SELECT (season, game_id) FROM stored)
            EXCEPT FROM stored
        ) ORDER BY season, game_id""",
        [league],
    )


def games_with_readings(db: DuckDBPyConnection, league: str) -> pd.DataFrame:
    query = f"""SELECT {", ".join((*GAME_COLUMNS, *READINGS))}
        FROM games LEFT JOIN readings USING (league, season, game_id)
        WHERE league = ? ORDER BY game_date, season, start_time, game_id"""
    return with_whole_scores(db.execute(query, [league]).df())
