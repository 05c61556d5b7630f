"""What a user has written into the published file, which goes on into its successor."""

import logging
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from duckdb import DuckDBPyConnection

from rams_core.names import some_of
from warehouse.files import brief, log_of
from warehouse.name_clashes import rename_clashing
from warehouse.queries import quoted, quoted_names
from warehouse.schema import dictionary, macro_names, our_relations

log = logging.getLogger("rams")

# Those of one database, in the order in which they can be dropped.
_OBJECTS = """FROM (
    SELECT 1 AS turn, 'VIEW' AS kind, database_name, schema_name, view_name AS name
        FROM duckdb_views() WHERE NOT internal
    UNION SELECT 2, 'TABLE', database_name, schema_name, table_name FROM duckdb_tables()
    UNION SELECT 3, if(function_type = 'macro', 'MACRO', 'MACRO TABLE'),
        database_name, schema_name, function_name FROM duckdb_functions() WHERE NOT internal
    UNION SELECT 4, 'SEQUENCE', database_name, schema_name, sequence_name
        FROM duckdb_sequences()
    UNION SELECT 5, 'TYPE', database_name, schema_name, type_name
        FROM duckdb_types() WHERE NOT internal
) SELECT kind, schema_name, name WHERE database_name = ? ORDER BY turn, name"""


def _objects(db: DuckDBPyConnection, database: str, *, ours: bool) -> list[tuple[str, str, str]]:
    """Returns the kind, schema and name of each of our objects, or of each of the user's."""
    relations, macros = our_relations(db, database), macro_names()
    return [
        (kind, schema, name)
        for kind, schema, name in db.execute(_OBJECTS, [database]).fetchall()
        if ours == (schema == "main" and name in (macros if "MACRO" in kind else relations))
    ]


def keep_users_objects(db: DuckDBPyConnection, published: Path, is_held: bool, aside: Path) -> bool:
    """Bring them into the draft `db`. Returns whether the next draft will need this too.

    Where that fails, or the file `is_held` by a writer, it is kept whole in the folder `aside`.
    """
    why = (
        "A program has it open for writing, and what it writes from now on goes there."
        if is_held
        else ""
    )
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
    if not any(_objects(db, database, ours=False) for database in ("old", "rams")):
        return False
    rename_clashing(db, "old", dictionary()["relations"], our_relations(db, "old"))
    names = [name for _, _, name in _objects(db, "old", ours=False)]
    # A restore can bring a user's objects into the master, and the published ones are newer.
    for database, ours in (("old", True), ("rams", False)):
        for kind, *place in _objects(db, database, ours=ours):
            db.execute(f"DROP {kind} IF EXISTS {database}.{quoted_names(place, '.')} CASCADE")
    db.execute("COPY FROM DATABASE old TO rams")
    if names:
        log.info("Keeping what you wrote into %s: %s", file, some_of(names))
    return True


def _copy_rows_alone(db: DuckDBPyConnection) -> None:
    query = "SELECT schema_name, table_name FROM duckdb_tables() WHERE database_name = 'old'"
    for schema, name in db.execute(f"{query} ORDER BY table_name").fetchall():
        table = quoted_names([schema, name], ".")
        with suppress(duckdb.Error):
            db.execute(
                f"""CREATE SCHEMA IF NOT EXISTS rams.{quoted_names([schema])};
                CREATE TABLE IF NOT EXISTS rams.{table} AS FROM old.{table}"""
            )
