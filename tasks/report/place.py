"""A folder of any file system that fsspec knows."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fsspec.implementations.local import LocalFileSystem

from warehouse.files import replacing


@dataclass(frozen=True)
class Place:
    """Its methods take paths within it."""

    system: Any
    root: str

    def sizes(self) -> dict[str, int]:
        """Returns the size of each file."""
        self.system.invalidate_cache()
        files = self.system.find(self.root, detail=True)
        return {path[len(self.root) + 1 :]: about["size"] for path, about in files.items()}

    def has(self, path: str) -> bool:
        return bool(self.system.exists(f"{self.root}/{path}"))

    def read(self, path: str) -> bytes:
        return bytes(self.system.cat_file(f"{self.root}/{path}"))

    def write(self, path: str, content: bytes, twin: str | None = None) -> None:
        """A reader gets the old content or the new. An object store sees to that by itself.

        `twin` is a file that has this content. On a disk with hard links, the two are one.
        """
        self.system.makedirs(f"{self.root}/{path}".rpartition("/")[0], exist_ok=True)
        if isinstance(self.system, LocalFileSystem):
            with replacing(Path(self.root, path)) as draft:
                with suppress(OSError):
                    if twin:
                        draft.hardlink_to(Path(self.root, twin))
                if not draft.exists():
                    draft.write_bytes(content)
        else:
            self.system.pipe_file(f"{self.root}/{path}", content)

    def remove(self, paths: Collection[str]) -> None:
        for path in paths:
            self.system.rm_file(f"{self.root}/{path}")
