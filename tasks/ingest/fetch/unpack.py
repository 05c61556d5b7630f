"""The file inside a gzip, or inside a zip that holds just one."""

import gzip
import io
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import IO

from config.errors import RamsError
from config.models import Fetch
from tasks.ingest.fetch.download import check_size


def unpacked(body: bytes, name: str, limits: Fetch) -> bytes:
    """Returns the file inside a gzip or a zip.

    Anything else comes back as it is, a workbook included.
    """
    try:
        with _opened(body, name) as packed:
            body = packed.read(limits.max_bytes + 1)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise RamsError(f"{name} is damaged or cut off, and cannot be unpacked.") from error
    check_size(len(body), f"{name}, unpacked,", limits)
    return body


def _opened(body: bytes, name: str) -> IO[bytes] | gzip.GzipFile:
    if body.startswith(b"\x1f\x8b"):
        return gzip.open(io.BytesIO(body))
    archive = zipfile.ZipFile(io.BytesIO(body)) if body.startswith(b"PK\x03\x04") else None
    if not archive or "[Content_Types].xml" in archive.namelist():
        return io.BytesIO(body)
    # macOS adds hidden files of its own.
    files = [
        file
        for file in archive.infolist()
        if not file.is_dir() and not PurePosixPath(file.filename).name.startswith(".")
    ]
    if len(files) != 1:
        raise RamsError(
            f"{name} holds {len(files)} files. Unpack the one with the games, or, if it is a "
            "spreadsheet, save it as xlsx or CSV."
        )
    # Python inflates the other kinds of compression whole, past any limit on size.
    is_usual = files[0].compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if files[0].flag_bits & 1 or not is_usual:
        raise RamsError(f"{name} has a password or an unusual compression. Unpack it first.")
    return archive.open(files[0])
