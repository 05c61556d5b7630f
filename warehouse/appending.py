"""Adding rows to the master's tables."""

from typing import TYPE_CHECKING, Any

from duckdb import DuckDBPyConnection

from warehouse.schema import NOW

if TYPE_CHECKING:
    import pandas as pd


def append(db: DuckDBPyConnection, table: str, rows: "pd.DataFrame", **in_every_row: Any) -> None:
    """Adds a frame's rows to the columns of the same names."""
    if len(rows):
        db.register("appended", rows.assign(**in_every_row))
        db.execute(f"INSERT INTO {table} BY NAME FROM appended")


def append_row(db: DuckDBPyConnection, table: str, **values: Any) -> None:
    """Adds one row, whose `created_at` is now."""
    query = f"""INSERT INTO {table} ({", ".join(values)}, created_at)
        VALUES ({"?, " * len(values)}{NOW})"""
    db.execute(query, list(values.values()))


def append_numbered(db: DuckDBPyConnection, table: str, id_column: str, **values: Any) -> int:
    """Adds one row under the table's next id, and returns that."""
    ((number,),) = db.execute(f"SELECT coalesce(max({id_column}), 0) + 1 FROM {table}").fetchall()
    append_row(db, table, **{id_column: number}, **values)
    return int(number)
