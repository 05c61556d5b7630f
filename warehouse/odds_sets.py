"""Storing and reading odds. Like snapshots, they are only ever appended."""

from __future__ import annotations

from collections import defaultdict
from datetime import date
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from warehouse.queries import first_record, first_value, records
from warehouse.rows import OddsDay

if TYPE_CHECKING:
    import pandas as pd


def odds_sets(db: DuckDBPyConnection, league: str) -> defaultdict[int, dict[date, OddsDay]]:
    """Returns the stored odds by season and day.

    One with a `refusal` has no odds, and takes back that day's.
    """
    by_season = defaultdict[int, dict[date, OddsDay]](dict)
    for row in records(db, "FROM last_odds_sets WHERE league = ? ORDER BY as_of", league):
        by_season[row["season"]][row["as_of"]] = row
    return by_season


def odds_on(db: DuckDBPyConnection, league: str, season: int, day: date | None) -> OddsDay | None:
    """Returns a day's last set, unless that takes its odds back."""
    query = """FROM odds_sets WHERE league = ? AND season = ? AND as_of = ?
        QUALIFY odds_id = max(odds_id) OVER () AND refusal IS NULL"""
    return first_record(db, query, league, season, day)


def stored_odds(db: DuckDBPyConnection, odds_id: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    query = "SELECT * EXCLUDE (odds_id) FROM {} WHERE odds_id = ? ORDER BY rowid".format
    teams, odds = (
        db.execute(query(table), [odds_id]).df() for table in ("team_outlooks", "team_odds")
    )
    return teams, odds


def odds_refusal(db: DuckDBPyConnection, league: str) -> str | None:
    """Returns why the league's newest odds were taken back, if they were."""
    query = "SELECT refusal FROM last_odds_sets WHERE league = ? ORDER BY season DESC, as_of DESC"
    return first_value(db, query, league)
