"""Getting a file from a path or an address, and keeping what was read under its hash."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from pathlib import Path

from config.errors import RamsError
from config.models import Fetch, is_address
from tasks.download import NotFoundError, download, shown, too_large
from warehouse.files import replacing


def source_name(url: str) -> str:
    return shown(url) if is_address(url) else url


def read_source(url: str, limits: Fetch) -> bytes:
    if is_address(url):
        return download(url, limits).body or b""
    try:
        with Path(url).open("rb") as file:
            body = file.read(limits.max_bytes + 1)
    except FileNotFoundError as error:
        raise NotFoundError(f"There is no file {url}. Check the path.") from error
    except OSError as error:
        raise RamsError(f"Cannot read {url}: {error.strerror}.") from error
    if len(body) > limits.max_bytes:
        raise too_large(url, limits)
    return body


@dataclass(frozen=True)
class RawArchive:
    """Every file ever read, as raw/SHA256.gz, and what each address last answered."""

    data_dir: Path

    def fetch(self, url: str, limits: Fetch) -> str:
        """The hash of the file now at `url`. A server is asked to send it only if it changed."""
        if not is_address(url):
            return self._keep(read_source(url, limits))
        note = self.data_dir / "private" / "last-answers" / f"{_sha256(url.encode())}.json"
        known, conditions = "", {}
        # Without an intact copy there is nothing to fall back on, so ask for the whole file.
        with suppress(OSError, ValueError):
            last = json.loads(note.read_bytes())
            if self._is_intact(last["sha256"]):
                known, conditions = last["sha256"], last["conditions"]
        response = download(url, limits, conditions)
        if response.body is None:
            return known
        sha256 = self._keep(response.body)
        last = {"sha256": sha256, "conditions": _conditions(response.headers)}
        _write(note, json.dumps(last).encode())
        return sha256

    def read(self, sha256: str) -> bytes:
        return gzip.decompress(self._path(sha256).read_bytes())

    def _keep(self, body: bytes) -> str:
        sha256 = _sha256(body)
        if not self._is_intact(sha256):
            _write(self._path(sha256), gzip.compress(body, compresslevel=6, mtime=0))
        return sha256

    def _is_intact(self, sha256: str) -> bool:
        try:
            return _sha256(self.read(sha256)) == sha256
        except (OSError, EOFError, zlib.error):
            return False

    def _path(self, sha256: str) -> Path:
        return self.data_dir / "raw" / f"{sha256}.gz"


def _conditions(headers: Mapping[str, str]) -> dict[str, str]:
    """The request headers that ask whether this response is still current."""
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
