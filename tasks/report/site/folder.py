"""The site's folder. All that changes is drafted first, and then moved in at once.

What is under files/ is named by its content, so a page that is open keeps working.
"""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from config.errors import RamsError
from warehouse.files import replacing

STATE_FILE = ".rams-report.json"
FRONT, MISSING = "index.html", "404.html"
NAMED_BY_CONTENT = re.compile(r"files/[0-9a-f]{20}\.(js|css)")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]


class Folder:
    def __init__(self, path: Path) -> None:
        self._path, self._drafts, state = path, path / ".drafts", {}
        with suppress(OSError, ValueError):
            state = json.loads((path / STATE_FILE).read_bytes())
        self._last_parts: dict[str, Any] = state.get("made", {})
        # By path, the hash of what is there. It is blank where a build was stopped.
        self._last: dict[str, str] = state.get("paths", {})
        self._parts: dict[str, Any] = {}
        self._paths: dict[str, str] = {}
        self._own: list[str] = []  # of the part that is being made
        self._drafted: dict[str, Path] = {}
        shutil.rmtree(self._drafts, ignore_errors=True)

    def part(self, inputs: Any, make: Callable[[], Any]) -> Any:
        """What `make` returns, from the last build if its inputs and files are unchanged."""
        key = digest(json.dumps(inputs, default=str))
        part = self._last_parts.get(key)
        if part and all(self._last.get(path) and self._has(path) for path in part["paths"]):
            self._paths |= {path: self._last[path] for path in part["paths"]}
        else:
            self._own = []
            part = {"value": make(), "paths": self._own}
        self._parts[key] = part
        return part["value"]

    def write(self, path: str, text: str) -> None:
        is_there = self._has(path)
        is_ours = path in self._last or path == FRONT or NAMED_BY_CONTENT.fullmatch(path)
        if is_there and path == MISSING:
            found = digest((self._path / path).read_text("utf-8", errors="replace"))
            if self._last.get(path) not in (found, ""):  # the user's own
                self._last.pop(path, None)
                return
        if is_there and not is_ours:
            raise RamsError(f"{self._path / path} is not the site's own. Move it, or the site.")
        self._own.append(path)
        self._paths[path] = digest(text)
        if not (is_there and self._last.get(path) == self._paths[path]):
            self._drafts.mkdir(exist_ok=True)
            draft = self._drafted.setdefault(path, self._drafts / str(len(self._drafted)))
            draft.write_bytes(text.encode())

    def keep(self, text: str, suffix: str) -> str:
        self.write(path := f"files/{digest(text)}.{suffix}", text)
        return path

    def keep_data(self, data: Any) -> str:
        """As a script, since a page that is opened from a file may not fetch JSON."""
        return self.keep(f"provide({json.dumps(data, separators=(',', ':'), default=str)})", "js")

    def swap(self) -> bool:
        """Returns whether the site changed."""
        gone = self._last.keys() - self._paths.keys()
        if self._drafted or gone:
            self._record(self._last_parts, self._last | dict.fromkeys(self._drafted, ""))
            for parent in {(self._path / path).parent for path in self._drafted}:
                parent.mkdir(parents=True, exist_ok=True)
            # What is new comes before whatever links to it.
            for path in sorted(self._drafted, key=lambda one: (one == FRONT, one in self._last)):
                self._drafted[path].replace(self._path / path)
            self._remove({path for path in gone if not NAMED_BY_CONTENT.fullmatch(path)})
            shutil.rmtree(self._drafts, ignore_errors=True)
        elif self._parts.keys() == self._last_parts.keys():
            return False
        self._record(self._parts, self._paths)
        return bool(self._drafted or gone)

    def _remove(self, pages: set[str]) -> None:
        """Also the files that neither this build nor the last one uses."""
        files = {f"files/{file.name}" for file in self._path.glob("files/*")}
        unused = filter(NAMED_BY_CONTENT.fullmatch, files - self._paths.keys() - self._last.keys())
        for path in (*pages, *unused):
            with suppress(PermissionError):  # being served, on Windows
                (self._path / path).unlink(missing_ok=True)
        for parent in {(self._path / path).parent for path in pages}:
            with suppress(OSError):
                os.removedirs(parent)

    def _has(self, path: str) -> bool:
        return os.path.lexists(f"{self._path}/{path}")

    def _record(self, parts: dict[str, Any], paths: dict[str, str]) -> None:
        with replacing(self._path / STATE_FILE) as draft:
            draft.write_text(json.dumps({"made": parts, "paths": paths}), encoding="utf-8")
