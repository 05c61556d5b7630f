"""The private master that runs write, and the published copy that everyone reads.

DuckDB allows one writer or many readers. With a single file, an idle notebook would block a run.
"""

import glob
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import duckdb
from duckdb import DuckDBPyConnection
from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_fixed

from config.errors import RamsError
from config.folders import PRIVATE
from warehouse.queries import quoted
from warehouse.schema import check_format, is_current, migrate

CHECK_THE_DISK = "Check that the disk has room."
IF_DAMAGED = f"{CHECK_THE_DISK} If the file is damaged, run `rams restore`."
STORAGE = "STORAGE_VERSION 'v1.2.0'"  # DuckDB 1.x clients cannot open the default format
SWAP_ATTEMPTS, SWAP_WAIT_SECONDS = 20, 0.5

_idle: list[DuckDBPyConnection] = []
_held: dict[Path, list[tuple[ExitStack, DuckDBPyConnection]]] = {}


class StorageError(RamsError):
    """A database file cannot be read or written."""


def published_path(data_dir: Path) -> Path:
    return data_dir / "rams.duckdb"


def master_path(data_dir: Path) -> Path:
    return data_dir / PRIVATE / "master.duckdb"


def log_of(path: Path) -> Path:
    """Returns where DuckDB keeps writes that are not yet in the file. It replays whatever
    it finds."""
    return path.with_name(f"{path.name}.wal")


def connect() -> DuckDBPyConnection:
    """Returns an empty database in memory that downloads nothing and draws nothing."""
    refused = ("autoinstall_known_extensions", "allow_persistent_secrets")
    db = duckdb.connect(config=dict.fromkeys(refused, False))
    db.execute("SET enable_progress_bar = false")
    return db


@contextmanager
def open_master(data_dir: Path) -> Iterator[DuckDBPyConnection]:
    """Yields one transaction on the master, which is made or migrated first. Hold the run's
    lock."""
    path = master_path(data_dir)
    if not path.exists():
        if published_path(data_dir).exists():
            raise RamsError(
                f"{path} is missing, and starting afresh would overwrite the archive. "
                "`rams restore` rebuilds it."
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        create_master(path)
    held = _held.get(path)
    with ExitStack() as stack:
        if held:
            attached, master = held.pop()
            stack.enter_context(attached)  # so that an error detaches it
        else:
            migrate(master := stack.enter_context(attach(path, "READ_WRITE", IF_DAMAGED)), path)
        with master.cursor() as db:
            db.execute("USE rams; SET enable_progress_bar = false; BEGIN")
            yield db
            db.commit()
        if held is not None:
            held.append((stack.pop_all(), master))


def create_master(path: Path) -> None:
    with replacing(path) as draft, attach(draft, STORAGE, CHECK_THE_DISK):
        log_of(path).unlink(missing_ok=True)


@contextmanager
def holding_master(data_dir: Path) -> Iterator[None]:
    """Keep the master open between transactions, since opening it takes longer than most do."""
    held = _held[path := master_path(data_dir)] = []
    try:
        yield
    finally:
        del _held[path]
        for attached, _ in held:
            attached.close()


@contextmanager
def open_published(place: Path) -> Iterator[DuckDBPyConnection]:
    """Yields a read-only connection to `place`, which is a data folder or a published file."""
    path = place if place.is_file() else published_path(place)
    if not path.exists():
        raise RamsError(
            f"There is no archive at {path}. Make one with `rams run LEAGUE`, "
            "or name other settings with --config."
        )
    remedy = (
        "Is it a rams archive?" if path == place else "The next `rams run` publishes it afresh."
    )
    with attach(path, "READ_ONLY", remedy) as db:
        if is_current(db):
            yield db
            return
        check_format(db, path)
    # Until a run publishes today's format, read an upgraded copy.
    with TemporaryDirectory() as folder:
        copy = Path(shutil.copyfile(path, Path(folder, path.name)))
        with attach(copy, "READ_WRITE", CHECK_THE_DISK) as db:
            migrate(db, path)
        with attach(copy, "READ_ONLY", CHECK_THE_DISK) as db:
            yield db


@contextmanager
def replacing(path: Path, *, read_only: bool = False) -> Iterator[Path]:
    """Yields a draft to write beside `path`, which replaces it whole once it is safely on disk."""
    draft = path.with_name(f".{path.name}.draft")
    _remove(draft, log_of(draft))
    try:
        yield draft
        with draft.open("r+b") as file:  # Windows flushes only a file that is open for writing
            os.fsync(file.fileno())
        if read_only:
            draft.chmod(draft.stat().st_mode & 0o444)
        try:
            draft.replace(path)
        except PermissionError:
            if not path.is_file():
                raise
            _swap_as_windows_allows(draft, path)
    finally:
        _remove(draft, log_of(draft))


# A virus scanner or a short query lets go within seconds.
@retry(
    retry=retry_if_exception_type(StorageError),
    stop=stop_after_attempt(SWAP_ATTEMPTS),
    wait=wait_fixed(SWAP_WAIT_SECONDS),
    reraise=True,
)
def _swap_as_windows_allows(draft: Path, path: Path) -> None:
    """It replaces no file that is read-only or open, but renames one if its readers permit."""
    mode, aside = path.stat().st_mode, path.with_name(f".{path.name}.{uuid4().hex}.old")
    try:
        path.chmod(mode | stat.S_IWRITE)
        try:
            draft.replace(path)
        except PermissionError:
            path.rename(aside)
            draft.rename(path)
    except PermissionError as error:
        if aside.exists():
            aside.rename(path)
        with suppress(PermissionError):
            path.chmod(mode)
        raise StorageError(
            f"Cannot replace {path}: {error.strerror}. If a program has it open, close that, "
            "and run again."
        ) from error
    with suppress(PermissionError):
        _remove(*path.parent.glob(f".{glob.escape(path.name)}.*.old"))


def _remove(*paths: Path) -> None:
    for path in paths:
        if path.exists() and not path.is_symlink():
            path.chmod(path.stat().st_mode | stat.S_IWRITE)  # or Windows would refuse
        path.unlink(missing_ok=True)


@contextmanager
def attach(path: Path, options: str, remedy: str) -> Iterator[DuckDBPyConnection]:
    # Connecting by name would reuse this process's view of a file that has since been replaced.
    with ExitStack() as stack:
        # Starting DuckDB takes longer than most of our queries, so a clean instance is used again.
        instance = stack.enter_context(_idle.pop() if _idle else connect())
        with instance.cursor() as db:
            try:
                db.execute(f"ATTACH {quoted(path)} AS rams ({options})")
                db.execute("USE rams; SET enable_progress_bar = false")
            except duckdb.Error as error:
                raise StorageError(f"Cannot open {path}: {brief(error)} {remedy}") from error
            try:
                yield db
                db.close()
                instance.execute("DETACH DATABASE IF EXISTS rams")
                ((is_locked,),) = instance.sql(
                    "SELECT current_setting('lock_configuration')"
                ).fetchall()
            except (duckdb.ProgrammingError, duckdb.DataError):
                raise  # our fault, not the file's
            except duckdb.Error as error:
                raise StorageError(f"Cannot use {path}: {brief(error)} {remedy}") from error
        if not is_locked:  # as it is after a user's query
            stack.pop_all()
            _idle.append(instance)


def brief(error: duckdb.Error) -> str:
    return str(error).partition("\n")[0].rstrip(".") + "."
