"""The warehouse's format: its migrations, the methods' tables, its views and their comments."""

import hashlib
import re
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from config.errors import RamsError
from rams_core.games import SIDES
from rams_core.methods.catalogue import BUILT_IN, COLUMNS, PLUGINS, RANKS
from rams_core.methods.declarations import Column, Method
from rams_core.methods.plugins import is_free, plugin_method
from warehouse.macros import MACROS
from warehouse.name_clashes import rename_clashing
from warehouse.queries import first_column, quoted, quoted_names

MIGRATIONS: list[Traversable] = sorted(
    files("warehouse").joinpath("migrations").iterdir(), key=lambda file: file.name
)

SQL_TYPES = {"rank": "INTEGER", "count": "INTEGER", "flag": "BOOLEAN"}
BEFORE_THE_GAME = "from results before the game's day."
# How many lists a snapshot numbers from 1. Ranks compare only between snapshots with as many.
LISTS = """coalesce(max(component)
    FILTER (NOT is_provisional AND coalesce(rams_rank, no_score_rank) NOTNULL)
    OVER (PARTITION BY league, season, snapshot_id), 1) AS lists"""
NOW = "timezone('UTC', now())"


def check_format(db: DuckDBPyConnection, path: Path) -> int:
    """Returns the format of the open warehouse, 0 for an empty file.

    A newer one than ours is refused.
    """
    if not (tables := first_column(db, "SELECT table_name FROM duckdb_tables()")):
        return 0
    if "schema_migrations" not in tables:
        raise RamsError(f"{path} is not a rams warehouse. Choose another data_dir.")
    ((format_version,),) = db.execute(
        "SELECT max(format_version) FROM schema_migrations"
    ).fetchall()
    if format_version > len(MIGRATIONS):
        raise RamsError(
            f"{path} has format {format_version}, newer than the {len(MIGRATIONS)} that this "
            "release knows. Upgrade rams-ratings."
        )
    return int(format_version)


def is_current(db: DuckDBPyConnection) -> bool:
    """Returns whether the warehouse has today's tables, and views with every method that is
    installed."""
    query = "SELECT max(format_version), layout_hash() FROM schema_migrations"
    with suppress(duckdb.CatalogException, duckdb.BinderException):
        is_ours = db.execute(query).fetchall() == [(len(MIGRATIONS), _layout_hash())]
        return is_ours and not _new_plugins(db)
    return False


def migrate(db: DuckDBPyConnection, path: Path) -> None:
    """Bring it up to date in one transaction, so that a kill leaves it as it was."""
    if is_current(db):
        return
    if format_version := check_format(db, path):  # a published file may have a user's own tables
        rename_clashing(db, "rams", dictionary()["relations"], our_relations(db, "rams"))
    db.begin()
    db.execute(
        """CREATE TABLE IF NOT EXISTS schema_migrations (
            format_version INTEGER NOT NULL,
            migration VARCHAR NOT NULL,
            applied_at TIMESTAMP NOT NULL
        )"""
    )
    for version, file in enumerate(MIGRATIONS[format_version:], start=format_version + 1):
        db.execute(file.read_text(encoding="utf-8"))
        db.execute(f"INSERT INTO schema_migrations VALUES (?, ?, {NOW})", [version, file.name])
    for method in _new_plugins(db):
        db.execute(f"INSERT INTO plugins VALUES (?, ?, ?, {NOW})", _described(method))
    for table, columns in method_tables(db).values():
        db.execute(f"CREATE TABLE IF NOT EXISTS {table} (snapshot_id INTEGER, team_id VARCHAR)")
        for name in columns:
            kind = SQL_TYPES.get(COLUMNS[name].kind, "DOUBLE")
            db.execute(f'ALTER TABLE {table} ADD COLUMN IF NOT EXISTS "{name}" {kind}')
    _make_views(db)
    db.commit()


def our_relations(db: DuckDBPyConnection, database: str) -> set[str]:
    """Returns the names of our tables and views in an attached warehouse, of any format."""
    query = f"SELECT max(format_version) FROM {database}.main.schema_migrations"
    ((format_version,),) = db.execute(query).fetchall()
    added = dictionary()["added_by_format"].items()
    later = {name for number, names in added if int(number) > format_version for name in names}
    # One with no comment is a user's, put in the place of ours.
    query = """SELECT table_name FROM information_schema.tables
        WHERE table_catalog = ? AND table_schema = 'main' AND table_comment NOTNULL"""
    return (dictionary()["relations"].keys() - later) & set(first_column(db, query, database))


def _make_views(db: DuckDBPyConnection) -> None:
    """They keep the columns of a plug-in that is no longer installed."""
    plugins = _stored_plugins(db)
    parts = [
        *(f"{quoted_names(columns)} FROM {table}" for table, columns in method_tables(db).values()),
        *(
            f"""rating AS "{name}", rank AS {name}_rank FROM plugin_ratings
            WHERE method = '{name}'"""
            for name in plugins
        ),
    ]
    columns = [column for method in (BUILT_IN | plugins).values() for column in method.columns]
    ranks = [column.name for column in columns if column.kind == "rank"]
    db.execute(
        _packaged("views.sql").format(
            method_joins=" ".join(
                f"LEFT JOIN (SELECT snapshot_id, team_id, {part}) USING (snapshot_id, team_id)"
                for part in parts
            ),
            rank_changes=rank_changes(ranks),
            lists=LISTS,
            own_rank=_own_rank(columns),
            rank_names=ranks,
            ranks=quoted_names(ranks),
            side_ratings=", ".join(
                f'{side}."{column.name}" AS {side}_{column.name}'
                for column in columns
                if column.kind != "flag"
                for side in SIDES
            ),
        )
    )
    db.execute(MACROS)
    db.execute(f"CREATE OR REPLACE MACRO layout_hash() AS '{_layout_hash()}'")
    _comment(db, _meanings(columns) | dictionary()["columns"])


def rank_changes(ranks: Iterable[str] = RANKS) -> str:
    """Returns the SQL for the places gained from the rows `p` to the rows `r`."""
    return ", ".join(f"p.{rank} - r.{rank} AS {rank}_change" for rank in ranks)


def _own_rank(columns: Iterable[Column]) -> str:
    """Returns the SQL for the rank that the column `ranking` names, itself or by its rating."""
    cases = (
        f"""WHEN ranking IN ('{rank.name}', '{rank.of or rank.name}') THEN "{rank.name}\""""
        for rank in columns
        if rank.kind == "rank"
    )
    return f"CASE {' '.join(cases)} ELSE rams_rank END"


def _stored_plugins(db: DuckDBPyConnection) -> dict[str, Method]:
    """Returns each plug-in as it was last described, unless a method of ours has taken its name
    since."""
    rows = db.execute("SELECT method, credit, means FROM plugins ORDER BY rowid").fetchall()
    return {row[0]: plugin_method(*row) for row in rows if is_free(row[0], BUILT_IN)}


def _new_plugins(db: DuckDBPyConnection) -> list[Method]:
    known = [*map(_described, _stored_plugins(db).values())] if PLUGINS else []
    return [method for method in PLUGINS.values() if _described(method) not in known]


def _described(plugin: Method) -> list[str]:
    return [plugin.name, plugin.credit, plugin.columns[0].means]


def method_tables(db: DuckDBPyConnection) -> dict[str, tuple[str, list[str]]]:
    """Returns, by method, a table of its own for the columns that team_ratings lacks.

    So a new method needs no migration, and filling it in changes no stored row.
    """
    shared = db.table("team_ratings").columns
    return {
        name: (f"{name}_ratings", columns)
        for name, method in BUILT_IN.items()
        if (columns := [column.name for column in method.columns if column.name not in shared])
    }


@cache
def dictionary() -> dict[str, dict[str, str]]:
    """Returns what each of the `relations` means, and each of the `columns` but the ratings'."""
    words = tomllib.loads(_packaged("dictionary.toml"))
    words["relations"] |= {
        f"{name}_ratings": f"One row per team and snapshot, by the method {name}."
        for name in BUILT_IN
    }
    return words


def macro_names() -> set[str]:
    return {"layout_hash", *re.findall(r"MACRO (\w+)", _packaged("views.sql") + MACROS)}


def _meanings(columns: Iterable[Column]) -> dict[str, str]:
    words = {}
    for column in columns:
        name = column.name
        words[name] = column.means + (
            " It is stored as its log10." if name.startswith("log10_") else ""
        )
        for side in SIDES if column.kind != "flag" else ():
            words[f"{side}_{name}"] = f"The {side} team's {name}, {BEFORE_THE_GAME}"
        if column.kind == "rank":
            words[f"{name}_change"] = f"Places of {name} gained since previous_as_of."
            words[f"{name.removesuffix('_rank')}_backwards_share"] = (
                f"Of the wins between ranked teams, the share that went to the worse {name}."
            )
    return words


@cache
def _layout_hash() -> str:
    columns = [method.columns for method in BUILT_IN.values()]
    return hashlib.sha256(
        repr([_packaged("views.sql"), MACROS, LISTS, dictionary(), columns]).encode()
    ).hexdigest()


def _packaged(name: str) -> str:
    return files("warehouse").joinpath(name).read_text(encoding="utf-8")


def _comment(db: DuckDBPyConnection, meanings: dict[str, str]) -> None:
    """Describes our tables, views and columns. What a method has left behind keeps its words."""
    words = dictionary()["relations"]
    query = """SELECT table_name, if(table_type = 'VIEW', 'VIEW', 'TABLE'), list(column_name)
        FROM information_schema.tables
        JOIN information_schema.columns USING (table_catalog, table_schema, table_name)
        WHERE table_schema = 'main' AND table_name IN (SELECT unnest(?)) GROUP BY ALL"""
    for name, kind, columns in db.execute(query, [[*words]]).fetchall():
        of_columns = (
            f'COMMENT ON COLUMN {name}."{column}" IS {quoted(meanings[column])};'
            for column in meanings.keys() & columns
        )
        db.execute(f"COMMENT ON {kind} {name} IS {quoted(words[name])}; {''.join(of_columns)}")
