"""What all reading of the warehouse shares. Nothing here needs pandas, so queries start quickly."""

import json
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from pathlib import Path
from typing import Any, TypeVar

from duckdb import DuckDBPyConnection

from config.errors import RamsError
from warehouse.rows import OfSeason

# A row whose columns are open, such as an answer's export. Those in warehouse.rows are fixed.
Row = dict[str, Any]
AnyRow = TypeVar("AnyRow", bound=Mapping[str, Any])
SCORES = {"home_score", "away_score", "points_for", "points_against", "score_difference"}


class Snapshot(OfSeason):
    """What is read of a row of `snapshots`."""

    snapshot_id: int
    week: int
    as_of: date
    version: int
    created_at: datetime
    games: int
    correlation_factor: float | None
    log10_correlation_factor: float | None
    score_variance: float | None
    home_advantage: float | None
    load_id: int
    settings: str


def stored_settings(made: Mapping[str, Any]) -> Row:
    """Returns the settings of a snapshot or of a set of forecasts."""
    return dict(json.loads(made["settings"]))


def rated_leagues(db: DuckDBPyConnection) -> list[str]:
    return first_column(db, "SELECT DISTINCT league FROM newest_snapshots ORDER BY league")


def unknown_league(db: DuckDBPyConnection, league: str) -> RamsError:
    return RamsError(
        f"The archive has no ratings for league '{league}'. "
        f"It has: {', '.join(rated_leagues(db)) or 'none yet'}. `rams run LEAGUE` adds one."
    )


def quoted(text: str | Path) -> str:
    """Returns an SQL string, for a statement that takes no parameters, such as ATTACH."""
    return "'{}'".format(str(text).replace("'", "''"))


def quoted_names(names: Iterable[str], separator: str = ", ") -> str:
    return separator.join('"{}"'.format(name.replace('"', '""')) for name in names)


def records(db: DuckDBPyConnection, query: str, *parameters: Any) -> list[Any]:
    rows = db.execute(query, parameters).fetchall()
    columns = [column[0] for column in db.description]
    return whole_scores([dict(zip(columns, row, strict=True)) for row in rows])


def first_record(db: DuckDBPyConnection, query: str, *parameters: Any) -> Any | None:
    return next(iter(records(db, query, *parameters)), None)


def first_column(db: DuckDBPyConnection, query: str, *parameters: Any) -> list[Any]:
    return [row[0] for row in db.execute(query, parameters).fetchall()]


def first_value(db: DuckDBPyConnection, query: str, *parameters: Any) -> Any | None:
    """Returns the first column of the first row, or None if there is no row."""
    return next(iter(first_column(db, query, *parameters)), None)


def whole_scores(rows: list[Any]) -> list[Any]:
    """Returns the scores, as integers where they have no decimals."""
    for column in SCORES.intersection(rows[0] if rows else ()):
        for row in rows:
            if isinstance(value := row[column], float) and value.is_integer():
                row[column] = int(value)
    return rows
