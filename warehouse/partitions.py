"""The views by league and season: which may have changed, which did, and their Parquet."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory

from duckdb import DuckDBPyConnection

from rams_core.recipe import fingerprint_of
from warehouse.files import quoted
from warehouse.holdings import Holding, holdings
from warehouse.queries import first_column, first_value
from warehouse.schema import quoted_names
from warehouse.users_sql import offered_views

WHOLE_LEAGUE = "all"
# Most files are one row group, in which a Bloom filter would spare little reading.
PARQUET = "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 9, WRITE_BLOOM_FILTER false"
# The large views whose rows come from their own season alone. Any other is read for all seasons.
BY_SEASON = {
    *("forecast_ratings", "odds", "rank_changes", "ranking_versions", "rankings", "ranks_within"),
}


def archive_id(db: DuckDBPyConnection) -> str:
    """Returns when the archive was begun, which its backups share."""
    return str(first_value(db, "SELECT min(applied_at) FROM schema_migrations"))


def marks(db: DuckDBPyConnection) -> dict[str, dict[str, str]]:
    """Returns, by league, a mark for each season and for the whole, which any new row moves."""
    layout = db.execute("SELECT layout_hash(), count(*) FROM plugins").fetchall()
    parts = defaultdict[str, dict[str, list[Holding]]](dict)
    for holding in holdings(db):
        parts[holding.league].setdefault(WHOLE_LEAGUE, []).append(holding)
        if holding.season is not None:
            parts[holding.league].setdefault(str(holding.season), []).append(holding)
    return {
        league: {part: fingerprint_of(layout, held)[:16] for part, held in by_part.items()}
        for league, by_part in parts.items()
    }


def partitioned_views(db: DuckDBPyConnection) -> list[str]:
    query = """SELECT table_name FROM duckdb_columns()
        WHERE schema_name = 'main' AND column_name IN ('league', 'season')
        GROUP BY ALL HAVING count(*) = 2"""
    offered = set(offered_views(db)) - {"audits"}  # which is a record of runs
    return sorted(offered.intersection(first_column(db, query)))


def take(
    db: DuckDBPyConnection, view: str, league: str, seasons: Collection[int]
) -> dict[int, tuple[int, str]]:
    """Hold some of a view's rows to be written. Returns each season's count and checksum."""
    db.execute(
        f"""CREATE OR REPLACE TEMP TABLE taken AS SELECT * EXCLUDE (league) FROM {view}
        WHERE league = ? AND season IN ({", ".join(map(str, map(int, seasons)))})""",
        [league],
    )
    return _checksums(db)


def take_publications(db: DuckDBPyConnection) -> tuple[int, str]:
    """Hold that whole table to be written. Returns its count and checksum."""
    db.execute(
        "CREATE OR REPLACE TEMP TABLE taken AS SELECT *, NULL::INTEGER AS season FROM publications"
    )
    (sums,) = _checksums(db).values()
    return sums


def _checksums(db: DuckDBPyConnection) -> dict[int, tuple[int, str]]:
    rows = db.table("taken")
    # A sum over several threads can differ in its last bits from one run to the next.
    cells = ", ".join(
        f"round({quoted_names([name])}, 10)" if str(kind) == "DOUBLE" else quoted_names([name])
        for name, kind in zip(rows.columns, rows.types, strict=True)
    )
    query = f"SELECT season, count(*), hash(sum(hash({cells})), ?)::VARCHAR FROM taken GROUP BY ALL"
    sums = db.execute(query, [repr([rows.columns, rows.types, PARQUET])]).fetchall()
    return {season: (count, checksum) for season, count, checksum in sums}


def as_parquet(db: DuckDBPyConnection, season: int | None) -> bytes:
    """Returns a season of the rows that were taken.

    The league and the season are left to the folders' names, as pyarrow and Spark expect.
    """
    with TemporaryDirectory() as folder:
        path = Path(folder, "season.parquet")
        db.execute(
            f"""COPY (
                SELECT * EXCLUDE (season) FROM taken WHERE season IS NOT DISTINCT FROM ?::INTEGER
                ORDER BY ALL
            ) TO {quoted(path)} ({PARQUET})""",
            [season],
        )
        return path.read_bytes()
