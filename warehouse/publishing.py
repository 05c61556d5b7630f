"""Copying the master to the published file, and back. Hold the run's lock for all of it."""

import json
import shutil
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from duckdb import DuckDBPyConnection

from config.clock import utc_now
from config.errors import RamsError
from rams_core.methods.catalogue import ALWAYS_RATED, METHODS
from warehouse.files import (
    CHECK_THE_DISK,
    IF_DAMAGED,
    STORAGE,
    StorageError,
    attach,
    connect,
    log_of,
    master_path,
    open_master,
    published_path,
    replacing,
)
from warehouse.queries import first_column, first_value, quoted, quoted_names
from warehouse.schema import check_format, dictionary, migrate, our_relations
from warehouse.snapshots import cells_of
from warehouse.users_objects import keep_users_objects

_NOTE_PUBLICATION = """INSERT INTO publications
    SELECT ?, now.* FROM (
        SELECT (SELECT count(*) FROM loads) AS last_load_id,
            (SELECT count(*) FROM snapshots) AS last_snapshot_id
    ) AS now ANTI JOIN publications USING (last_load_id, last_snapshot_id)"""
# Two copies of one archive may differ in these, and have lost nothing.
_BOOKKEEPING = ("schema_migrations", "publications")
_FILLED_IN_BY_KEY = {"snapshots": "snapshot_id", "team_ratings": "snapshot_id, team_id"}
_BLOCKS = (
    "SELECT total_blocks, free_blocks FROM pragma_database_size() WHERE database_name = 'rams'"
)
MOST_FREE_BLOCKS, MOST_FREE_SHARE = 8, 0.05  # a block is 256 kB
_SUMS_FILE = "published-sums.json"  # it spares comparing the rows of a table that has not changed


def publish(data_dir: Path, *, force: bool = False) -> None:
    """Replace the published file with a checked copy of the master, in one step."""
    master, published = master_path(data_dir), published_path(data_dir)
    with open_master(data_dir) as db:
        # The copy takes the main file alone, so nothing may be left in the log.
        db.execute("CHECKPOINT")
        ((blocks, free),) = db.execute(_BLOCKS).fetchall()
    if free > max(MOST_FREE_BLOCKS, MOST_FREE_SHARE * blocks):
        with suppress(StorageError, OSError):  # if it is damaged, the check below says so
            _compact(master)
    remedy = f"{CHECK_THE_DISK} If it has, {master} is damaged: run `rams restore`."
    with replacing(published, read_only=True) as draft:
        shutil.copyfile(master, draft)
        with attach(draft, "READ_WRITE", remedy) as db:
            # Damage must never reach the file that the master would be restored from.
            sums = _read_everything(db)
            last_sums, has_guests = _as_published(data_dir)
            with _beside(db, published) as last:
                if last and not force:
                    same = dict(sums.items() & last_sums.items())
                    _refuse_loss(data_dir, _table_lacking_rows(db, exactly=True, but=same))
                    # A run that was killed just after publishing did not get to note that.
                    db.execute(
                        """INSERT INTO publications
                        FROM other.publications EXCEPT FROM publications ORDER BY ALL"""
                    )
            is_held = last != published  # by a writer, so that a copy had to be read
            if last and (has_guests or is_held):
                has_guests = keep_users_objects(
                    db, published, is_held, _new_folder(data_dir, "written")
                )
            db.execute(_NOTE_PUBLICATION, [utc_now()])
            publications = db.execute("FROM publications").fetchall()
            db.execute("CHECKPOINT")
        # A write by an analyst leaves a log, which DuckDB would replay into the next copy.
        log_of(published).unlink(missing_ok=True)
    master.with_name(_SUMS_FILE).write_text(json.dumps({_stamp(published): [sums, has_guests]}))
    # Only now is it true that this was published.
    with open_master(data_dir) as db:
        for row in sorted(set(publications) - set(db.execute("FROM publications").fetchall())):
            db.execute("INSERT INTO publications VALUES (?, ?, ?)", row)


def _compact(master: Path) -> None:
    """Write it afresh. Each night rewrites every table's last rows, and leaves their room idle."""
    with replacing(master) as draft, attach(master, "READ_ONLY", IF_DAMAGED) as db:
        db.execute(
            f"""ATTACH {quoted(draft)} AS compact ({STORAGE});
            COPY FROM DATABASE rams TO compact; DETACH compact"""
        )
        shutil.copymode(master, draft)


def _as_published(data_dir: Path) -> tuple[dict[str, int], bool]:
    """Returns each table's sum, and whether the file may hold anything of a user's.

    Nothing is known of a file that has been touched since it was published.
    """
    with suppress(OSError, ValueError, KeyError):
        noted = json.loads(master_path(data_dir).with_name(_SUMS_FILE).read_bytes())
        sums, has_guests = noted[_stamp(published_path(data_dir))]
        return dict(sums), bool(has_guests)
    return {}, True


def _new_folder(data_dir: Path, kind: str) -> Path:
    return master_path(data_dir).parent / f"{kind}-{utc_now():%Y%m%dT%H%M%S%f}"


def _stamp(path: Path) -> str:
    return f"{path.stat().st_mtime_ns} {path.stat().st_size} {log_of(path).exists()}"


def check_master(data_dir: Path) -> None:
    """Refuse a master that cannot be used, or whose next publication would lose something."""
    with open_master(data_dir):
        pass
    master, published = master_path(data_dir), published_path(data_dir)
    _refuse_loss(data_dir, _lacking_table(master, published, exactly=False))


def _refuse_loss(data_dir: Path, table: str | None) -> None:
    if table:
        raise RamsError(
            f"{master_path(data_dir)} is older than {published_path(data_dir)}, or was edited: it "
            f"lacks rows of {table}, which publishing would lose. `rams restore` brings it up to "
            "date. If it is the published file that was edited, delete that."
        )


def restore(data_dir: Path, source: Path, force: bool) -> tuple[int, list[Path]]:
    """Make `source` the master, and publish it. Returns how many snapshots it has, and where
    what it replaced is kept.
    """
    master, published = master_path(data_dir), published_path(data_dir)
    if not source.is_file():
        raise RamsError(f"There is no file {source}. Name a backup of {published.name}.")
    with replacing(master) as draft:
        shutil.copyfile(source, draft)
        if not _is_intact(draft, source):
            raise RamsError(f"{source} is damaged, or is not a warehouse. Name another backup.")
        with attach(draft, "READ_WRITE", CHECK_THE_DISK) as db:
            migrate(db, source)
            snapshots = len(db.table("snapshots"))
        whole = [path for path in (master, published) if _is_intact(path)]
        # A master that has lost published rows is as good as damaged.
        if master in whole and _lacking_table(master, published):
            whole.remove(master)
        ahead = [path for path in whole if _lacking_table(draft, path)]
        if ahead and not force:
            raise RamsError(
                f"{ahead[0]} is intact, and has rows that {source} lacks. "
                "To go back all the same, add --force."
            )
        lost = [published] if published in ahead or published not in whole else []
        kept = [path for path in (master, log_of(master), *lost) if path.exists()]
        folder = _new_folder(data_dir, "replaced")
        for path in kept:
            folder.mkdir(exist_ok=True)
            # Readers keep the published file until its successor is ready.
            (shutil.copyfile if path == published else shutil.move)(path, folder / path.name)
    publish(data_dir, force=published in kept)
    return snapshots, [folder / path.name for path in kept]


def written_files(data_dir: Path) -> list[Path]:
    """Returns the folders of published files that were kept for what a user wrote into them."""
    return sorted(master_path(data_dir).parent.glob("written-*"))


def replaced_archives(data_dir: Path) -> list[Path]:
    return sorted(master_path(data_dir).parent.glob("replaced-*/*.duckdb"))


def _is_intact(path: Path, name: Path | None = None) -> bool:
    with connect() as db, _beside(db, path) as is_open, suppress(duckdb.Error), db.cursor() as file:
        if is_open and check_format(file.execute("USE other"), name or path):
            _read_everything(file)
            return True
    return False


def _lacking_table(path: Path, other: Path, exactly: bool = True) -> str | None:
    """Returns a table in which the file at `path` lacks a row of the other file."""
    with attach(path, "READ_ONLY", "") as db, _beside(db, other) as is_open:
        return _table_lacking_rows(db, exactly=exactly) if is_open else None


@contextmanager
def _beside(db: DuckDBPyConnection, path: Path) -> Iterator[Path | None]:
    """Attaches a warehouse as `other`, and yields the file that was opened: itself, or a copy.

    One that cannot be read has nothing to lose, and gives None.
    """

    def attached(file: Path) -> Path | None:
        with suppress(duckdb.Error):
            db.execute(f"ATTACH {quoted(file)} AS other (READ_ONLY)")
            db.execute("FROM other.publications").fetchall()
            return file
        db.execute("DETACH DATABASE IF EXISTS other")
        return None

    with ExitStack() as stack:
        opened = attached(path) if path.exists() else None
        if path.exists() and not opened:
            # Someone who opened it for writing holds a lock, which a copy is free of.
            folder = stack.enter_context(TemporaryDirectory(dir=path.parent))
            opened = attached(Path(shutil.copyfile(path, Path(folder, "copy.duckdb"))))
        stack.callback(db.execute, "DETACH DATABASE IF EXISTS other")
        yield opened


def _table_lacking_rows(
    db: DuckDBPyConnection, *, exactly: bool, but: Collection[str] = ()
) -> str | None:
    """Returns the first of our tables in which `other` has a row that this warehouse has not."""
    query = """SELECT table_name FROM duckdb_tables() WHERE database_name = 'other'
        AND schema_name = 'main' ORDER BY ALL"""
    ours = our_relations(db, "other") - {*_BOOKKEEPING, *but}
    for table in [name for name in first_column(db, query) if name in ours]:
        count = f"SELECT (SELECT count(*) FROM other.{table}) - (SELECT count(*) FROM {table})"
        try:
            if (first_value(db, _count_lacking(db, table) if exactly else count) or 0) > 0:
                return str(table)
        except (duckdb.BinderException, duckdb.CatalogException):
            return str(table)
        except duckdb.IOException:
            continue  # `other` is damaged there
    return None


def _count_lacking(db: DuckDBPyConnection, table: str) -> str:
    """Returns a query for how many rows of a table in `other` are gone or changed here."""
    columns = db.table(f"other.{table}").columns
    if key := _FILLED_IN_BY_KEY.get(table):
        # A method that is added to `ratings` may fill its empty cells, and change no other.
        later = cells_of(METHODS.keys() - ALWAYS_RATED)
        is_kept = " AND ".join(
            f"""(was.{cell} IS NOT DISTINCT FROM now.{cell} OR {name in later}
                AND was.{cell} {"= []" if name == "division_priors" else "IS NULL"})"""
            for name in columns
            for cell in [quoted_names([name])]
        )
        return f"""SELECT count(*) FILTER (now.snapshot_id IS NULL OR NOT ({is_kept}))
            FROM other.{table} AS was LEFT JOIN {table} AS now USING ({key})"""
    # The first format's scores are whole numbers.
    row = f"hash({quoted_names(columns)})".replace(
        '_score", "away_score"', '_score"::DOUBLE, "away_score"::DOUBLE'
    )
    return f"""SELECT count(*)
        FROM (SELECT {row} FROM other.{table} EXCEPT ALL SELECT {row} FROM {table})"""


def _read_everything(db: DuckDBPyConnection) -> dict[str, int]:
    """DuckDB checks a block only when it reads it. Returns the sum of each table's rows' hashes."""
    query = """SELECT table_name FROM duckdb_tables() WHERE database_name = current_database()
        AND schema_name = 'main' AND table_name IN (SELECT unnest(?))"""
    total = "SELECT sum(hash(*COLUMNS(*))) FROM query_table(?)"
    return {
        table: db.execute(total, [table]).fetchall()[0][0]
        for table in first_column(db, query, [*dictionary()["relations"]])
    }
