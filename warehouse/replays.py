"""Storing what the forecast made of past games. Only the rows that have moved are added."""

from collections import defaultdict
from datetime import date
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from warehouse.appending import append_set

if TYPE_CHECKING:
    import pandas as pd

SAME_WITHIN = 1e-9


def replayed_seasons(db: DuckDBPyConnection, league: str) -> dict[int, str]:
    """Returns the fingerprint of each season's last replay."""
    query = "SELECT season, fingerprint FROM replay_sets WHERE league = ? ORDER BY replay_id"
    return dict(db.execute(query, [league]).fetchall())


def stored_days(db: DuckDBPyConnection, league: str) -> dict[int, list[date]]:
    query = """SELECT season, list(as_of ORDER BY as_of) FROM newest_snapshots WHERE league = ?
        GROUP BY season"""
    return defaultdict(list, db.execute(query, [league]).fetchall())


def add_replay(
    db: DuckDBPyConnection,
    league: str,
    season: int,
    fingerprint: str,
    games: "pd.DataFrame",
    teams: "pd.DataFrame",
) -> None:
    replay_id = append_set(
        db, "replay_sets", {}, league=league, season=season, fingerprint=fingerprint
    )
    for table, frame in (("game_replays", games), ("team_replays", teams)):
        stored = db.table(table)
        _, *columns = stored.columns
        same = (
            f"""coalesce(abs(new.{name} - old.{name}) < {SAME_WITHIN},
                new.{name} IS NULL AND old.{name} IS NULL)"""
            if str(kind) == "DOUBLE"
            else f"new.{name}::{kind} = old.{name}"
            for name, kind in zip(columns, stored.types[1:], strict=True)
        )
        db.register("replayed", frame[columns])
        db.execute(
            f"""INSERT INTO {table} SELECT $1, new.* FROM replayed AS new
            ANTI JOIN (FROM newest_{table} WHERE league = $2 AND season = $3) AS old
                ON {" AND ".join(same)}
            ORDER BY ALL""",
            [replay_id, league, season],
        )
