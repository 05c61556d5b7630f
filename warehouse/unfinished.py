"""Which leagues' last run never reached the published file, and which rankings were announced.

A full disk or a kill leaves no row to say so, but an empty file needs no room.
"""

import hashlib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from filelock import Timeout

from warehouse.files import master_path, open_master
from warehouse.lock import lock_named

_THIS_PROCESS = uuid4().hex


def mark_begun(data_dir: Path, leagues: Collection[str]) -> None:
    for league in leagues:
        _own_mark(data_dir, league).touch()


def mark_published(data_dir: Path, leagues: Collection[str]) -> None:
    for mark in [mark for league in leagues for mark in _marks(data_dir, league)]:
        mark.unlink(missing_ok=True)


def was_stopped(data_dir: Path, league: str) -> bool:
    """Returns whether another process has left a run of it unpublished. Hold the run's lock."""
    return bool(_marks(data_dir, league) - {_own_mark(data_dir, league)})


def is_unfinished(data_dir: Path, league: str) -> bool:
    """Returns whether a run of it began, and is neither published nor still going on."""
    with suppress(OSError, Timeout):  # a reader may have no right to the private folder
        if _marks(data_dir, league):
            with lock_named(data_dir, "run").acquire(timeout=0):
                return bool(_marks(data_dir, league))
    return False


def last_announced(data_dir: Path) -> int:
    """Returns the last snapshot that an event has told of. With no note, that is the newest."""
    with open_master(data_dir) as db:
        newest = len(db.table("snapshots"))
    with suppress(OSError, ValueError):
        if (noted := int(_announced(data_dir).read_text())) <= newest:  # or a restore has gone back
            return noted
    mark_announced(data_dir, newest)
    return newest


def mark_announced(data_dir: Path, snapshot_id: int) -> None:
    _announced(data_dir).write_text(str(snapshot_id))


def _announced(data_dir: Path) -> Path:
    return master_path(data_dir).with_name("announced")


def _marks(data_dir: Path, league: str) -> set[Path]:
    return set(master_path(data_dir).parent.glob(f"{_stem(league)}*"))


def _own_mark(data_dir: Path, league: str) -> Path:
    return master_path(data_dir).with_name(f"{_stem(league)}-{_THIS_PROCESS}")


def _stem(league: str) -> str:
    return f"unfinished-{hashlib.sha256(league.encode()).hexdigest()[:16]}"
