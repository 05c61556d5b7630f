"""Adding rows to the master's tables."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from duckdb import DuckDBPyConnection

from config.clock import utc_now

if TYPE_CHECKING:
    import pandas as pd


def append(db: DuckDBPyConnection, table: str, rows: "pd.DataFrame", **in_every_row: Any) -> None:
    """Adds a frame's rows to the columns of the same names."""
    if len(rows):
        db.register("appended", rows.assign(**in_every_row))
        db.execute(f"INSERT INTO {table} BY NAME FROM appended")


def append_row(db: DuckDBPyConnection, table: str, **values: Any) -> None:
    query = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' for _ in values)})"
    db.execute(query, list(values.values()))


def next_id(db: DuckDBPyConnection, table: str) -> int:
    """Returns the number after the highest in the table's first column."""
    return int(db.execute(f"SELECT coalesce(max(#1), 0) + 1 FROM {table}").fetchall()[0][0])


def append_set(
    db: DuckDBPyConnection, table: str, parts: "Mapping[str, pd.DataFrame]", **values: Any
) -> int:
    """Adds a row under the table's next id, and returns that.

    `parts` are the set's rows in other tables, which get the same id.
    """
    id_column, number = db.table(table).columns[0], next_id(db, table)
    append_row(db, table, **{id_column: number}, **values, created_at=utc_now())
    for part, rows in parts.items():
        append(db, part, rows, **{id_column: number})
    return number
