"""Writing snapshots. They are appended, and never updated or deleted."""

from dataclasses import dataclass
from datetime import date

import pandas as pd
from duckdb import DuckDBPyConnection

from warehouse.schema import NOW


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
