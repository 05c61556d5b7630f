"""The private master that runs write, and the published copy that everyone reads.

DuckDB allows one writer or many readers. With a single file, an idle notebook would block a run.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from config.errors import RamsError
from warehouse.schema import check_format, migrate


def published_path(data_dir: Path) -> Path:
    return data_dir / "rams.duckdb"


def master_path(data_dir: Path) -> Path:
    return data_dir / "private" / "master.duckdb"


def connect() -> DuckDBPyConnection:
    """An empty database in memory that downloads nothing and draws nothing."""
    db = duckdb.connect(config={"autoinstall_known_extensions": False})
    db.execute("SET enable_progress_bar = false")
    return db


@contextmanager
def open_master(data_dir: Path) -> Iterator[DuckDBPyConnection]:
    """One transaction on the master, which is made or migrated first. Hold the run's lock."""
    path, published = master_path(data_dir), published_path(data_dir)
    if published.exists() and not path.exists():
        raise RamsError(
            f"{path} is missing, and starting afresh would overwrite the archive. "
            f"Copy {published} to that name, make the copy writable, and run again."
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    # DuckDB 1.x clients cannot open the default storage format.
    with _attach(path, "STORAGE_VERSION 'v1.2.0'") as db:
        migrate(db, path)
        db.begin()
        yield db
        db.commit()


@contextmanager
def open_published(data_dir: Path) -> Iterator[DuckDBPyConnection]:
    path = published_path(data_dir)
    if not path.exists():
        raise RamsError(
            f"There is no warehouse at {path}. Make one with `rams run LEAGUE`, "
            "or name other settings with --config."
        )
    with _attach(path, "READ_ONLY") as db:
        check_format(db, path)
        yield db


def publish(data_dir: Path) -> None:
    """Replace the published file with a copy of the master, in one step. Hold the run's lock."""
    with open_master(data_dir) as db:
        if not db.execute("SELECT 1 FROM loads LIMIT 1").fetchall():
            return
        # The copy takes the main file alone, so nothing may be left in the log.
        db.execute("CHECKPOINT")
    published = published_path(data_dir)
    with replacing(published) as draft:
        shutil.copyfile(master_path(data_dir), draft)
        # A write by an analyst leaves a log, which DuckDB would replay into the next copy.
        draft.chmod(draft.stat().st_mode & 0o444)
        published.with_name(f"{published.name}.wal").unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write beside `path`, which replaces it whole once it is safely on disk."""
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)
    try:
        yield draft
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _attach(path: Path, options: str) -> Iterator[DuckDBPyConnection]:
    # Connecting by name would reuse this process's view of a file that has since been replaced.
    with connect() as db:
        try:
            db.execute("ATTACH '{}' AS rams ({})".format(str(path).replace("'", "''"), options))
        except duckdb.Error as error:
            raise RamsError(f"Cannot open {path}: {error}") from error
        db.execute("USE rams")
        yield db
