"""Writing snapshots. They are appended, and never updated or deleted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from warehouse.games import PLAYED
from warehouse.queries import Record, records
from warehouse.schema import NOW

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class StoredSnapshot:
    season: int
    as_of: date
    version: int


def newest_season(db: DuckDBPyConnection, league: str) -> int | None:
    """The league's latest season that has a result."""
    query = "SELECT max(season) FROM game_days WHERE league = ?"
    season: int | None = db.execute(query, [league]).fetchall()[0][0]
    return season


def newest_fingerprints(db: DuckDBPyConnection, league: str) -> dict[int, dict[date, str]]:
    """By season and day, the fingerprint of the newest version."""
    query = """SELECT season, as_of, arg_max(fingerprint, version) FROM snapshots
        WHERE league = ? GROUP BY ALL"""
    found: dict[int, dict[date, str]] = {}
    for season, as_of, fingerprint in db.execute(query, [league]).fetchall():
        found.setdefault(season, {})[as_of] = fingerprint
    return found


def late_days(db: DuckDBPyConnection, league: str) -> set[tuple[int, date]]:
    """The seasons and days whose first result came after that season was first rated."""
    query = f"""SELECT season, game_date FROM game_revisions
        JOIN (SELECT league, season, min(load_id) AS first_rated FROM snapshots GROUP BY ALL)
            USING (league, season)
        WHERE league = ? AND status IN {PLAYED} AND NOT is_withdrawn
        GROUP BY ALL HAVING min(load_id) > min(first_rated)"""
    return set(db.execute(query, [league]).fetchall())


def add_snapshots(
    db: DuckDBPyConnection, league: str, snapshots: pd.DataFrame, ratings: pd.DataFrame
) -> list[StoredSnapshot]:
    """Store each snapshot as its day's next version. Both frames have `season` and `as_of`."""
    db.register("fits", snapshots)
    db.register("ratings", ratings)
    db.execute(
        f"""CREATE OR REPLACE TEMP TABLE numbered AS
        SELECT
            (SELECT coalesce(max(snapshot_id), 0) FROM snapshots)
                + row_number() OVER (ORDER BY season, as_of) AS snapshot_id,
            $league AS league,
            fits.* REPLACE (as_of::DATE AS as_of, division_priors::JSON AS division_priors),
            coalesce(last_version, 0) + 1 AS version,
            {NOW} AS created_at,
            (SELECT max(load_id) FROM loads WHERE league = $league) AS load_id
        FROM fits LEFT JOIN (
            SELECT season, as_of, max(version) AS last_version FROM snapshots
            WHERE league = $league GROUP BY ALL
        ) USING (season, as_of)
        ORDER BY snapshot_id""",
        {"league": league},
    )
    db.execute(
        """INSERT INTO snapshots BY NAME FROM numbered;
        INSERT INTO team_ratings BY NAME
        SELECT snapshot_id, ratings.* EXCLUDE (season, as_of)
        FROM ratings JOIN numbered USING (season, as_of)
        ORDER BY snapshot_id, rams_rank, team_id"""
    )
    rows = db.execute("SELECT season, as_of, version FROM numbered").fetchall()
    return [StoredSnapshot(*row) for row in rows]


def all_snapshots(db: DuckDBPyConnection) -> list[Record]:
    return records(db, "FROM snapshots ORDER BY league, season, load_id, settings, snapshot_id")


def stored_rows(db: DuckDBPyConnection, ids: Sequence[int]) -> pd.DataFrame:
    """The teams' rows of some snapshots."""
    query = """FROM team_ratings
        WHERE snapshot_id BETWEEN $1 AND $2 AND snapshot_id IN (SELECT unnest($3))"""
    return db.execute(query, [min(ids), max(ids), list(ids)]).df()
