"""The site's folder. All that changes is drafted first, and then moved in at once.

What is under files/ is named by its content, so a page that is open keeps working.
"""

import hashlib
import json
import logging
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from config.errors import RamsError
from rams_core.recipe import fingerprint_of
from warehouse.files import replacing

log = logging.getLogger("rams")

STATE_FILE, DRAFTS = ".rams-report.json", ".rams-report.drafts"
FRONT, MISSING = "index.html", "404.html"
NAMED_BY_CONTENT = re.compile(r"files/[0-9a-f]{20}\.(js|css)")


def digest(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()[
        :20
    ]


class Part(BaseModel):
    """Some files that are made together, and what their maker returned."""

    value: Any = None
    paths: list[str] = []


class State(BaseModel):
    """What a build wrote, as STATE_FILE holds it."""

    made: dict[str, Part]  # by the hash of its inputs
    paths: dict[str, str]  # the hash of each file, which is blank where a build was stopped
    sizes: dict[str, int] = {}


class Folder:
    def __init__(self, path: Path, is_thorough: bool = False) -> None:
        """A file of the right size is taken to be whole, unless the build `is_thorough`."""
        self._path, self._drafts, self._is_thorough = path, path / DRAFTS, is_thorough
        self._last, self._now = State(made={}, paths={}), State(made={}, paths={})
        self._is_state_lost = False
        try:
            self._last = State.model_validate_json((path / STATE_FILE).read_bytes())
        except FileNotFoundError:
            pass
        except ValueError:
            self._is_state_lost = True
            log.warning(
                "%s was damaged, and is written again. Pages that the site has since dropped stay.",
                path / STATE_FILE,
            )
        self._part = Part()  # that is being made
        self._drafted: dict[str, Path] = {}
        shutil.rmtree(self._drafts, ignore_errors=True)

    def part(self, inputs: Any, make: Callable[[], Any]) -> Any:
        """Returns what `make` does, from the last build if its inputs and files are unchanged."""
        key = fingerprint_of(inputs)
        part = self._last.made.get(key)
        if not (part and all(map(self._is_whole, part.paths))):
            self._part = part = Part()
            part.value = make()
        self._now.made[key] = part
        return part.value

    @contextmanager
    def all_or_none(self) -> Iterator[None]:
        """Forget the parts that were made within, if any of them fails."""
        last, drafted = self._now, dict(self._drafted)
        self._now = State(made={**last.made}, paths={**last.paths}, sizes={**last.sizes})
        try:
            yield
        except Exception:
            self._now, self._drafted = last, drafted
            raise

    def keep_last(self, folder: str) -> list[Any]:
        """Keep the last build's pages in a folder, and their style. Returns their parts' values."""
        pages = {
            key: part
            for key, part in self._last.made.items()
            if any(path.startswith(f"{folder}/") for path in part.paths)
        }
        self._now.made |= {
            key: part
            for key, part in self._last.made.items()
            if key in pages or all(map(NAMED_BY_CONTENT.fullmatch, part.paths))
        }
        return [part.value for part in pages.values()]

    def write(self, path: str, text: str) -> None:
        content, there = text.encode(), None
        with suppress(FileNotFoundError):
            there = (self._path / path).read_bytes()
        if there is not None and not self._is_ours(path, there, content):
            if path != MISSING:
                raise RamsError(f"{self._path / path} is not the site's own. Move it, or the site.")
            self._last.paths.pop(path, None)  # a user may have a page of their own for that
            return
        self._part.paths.append(path)
        self._now.paths[path], self._now.sizes[path] = digest(content), len(content)
        if there != content:
            self._drafts.mkdir(exist_ok=True)
            draft = self._drafted.setdefault(path, self._drafts / str(len(self._drafted)))
            draft.write_bytes(content)

    def keep(self, text: str, suffix: str) -> str:
        self.write(path := f"files/{digest(text)}.{suffix}", text)
        return path

    def keep_data(self, data: Any) -> str:
        """Returns the path of the data as a script, since a page that is opened from a file may not
        fetch JSON."""
        return self.keep(f"provide({json.dumps(data, separators=(',', ':'), default=str)})", "js")

    def swap(self) -> bool:
        """Returns whether the site changed."""
        for path in (path for part in self._now.made.values() for path in part.paths):
            # What was not written again is as the last build left it.
            self._now.paths.setdefault(path, self._last.paths.get(path, ""))
            self._now.sizes.setdefault(path, self._last.sizes.get(path, 0))
        gone = self._last.paths.keys() - self._now.paths.keys()
        if self._drafted or gone:
            begun = self._last.paths | dict.fromkeys(self._drafted, "")
            self._record(self._last.model_copy(update={"paths": begun}))
            for parent in {(self._path / path).parent for path in self._drafted}:
                parent.mkdir(parents=True, exist_ok=True)
            # What is new comes before whatever links to it.
            for path in sorted(self._drafted, key=lambda at: (at == FRONT, at in self._last.paths)):
                self._drafted[path].replace(self._path / path)
            self._remove({path for path in gone if not NAMED_BY_CONTENT.fullmatch(path)})
        shutil.rmtree(self._drafts, ignore_errors=True)
        if self._drafted or gone or self._now.made.keys() != self._last.made.keys():
            self._record(self._now)
        return bool(self._drafted or gone)

    def _is_whole(self, path: str) -> bool:
        with suppress(OSError):
            if self._is_thorough:
                return digest((self._path / path).read_bytes()) == self._last.paths.get(path)
            size = (self._path / path).stat().st_size
            return bool(self._last.paths.get(path)) and size == self._last.sizes.get(path)
        return False

    def _is_ours(self, path: str, there: bytes, content: bytes) -> bool:
        """Returns whether what is `there` may be replaced by `content`."""
        if content.startswith(there):  # the same, or cut short, so nothing would be lost
            return True
        if path == MISSING:
            return self._last.paths.get(path) in (digest(there), "")
        if self._is_state_lost:  # every page of ours names its style sheet
            is_styled = NAMED_BY_CONTENT.search(there.decode(errors="replace"))
            return bool(is_styled) or not path.endswith(".html")
        return path in self._last.paths or path == FRONT or bool(NAMED_BY_CONTENT.fullmatch(path))

    def _remove(self, pages: set[str]) -> None:
        """Remove those that are as we wrote them, and the files that the last two builds lack."""
        top = self._path.resolve()
        for page in pages:
            file = top / page
            with suppress(OSError):  # gone already, being served on Windows, or a folder in use
                is_as_written = self._last.paths[page] in (digest(file.read_bytes()), "")
                if is_as_written and file.resolve().is_relative_to(top):
                    file.unlink()
                    os.removedirs(file.parent)
        unused = {f"files/{file.name}" for file in top.glob("files/*")} - self._now.paths.keys()
        for path in filter(NAMED_BY_CONTENT.fullmatch, unused - self._last.paths.keys()):
            with suppress(PermissionError):
                (top / path).unlink()

    def _record(self, state: State) -> None:
        with replacing(self._path / STATE_FILE) as draft:
            draft.write_text(state.model_dump_json(), encoding="utf-8")
