"""Getting a file from a path or an address, and keeping what was read under its hash."""

import gzip
import hashlib
import io
import json
import lzma
import re
import tarfile
import zlib
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any

from config.addresses import is_address, shown
from config.clock import utc_now
from config.errors import RamsError
from config.folders import ANSWERS, RAW
from config.models import Fetch
from tasks.ingest.fetch.download import NotFoundError, check_size, download
from tasks.ingest.fetch.unpack import unpacked
from warehouse.files import replacing

_SHA256 = re.compile("[0-9a-f]{64}")
PACK_FROM_BYTES, MOST_IN_A_PACK = 10_000_000, 100
# Its quickest level, with a memory that reaches back over a whole file.
XZ_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 1, "dict_size": 2**25}]


def read_source(url: str, limits: Fetch) -> bytes:
    name = shown(url)
    if is_address(url):
        return unpacked(download(url, limits).body or b"", name, limits)
    # The system's own errors quote the path, which may be an address that has lost its scheme.
    try:
        with Path(url).open("rb") as file:
            body = file.read(limits.max_bytes + 1)
    except FileNotFoundError:
        raise NotFoundError(
            f"There is no file {name}. Check the path, or begin an address with https://."
        ) from None
    except OSError as error:
        raise RamsError(f"Cannot read {name}: {error.strerror}.") from None
    check_size(len(body), name, limits)
    return unpacked(body, name, limits)


@dataclass(frozen=True)
class RawArchive:
    """The files that were read, as raw/SHA256.gz, and what each address last answered."""

    data_dir: Path

    def fetch(
        self,
        url: str,
        limits: Fetch,
        headers: Mapping[str, str] | None = None,
        reuse_since: date = date.max,
    ) -> str:
        """Returns the hash of the file now at `url`.

        A server is asked to send it only if it changed.

        It is not asked at all if its last answer came on or after `reuse_since`.
        """
        if not is_address(url):
            return self.keep(read_source(url, limits))
        last = self.recall(url)
        if last and self._path(last["sha256"]).exists() and last["read_on"] >= str(reuse_since):
            return str(last["sha256"])  # if it then cannot be read, it is forgotten
        # Without an intact copy there is nothing to fall back on, so ask for the whole file.
        conditions = last["conditions"] if self.last_answer(url) else {}
        response = download(url, limits, {**(headers or {}), **conditions})
        if response.body is not None:
            sha256 = self.keep(unpacked(response.body, shown(url), limits))
            last = {"sha256": sha256, "conditions": _conditions(response.headers)}
        if response.body is not None or reuse_since != date.max:
            self.remember(url, last | {"read_on": str(utc_now().date())})
        return str(last["sha256"])

    def last_answer(self, url: str) -> str | None:
        """Returns the hash of what `url` last gave, if that file is still kept."""
        sha256: str | None = self.recall(url).get("sha256")
        return sha256 if sha256 and self._is_intact(sha256) else None

    def recall(self, name: str) -> dict[str, Any]:
        """Returns what `remember` was last given, or nothing. Losing it loses no game."""
        try:
            return dict(json.loads(self._note(name).read_bytes()))
        except (OSError, ValueError):
            return {}

    def remember(self, name: str, facts: Mapping[str, Any]) -> None:
        _write(self._note(name), json.dumps(facts).encode())

    def forget(self, name: str) -> None:
        self._note(name).unlink(missing_ok=True)

    def _note(self, name: str) -> Path:
        return self.data_dir / ANSWERS / f"{_sha256(name.encode())}.json"

    def read(self, sha256: str) -> bytes:
        return gzip.decompress(self._path(sha256).read_bytes())

    def keep(self, body: bytes) -> str:
        sha256 = _sha256(body)
        if not self._is_intact(sha256):
            _write(self._path(sha256), gzip.compress(body, compresslevel=6, mtime=0))
        return sha256

    def keep_only(self, loaded: Collection[str]) -> None:
        """Drop the files that changed no game, but for each address's last answer."""
        kept = {path.stem for path in self.data_dir.glob("raw/*.gz")}
        self._drop(filter(_SHA256.fullmatch, kept - {*loaded, *self._last_answers()}))

    def pack(self, superseded: Iterable[str]) -> None:
        """Move one league's earlier files into a tar.xz, once they take up enough room.

        Each night's file is nearly the last night's, and xz stores what they share once.
        """
        loose = [name for name in superseded if self._path(name).exists()]
        if sum(self._path(name).stat().st_size for name in loose) < PACK_FROM_BYTES:
            return
        needed = self._last_answers()
        names = [
            name for name in loose[:MOST_IN_A_PACK] if name not in needed and self._is_intact(name)
        ]
        if len(names) < 2:
            return
        title = f"{utc_now():%F}-{_sha256(''.join(names).encode())[:8]}.tar.xz"
        with (
            replacing(self.data_dir / RAW / title) as draft,
            lzma.open(draft, "wb", filters=XZ_FILTERS) as stream,
            tarfile.open(fileobj=stream, mode="w|") as pack,
        ):
            for name in names:
                member, body = tarfile.TarInfo(name), self.read(name)
                member.size, member.mtime = len(body), int(self._path(name).stat().st_mtime)
                pack.addfile(member, io.BytesIO(body))
        self._drop(names)

    def _drop(self, hashes: Iterable[str]) -> None:
        for name in hashes:
            with suppress(PermissionError):  # open elsewhere, on Windows: the next run will do
                self._path(name).unlink()

    def _last_answers(self) -> set[str]:
        """Returns the hashes that any note names."""
        return {
            sha256
            for note in self.data_dir.glob("answers/*.json")
            for sha256 in _SHA256.findall(note.read_text("ascii", errors="replace"))
        }

    def _is_intact(self, sha256: str) -> bool:
        try:
            return _sha256(self.read(sha256)) == sha256
        except (OSError, EOFError, zlib.error):
            return False

    def _path(self, sha256: str) -> Path:
        return self.data_dir / RAW / f"{sha256}.gz"


def _conditions(headers: Mapping[str, str]) -> dict[str, str]:
    """Returns the request headers that ask whether this response is still current."""
    if (etag := headers.get("ETag", "")) and etag.isascii():
        return {"If-None-Match": etag}
    with suppress(KeyError, ValueError, TypeError):
        # A file dated to the second of its sending could change again under the same date.
        modified = headers["Last-Modified"]
        if parsedate_to_datetime(modified) < parsedate_to_datetime(headers["Date"]):
            return {"If-Modified-Since": modified}
    return {}


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_bytes(content)
