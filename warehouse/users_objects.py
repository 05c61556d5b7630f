"""What a user has written into the published file, which goes on into its successor."""

import logging
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb
from duckdb import DuckDBPyConnection

from rams_core.names import some_of
from warehouse.files import brief, log_of, quoted
from warehouse.name_clashes import rename_clashing
from warehouse.schema import dictionary, macro_names, our_relations, quoted_names

log = logging.getLogger("rams")

# In the order in which they can be dropped.
_CATALOGUE = """FROM (
    SELECT 1 AS turn, 'VIEW' AS kind, database_name, schema_name, view_name AS name
        FROM duckdb_views() WHERE NOT internal
    UNION SELECT 2, 'TABLE', database_name, schema_name, table_name FROM duckdb_tables()
    UNION SELECT 3, if(function_type = 'macro', 'MACRO', 'MACRO TABLE'),
        database_name, schema_name, function_name FROM duckdb_functions() WHERE NOT internal
    UNION SELECT 4, 'SEQUENCE', database_name, schema_name, sequence_name
        FROM duckdb_sequences()
    UNION SELECT 5, 'TYPE', database_name, schema_name, type_name
        FROM duckdb_types() WHERE NOT internal
) SELECT kind, database_name, schema_name, name
WHERE database_name IN ('rams', 'old') ORDER BY turn, name"""


class Entry(NamedTuple):
    kind: str
    database: str
    schema: str
    name: str
    is_ours: bool


def _entries(db: DuckDBPyConnection) -> list[Entry]:
    relations = {database: our_relations(db, database) for database in ("rams", "old")}
    entries = []
    for kind, database, schema, name in db.execute(_CATALOGUE).fetchall():
        ours = macro_names() if kind.startswith("MACRO") else relations[database]
        entries.append(Entry(kind, database, schema, name, schema == "main" and name in ours))
    return entries


def keep_users_objects(db: DuckDBPyConnection, published: Path, is_held: bool, aside: Path) -> bool:
    """Bring them into the draft `db`. Returns whether the next draft will need this too.

    Where that fails, or the file `is_held` by a writer, it is kept whole in the folder `aside`.
    """
    why = "A program has it open for writing, and what it writes from now on goes there." * is_held
    with TemporaryDirectory(dir=published.parent) as folder:
        copy = Path(shutil.copyfile(published, Path(folder, "copy.duckdb")))
        with suppress(FileNotFoundError):
            shutil.copyfile(log_of(published), log_of(copy))
        try:
            db.execute(f"ATTACH {quoted(copy)} AS old")
            has_any = _carry_over(db, published.name)
        except duckdb.Error as error:
            has_any, why = True, f"Only the rows of your tables could be copied. {brief(error)}"
            _copy_rows_alone(db)
        finally:
            db.execute("DETACH DATABASE IF EXISTS old")
    if why:
        aside.mkdir()
        # Links, which an open connection goes on writing to.
        for path in filter(Path.exists, (published, log_of(published))):
            (aside / path.name).hardlink_to(path)
        log.warning("The last %s is kept in %s. %s", published.name, aside, why)
    return has_any


def _carry_over(db: DuckDBPyConnection, file: str) -> bool:
    if all(entry.is_ours for entry in _entries(db)):
        return False
    rename_clashing(db, "old", dictionary()["relations"], our_relations(db, "old"))
    entries = _entries(db)
    # A restore can bring a user's objects into the master, and the published ones are newer.
    for entry in entries:
        if entry.is_ours == (entry.database == "old"):
            parts = (quoted_names([part]) for part in (entry.database, entry.schema, entry.name))
            db.execute(f"DROP {entry.kind} IF EXISTS {'.'.join(parts)} CASCADE")
    db.execute("COPY FROM DATABASE old TO rams")
    if names := [entry.name for entry in entries if entry.database == "old" and not entry.is_ours]:
        log.info("Keeping what you wrote into %s: %s", file, some_of(names))
    return True


def _copy_rows_alone(db: DuckDBPyConnection) -> None:
    for kind, database, schema, name in db.execute(_CATALOGUE).fetchall():
        if (database, kind) == ("old", "TABLE"):
            table = f"{quoted_names([schema])}.{quoted_names([name])}"
            with suppress(duckdb.Error):
                db.execute(f"CREATE SCHEMA IF NOT EXISTS rams.{quoted_names([schema])}")
                db.execute(f"CREATE TABLE IF NOT EXISTS rams.{table} AS FROM old.{table}")
