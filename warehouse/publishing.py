"""Copying the master to the published file, and back. Hold the run's lock for all of it."""

import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from config.errors import RamsError
from warehouse.files import (
    CHECK_THE_DISK,
    StorageError,
    attach,
    log_of,
    master_path,
    open_master,
    published_path,
    replacing,
)
from warehouse.schema import COUNTED_TABLES, check_format, utc_now

_NOTE_PUBLICATION = """INSERT INTO publications SELECT $1, $2, $3
    WHERE NOT EXISTS (FROM publications WHERE last_load_id = $2 AND last_snapshot_id = $3)"""


class Extent(NamedTuple):
    """How much a warehouse holds. Ids only ever count up."""

    loads: int
    snapshots: int
    forecasts: int

    def lacks_some_of(self, other: "Extent") -> bool:
        return any(own < theirs for own, theirs in zip(self, other, strict=True))


def publish(data_dir: Path) -> None:
    """Replace the published file with a checked copy of the master, in one step."""
    with open_master(data_dir) as db:
        # The copy takes the main file alone, so nothing may be left in the log.
        db.execute("CHECKPOINT")
    master, published = master_path(data_dir), published_path(data_dir)
    remedy = f"{CHECK_THE_DISK} If it has, {master} is damaged: run `rams restore`."
    with replacing(published) as draft:
        shutil.copyfile(master, draft)
        with attach(draft, "READ_WRITE", remedy) as db:
            # Damage must never reach the file that the master would be restored from.
            _read_everything(db)
            publication = [utc_now(), *_extent(db)[:2]]
            db.execute(_NOTE_PUBLICATION, publication)
            db.execute("CHECKPOINT")
        # A write by an analyst leaves a log, which DuckDB would replay into the next copy.
        draft.chmod(draft.stat().st_mode & 0o444)
        log_of(published).unlink(missing_ok=True)
    # Only now is it true that this was published.
    with open_master(data_dir) as db:
        db.execute(_NOTE_PUBLICATION, publication)


def check_master(data_dir: Path) -> None:
    """Refuse a master that cannot be used, or whose next publication would lose something."""
    with open_master(data_dir) as db:
        held = _extent(db)
    # A published file that cannot be read has nothing to lose.
    if (published := _extent_of(published_path(data_dir))) and held.lacks_some_of(published):
        raise RamsError(
            f"{master_path(data_dir)} is older than {published_path(data_dir)}, and would "
            "overwrite part of the archive. `rams restore` brings it up to date."
        )


def restore(data_dir: Path, source: Path, force: bool) -> tuple[Extent, list[Path]]:
    """Make `source` the master, and publish it. What it replaces is kept, and returned."""
    master, published = master_path(data_dir), published_path(data_dir)
    if not source.is_file():
        raise RamsError(f"There is no file {source}. Name a backup of {published.name}.")
    with replacing(master) as draft:
        shutil.copyfile(source, draft)
        if (restored := _extent_of(draft, if_intact=True)) is None:
            raise RamsError(f"{source} is damaged, or is not a warehouse. Name another backup.")
        replaced = [master, log_of(master)]
        for path in (master, published):
            held = _extent_of(path, if_intact=True)
            if held and restored.lacks_some_of(held) and not force:
                raise RamsError(
                    f"{path} is intact, and has games or snapshots that {source} lacks. "
                    "To go back all the same, add --force."
                )
            if not held or restored.lacks_some_of(held):
                replaced.append(path)
        folder = master.parent / f"replaced-{utc_now():%Y%m%dT%H%M%S%f}"
        kept = [path for path in dict.fromkeys(replaced) if path.exists()]
        for path in kept:
            folder.mkdir(exist_ok=True)
            # Readers keep the published file until its successor is ready.
            (shutil.copyfile if path == published else shutil.move)(path, folder / path.name)
    publish(data_dir)
    return restored, [folder / path.name for path in kept]


def _extent_of(path: Path, *, if_intact: bool = False) -> Extent | None:
    def read(file: Path) -> Extent | None:
        with suppress(StorageError), attach(file, "READ_ONLY", "") as db:
            if check_format(db, path):
                if if_intact:
                    _read_everything(db)
                return _extent(db)
        return None

    if not path.exists():
        return None
    if found := read(path):
        return found
    # Someone who opened it for writing holds a lock, which a copy is free of.
    with TemporaryDirectory(dir=path.parent) as folder:
        return read(Path(shutil.copy(path, folder)))


def _extent(db: DuckDBPyConnection) -> Extent:
    return Extent(*(len(db.table(table)) for table in COUNTED_TABLES))


def _read_everything(db: DuckDBPyConnection) -> None:
    """DuckDB checks a block's checksum only when it reads that block."""
    for (table,) in db.execute("SELECT table_name FROM duckdb_tables()").fetchall():
        db.execute("SELECT bit_xor(hash(COLUMNS(*))) FROM query_table(?)", [table]).fetchall()
