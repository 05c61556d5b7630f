"""A user's table or view whose name a later release has taken."""

import json
import logging
import re
from collections.abc import Collection, Mapping
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from warehouse.queries import first_column, first_value, quoted_names

log = logging.getLogger("rams")

_RELATIONS = """SELECT 'TABLE', table_name FROM duckdb_tables()
    WHERE database_name = $1 AND schema_name = 'main'
    UNION ALL SELECT 'VIEW', view_name FROM duckdb_views()
    WHERE database_name = $1 AND schema_name = 'main'"""
_MACROS_THAT_MATCH = """SELECT DISTINCT function_name FROM duckdb_functions()
    WHERE database_name = ? AND regexp_matches(macro_definition, ?, 'i') ORDER BY ALL"""
_NAME = r'(?:"(?:[^"]|"")*"|[^\s"(.]+)'
_CREATE_VIEW = re.compile(
    rf'(?s)CREATE VIEW {_NAME}(?:\.{_NAME})* (\((?:"[^"]*"|[^")])*\) )?AS (.*)'
)


def rename_clashing(
    db: DuckDBPyConnection, database: str, taken: Collection[str], ours: Collection[str]
) -> None:
    """Put my_ before each such name, in the user's views too, or those would go on to read ours.

    `taken` are the names that we use today, and `ours` those of them that are ours in this file.
    """
    renamed = {}
    for kind, name in db.execute(_RELATIONS, [database]).fetchall():
        if name.lower() in taken and name not in ours:
            renamed[name.lower()] = new_name = f"my_{name}"
            db.execute(f'ALTER {kind} {database}.main."{name}" RENAME TO "{new_name}"')
            log.warning("Your %s is now %s, since we use its name.", name, new_name)
            # DuckDB does not give a macro's text whole, so those cannot be made again.
            for macro in first_column(db, _MACROS_THAT_MATCH, database, rf"\b{name}\b"):
                log.warning(
                    "If your macro %s reads %s, make it read %s.", macro, name.lower(), new_name
                )
    if renamed:
        _follow_in_views(db, database, renamed, ours)


def _follow_in_views(
    db: DuckDBPyConnection, database: str, renamed: Mapping[str, str], ours: Collection[str]
) -> None:
    query = """SELECT schema_name, view_name, sql, list(table_name) FILTER (table_name NOTNULL)
        FROM duckdb_views() LEFT JOIN (
            SELECT table_catalog AS database_name, table_schema AS schema_name, table_name
            FROM information_schema.tables WHERE table_schema <> 'main'
        ) USING (database_name, schema_name)
        WHERE database_name = ? AND NOT (schema_name = 'main' AND view_name IN (SELECT unnest(?)))
        GROUP BY ALL"""
    for schema, name, sql, neighbours in db.execute(query, [database, [*ours]]).fetchall():
        if not (parts := _CREATE_VIEW.fullmatch(sql.strip())):
            continue
        ((text,),) = db.execute("SELECT json_serialize_sql(?::VARCHAR)", [parts[2]]).fetchall()
        tree = _renamed_in(json.loads(text), renamed, {*map(str.lower, neighbours or ())})
        if tree != json.loads(text):
            select = first_value(db, "SELECT json_deserialize_sql(?)", json.dumps(tree))
            view = quoted_names([schema, name], ".")
            home = first_value(db, "SELECT current_database()")
            db.execute(f"USE {database}")
            try:
                db.execute(f"CREATE OR REPLACE VIEW {view} {parts[1] or ''}AS {select}")
            except duckdb.Error:  # it reads something else that is not here
                log.warning("Your view %s must now read %s.", name, " or ".join(renamed.values()))
            finally:
                db.execute(f"USE {home}")


def _renamed_in(node: Any, renamed: Mapping[str, str], hiding: set[str]) -> Any:
    """Returns a parsed query with the new names. A bare name in `hiding` is not the table."""
    if isinstance(node, list):
        return [_renamed_in(child, renamed, hiding) for child in node]
    if not isinstance(node, dict):
        return node
    if node.get("type") == "BASE_TABLE" and (name := node["table_name"].lower()) in renamed:
        if node["schema_name"] in ("main", "rams") or not (node["schema_name"] or name in hiding):
            node = node | {"table_name": renamed[name], "alias": node["alias"] or name}
            node.pop("qualified_name", None)  # DuckDB 2 has the name twice, and prefers that
        return node
    common = {entry["key"].lower() for entry in node.get("cte_map", {}).get("map", ())}
    return {
        key: _renamed_in(child, renamed, hiding if key == "cte_map" else hiding | common)
        for key, child in node.items()
    }
