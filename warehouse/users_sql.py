"""A user's own query, which may read anything and write nothing."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from config.errors import RamsError
from warehouse.queries import first_column
from warehouse.schema import dictionary

# With nothing writable attached, these can change only what is in memory.
HARMLESS_STATEMENTS = {
    *("SELECT", "EXPLAIN", "MULTI", "CALL", "PRAGMA", "SET", "VARIABLE_SET", "TRANSACTION"),
    *("CREATE", "INSERT", "UPDATE", "DELETE", "DROP", "ALTER", "PREPARE", "EXECUTE"),
}
PUBLIC_TABLES = {"audits", "runs", "snapshots"}
WRITING_WORDS = re.compile(
    rb"(?i)^(copy|export|import|attach|install|load"
    rb'|"?(?:json_execute_serialized_sql|(?:copy|import)_database|\w+_external_resource\w*|\w+_grammar_\w+))\b'
)


def run_query(
    db: DuckDBPyConnection, query: str, parameters: Sequence[Any] = ()
) -> DuckDBPyConnection:
    """Returns the connection, whose result is to be fetched within `failing_clearly`."""
    return db.execute(_checked(db, query), parameters)


def write_parquet(db: DuckDBPyConnection, query: str, path: Path) -> None:
    rows: DuckDBPyRelation | None = db.sql(_checked(db, query))
    if rows is None:
        raise RamsError("The query gives no rows to save. End it with a SELECT.")
    rows.write_parquet(str(path))


def _checked(db: DuckDBPyConnection, query: str) -> str:
    """Returns what is left to run, on a connection that can no longer be changed."""
    if not query.strip():
        raise RamsError('The query is empty. Try "SHOW TABLES".')
    _refuse_writing(db, query)
    if zone := re.match(r"(?i)\s*SET\s+time ?zone\s*(=|TO)?\s*'([^']*)'\s*;(?=\s*\S)", query):
        db.execute("SET TimeZone = ?", [zone[2]])
        query = query[zone.end() :]
    # Some settings name a file to write, and some functions change settings.
    db.execute("SET lock_configuration = true")
    return query


def streamed(db: DuckDBPyConnection, query: str) -> tuple[list[str], Iterator[Sequence[Any]]]:
    """Returns a query's column names, and its rows as they come."""
    columns = [column[0] for column in run_query(db, query).description or ()]
    return columns, chain.from_iterable(iter(lambda: db.fetchmany(10_000), []))


def _refuse_writing(db: DuckDBPyConnection, query: str) -> None:
    """The warehouse is attached read-only. This refuses whatever could reach another file."""
    kinds = {statement.type.name for statement in db.extract_statements(query)}
    text = query.encode()
    # COPY can also stand inside a WITH or an EXPLAIN, and a function can run SQL that it is given.
    words = {
        word.decode()
        for start, kind in duckdb.tokenize(query)
        if kind in (duckdb.token_type.keyword, duckdb.token_type.identifier)
        for word in WRITING_WORDS.findall(text[start : start + 60])
    }
    if refused := (kinds - HARMLESS_STATEMENTS) | words:
        raise RamsError(
            f"`rams sql` is read-only, so it does not run {min(refused).upper().strip(chr(34))}. "
            "To save rows, use --out FILE. Read a file as FROM 'file.csv', and "
            'put a column of such a name in "double quotes".'
        )


def view(
    db: DuckDBPyConnection,
    name: str,
    league: str | None,
    season: int | None,
    parts: Mapping[str, str] | None = None,
) -> DuckDBPyRelation:
    """Returns a whole view, or the rows of one league, season, division, conference or group."""
    if name not in (names := offered_views(db)):
        raise RamsError(
            f"There is no view '{name}'. Choose from {', '.join(names)}; or name a rated league."
        )
    rows = db.sql(f"FROM {name}")
    for column, value in (("league", league), ("season", season)):
        if value is not None:
            if column not in rows.columns:
                raise RamsError(f"{name} has no column {column} to choose rows by.")
            rows = rows.filter(duckdb.ColumnExpression(column) == duckdb.ConstantExpression(value))
            if not len(rows):
                raise RamsError(f"{name} has no rows for {column} {value}.")
    for kind, value in (parts or {}).items():
        column = "group_name" if kind == "group" else kind
        lowered = duckdb.FunctionExpression("lower", duckdb.ColumnExpression(column))
        is_in = lowered == duckdb.ConstantExpression(value.lower())
        if column in rows.columns:
            rows = rows.filter(is_in)
        elif {"league", "season", "team_id"} <= set(rows.columns):
            rows = rows.join(db.sql("FROM teams").filter(is_in), "league, season, team_id", "semi")
        else:
            raise RamsError(f"{name} has no teams to choose by {kind}.")
        if not len(rows):
            raise RamsError(f"{name} has no rows for {kind} {value}.")
    return rows.order("ALL")


def offered_views(db: DuckDBPyConnection) -> list[str]:
    """Returns the views, less those that only choose among stored rows, and the public tables."""
    query = "SELECT view_name FROM duckdb_views() WHERE NOT internal"
    views = dictionary()["relations"].keys() & first_column(db, query)
    return sorted(
        {name for name in views if not name.startswith(("newest_", "last_"))} | PUBLIC_TABLES
    )


@contextmanager
def failing_clearly() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        raise RamsError(f"The query failed. {error}") from error
