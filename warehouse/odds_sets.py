"""Storing and reading odds. Like snapshots, they are only ever appended."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from warehouse.queries import records
from warehouse.rows import OddsDay
from warehouse.schema import NOW

if TYPE_CHECKING:
    import pandas as pd


def odds_sets(db: DuckDBPyConnection, league: str) -> dict[int, dict[date, OddsDay]]:
    """Returns the stored odds by season and day.

    One with a `refusal` has no odds, and takes back that day's.
    """
    found: dict[int, dict[date, OddsDay]] = {}
    for row in records(db, "FROM last_odds_sets WHERE league = ? ORDER BY as_of", league):
        found.setdefault(row["season"], {})[row["as_of"]] = row
    return found


def odds_on(db: DuckDBPyConnection, league: str, season: int, day: date | None) -> OddsDay | None:
    """Returns a day's last set, unless that takes its odds back."""
    query = """FROM odds_sets WHERE league = ? AND season = ? AND as_of = ?
        ORDER BY odds_id DESC LIMIT 1"""
    return next(
        (row for row in records(db, query, league, season, day) if not row["refusal"]), None
    )


def add_odds(
    db: DuckDBPyConnection, made: OddsDay, teams: pd.DataFrame, odds: pd.DataFrame
) -> None:
    """`made` has the columns of odds_sets that are not bookkeeping."""
    ((number,),) = db.execute(
        f"""INSERT INTO odds_sets ({", ".join(made)}, odds_id, created_at)
        SELECT {"?, " * len(made)} coalesce(max(odds_id), 0) + 1, {NOW} FROM odds_sets
        RETURNING odds_id""",
        list(made.values()),
    ).fetchall()
    for table, rows in (("team_outlooks", teams), ("team_odds", odds)):
        if len(rows):
            db.register("made", rows)
            db.execute(f"INSERT INTO {table} BY NAME SELECT ? AS odds_id, * FROM made", [number])


def stored_odds(db: DuckDBPyConnection, odds_id: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    query = "SELECT * EXCLUDE (odds_id) FROM {} WHERE odds_id = ? ORDER BY rowid".format
    teams, odds = (db.execute(query(one), [odds_id]).df() for one in ("team_outlooks", "team_odds"))
    return teams, odds


def odds_refusal(db: DuckDBPyConnection, league: str) -> str | None:
    """Returns why the league's newest odds were taken back, if they were."""
    query = "FROM last_odds_sets WHERE league = ? ORDER BY season DESC, as_of DESC LIMIT 1"
    return next((row["refusal"] for row in records(db, query, league)), None)
