"""The private master that runs write, and the published copy that everyone reads.

DuckDB allows one writer or many readers. With a single file, an idle notebook would block a run.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from config.errors import RamsError
from warehouse.schema import check_format, migrate

CHECK_THE_DISK = "Check that the disk has room."

_idle: list[DuckDBPyConnection] = []


class StorageError(RamsError):
    """A database file cannot be read or written."""


def published_path(data_dir: Path) -> Path:
    return data_dir / "rams.duckdb"


def master_path(data_dir: Path) -> Path:
    return data_dir / "private" / "master.duckdb"


def log_of(path: Path) -> Path:
    """Where DuckDB keeps writes that are not yet in the file. It replays whatever it finds."""
    return path.with_name(f"{path.name}.wal")


def connect() -> DuckDBPyConnection:
    """An empty database in memory that downloads nothing and draws nothing."""
    db = duckdb.connect(config={"autoinstall_known_extensions": False})
    db.execute("SET enable_progress_bar = false")
    return db


@contextmanager
def open_master(data_dir: Path) -> Iterator[DuckDBPyConnection]:
    """One transaction on the master, which is made or migrated first. Hold the run's lock."""
    path = master_path(data_dir)
    if not path.exists():
        if published_path(data_dir).exists():
            raise RamsError(
                f"{path} is missing, and starting afresh would overwrite the archive. "
                "`rams restore` rebuilds it."
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        # DuckDB 1.x clients cannot open the default storage format.
        with replacing(path) as draft, attach(draft, "STORAGE_VERSION 'v1.2.0'", CHECK_THE_DISK):
            log_of(path).unlink(missing_ok=True)
    with attach(
        path, "READ_WRITE", f"{CHECK_THE_DISK} If the file is damaged, run `rams restore`."
    ) as db:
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
    with attach(path, "READ_ONLY", "The next `rams run` publishes it afresh.") as db:
        check_format(db, path)
        yield db


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write beside `path`, which replaces it whole once it is safely on disk."""
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)
    log_of(draft).unlink(missing_ok=True)
    try:
        yield draft
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
        log_of(draft).unlink(missing_ok=True)


@contextmanager
def attach(path: Path, options: str, remedy: str) -> Iterator[DuckDBPyConnection]:
    # Connecting by name would reuse this process's view of a file that has since been replaced.
    with ExitStack() as stack:
        # Starting DuckDB takes longer than most of our queries, so a clean instance is used again.
        instance = stack.enter_context(_idle.pop() if _idle else connect())
        with instance.cursor() as db:
            try:
                db.execute("ATTACH '{}' AS rams ({})".format(str(path).replace("'", "''"), options))
                db.execute("USE rams; SET enable_progress_bar = false")
            except duckdb.Error as error:
                raise StorageError(f"Cannot open {path}: {_brief(error)} {remedy}") from error
            try:
                yield db
                db.close()
                instance.execute("DETACH DATABASE IF EXISTS rams")
            except (duckdb.ProgrammingError, duckdb.DataError):
                raise  # our fault, not the file's
            except duckdb.Error as error:
                raise StorageError(f"Cannot use {path}: {_brief(error)} {remedy}") from error
        stack.pop_all()
        _idle.append(instance)


def _brief(error: duckdb.Error) -> str:
    return str(error).partition("\n")[0].rstrip(".") + "."
