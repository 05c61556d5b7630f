"""Work that is kept so as not to be done twice. Any of it may be deleted at any time."""

import io
import pickle
import re
import shutil
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast
from uuid import uuid4
from zlib import crc32

from duckdb import DuckDBPyConnection

from config.code import code_mark
from config.folders import CACHE, PRIVATE
from rams_core.recipe import fingerprint_of

Found = TypeVar("Found")
ARRAY_PARTS = {"dtype", "ndarray", "_reconstruct", "scalar", "_frombuffer"}
LEAGUE_FOLDER = re.compile("[0-9a-f]{12}-[0-9a-f]{16}")  # a user's own may stand beside ours


class Kind(NamedTuple):
    """A kind of kept thing. Its files are read only if they name no class but these, or arrays."""

    name: str
    classes: Collection[type] = ()

    def beside(self, db: DuckDBPyConnection, league: str) -> "Cache":
        """Returns a league's cache in the data folder of the open file, if that is in one."""
        query = "SELECT path FROM duckdb_databases() WHERE database_name = current_database()"
        folder = Path(db.execute(query).fetchall()[0][0] or "").parent
        folder = folder.parent if folder.name == PRIVATE else folder
        ours = folder / CACHE / _folder_of(league) / self.name
        # A link may lead to anybody's files, which keep_only would delete.
        is_ours = (folder / PRIVATE).is_dir() and not (
            ours.is_symlink() or ours.parent.is_symlink()
        )
        return Cache(ours if is_ours else None, self.classes)


class Cache:
    """Each name holds one value, under a key that says what it was made from."""

    def __init__(self, folder: Path | None, classes: Collection[type] = ()) -> None:
        self._folder, self._classes = folder, (date, *classes)

    def names(self) -> list[str]:
        return [path.name for path in self._folder.glob("[!.]*")] if self._folder else []

    def holds(self, name: str, key: object) -> bool:
        if self._folder:
            with suppress(OSError), (self._folder / name).open("rb") as file:
                return file.read(32) == _digest(key)
        return False

    def get(self, name: str, key: object) -> Any:
        """Returns what was kept under that key, or None."""
        if self._folder:
            with suppress(OSError), (self._folder / name).open("rb") as file:
                if file.read(32) != _digest(key):
                    return None
                checksum, body = file.read(4), file.read()
                if checksum == crc32(body).to_bytes(4):
                    with suppress(pickle.UnpicklingError):
                        return _Reader(body, self._classes).load()
                (self._folder / name).unlink()
        return None

    def put(self, name: str, key: object, value: Any) -> None:
        """A full or read-only disk only means that it is not kept."""
        if self._folder:
            draft, body = self._folder / f".{uuid4().hex}", pickle.dumps(value, protocol=5)
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                with draft.open("wb") as file:
                    file.writelines([_digest(key), crc32(body).to_bytes(4), body])
                draft.replace(self._folder / name)
            with suppress(OSError):
                draft.unlink(missing_ok=True)

    def of(self, name: str, key: object, make: Callable[[], Found]) -> Found:
        """Returns what was kept, or else makes and keeps it."""
        if (value := self.get(name, key)) is None:
            self.put(name, key, value := make())
        return cast(Found, value)

    def keep_only(self, names: Collection[str]) -> None:
        for path in list(self._folder.glob("*")) if self._folder else ():
            if path.name not in names:
                with suppress(OSError):
                    path.unlink()


def drop_all_but(data_dir: Path, leagues: Iterable[str]) -> None:
    """Delete what other code has kept, and what was kept of other leagues."""
    wanted = {*map(_folder_of, leagues)}
    for folder in list((data_dir / CACHE).glob("*")):
        if LEAGUE_FOLDER.fullmatch(folder.name) and folder.name not in wanted:
            shutil.rmtree(folder, ignore_errors=True)


class _Reader(pickle.Unpickler):
    def __init__(self, body: bytes, classes: Collection[type]) -> None:
        super().__init__(io.BytesIO(body))
        self._known = {(kind.__module__, kind.__qualname__) for kind in classes}

    def find_class(self, module: str, name: str) -> Any:
        is_an_array = name in ARRAY_PARTS and f"{module}.".startswith("numpy.")
        if not (is_an_array or (module, name) in self._known):
            raise pickle.UnpicklingError(f"{module}.{name} is not data")
        return super().find_class(module, name)


def _folder_of(league: str) -> str:
    return f"{fingerprint_of(league)[:12]}-{code_mark()}"


def _digest(key: object) -> bytes:
    return bytes.fromhex(fingerprint_of(key))
