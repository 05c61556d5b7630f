"""A folder of any file system that fsspec knows."""

from contextlib import suppress
from pathlib import Path

from fsspec.implementations.dirfs import DirFileSystem
from fsspec.implementations.local import LocalFileSystem

from warehouse.files import replacing


class Place(DirFileSystem):  # type: ignore[misc]
    """Its methods take paths within it."""

    def every_size(self) -> dict[str, int]:
        """Returns the size of each file, as it is now."""
        self.fs.invalidate_cache()
        return {path: about["size"] for path, about in self.find("", detail=True).items()}

    def write(self, path: str, content: bytes, twin: str | None = None) -> None:
        """A reader gets the old content or the new. An object store sees to that by itself.

        `twin` is a file that has this content. On a disk with hard links, the two are one.
        """
        self.makedirs(path.rpartition("/")[0], exist_ok=True)
        if isinstance(self.fs, LocalFileSystem):
            with replacing(Path(self.path, path)) as draft:
                with suppress(OSError):
                    if twin:
                        draft.hardlink_to(Path(self.path, twin))
                if not draft.exists():
                    draft.write_bytes(content)
        else:
            self.pipe_file(path, content)
