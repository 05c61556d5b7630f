"""The views by league and season: which may have changed, which did, and their Parquet."""

from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from duckdb import DuckDBPyConnection

from rams_core.grouping import grouped
from rams_core.recipe import fingerprint_of
from warehouse.holdings import Holding, holdings
from warehouse.queries import first_column, first_value, quoted, quoted_names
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
    return {
        league: {part: fingerprint_of(layout, rows)[:16] for part, rows in _parts(held).items()}
        for league, held in grouped((row.league, row) for row in holdings(db)).items()
    }


def _parts(held: list[Holding]) -> dict[str, list[Holding]]:
    seasons = grouped((str(row.season), row) for row in held if row.season is not None)
    return {WHOLE_LEAGUE: held} | seasons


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
    query = f"""SELECT * EXCLUDE (league) FROM {view}
        WHERE league = ? AND season IN ({", ".join(map(str, map(int, seasons)))})"""
    return _take(db, query, league)


def take_publications(db: DuckDBPyConnection) -> tuple[int, str]:
    """Hold that whole table to be written. Returns its count and checksum."""
    return _take(db, "SELECT *, NULL::INTEGER AS season FROM publications")[None]


def _take(db: DuckDBPyConnection, select: str, *parameters: str) -> dict[Any, tuple[int, str]]:
    db.execute(f"CREATE OR REPLACE TEMP TABLE taken AS {select}", parameters)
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
