"""From the bytes of a CSV or Parquet file to the text of the columns that a feed asks for."""

import csv
import io
import re
import tempfile
from collections.abc import Collection, Sequence
from itertools import islice
from pathlib import Path

import chardet
import duckdb
import pandas as pd

from config.errors import RamsError
from warehouse.files import connect

MAX_ROWS = 3_000_000
HEADER_WITHIN_LINES = 50
# Given more to choose from, the detector misreads files that hold only a few accented names.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def read_cells(body: bytes, required: Sequence[str], optional: Sequence[str]) -> pd.DataFrame:
    """The columns found, as text, indexed by line number (by row number for Parquet).

    `extra_cells` is how many more cells a row has than the header; fewer is negative.
    """
    if body.startswith(b"PAR1"):
        return _read_parquet(body, required, optional)
    encoding = chardet.detect(body, include_encodings=ENCODINGS, max_bytes=len(body) + 1)[
        "encoding"
    ]
    if encoding is None or body.startswith((b"PK\x03\x04", b"\x1f\x8b")):
        raise RamsError("it is neither CSV text nor Parquet. Save it as CSV.")
    text = body.decode(encoding, errors="replace")
    if not text or text.isspace():
        raise RamsError("it is empty.")
    if re.match(r"\s*<(!doctype|!--|\?xml|html|head|body|title|meta|h1|div)", text, re.IGNORECASE):
        raise RamsError(
            "it is an HTML page, not data. Use the address of the file itself, "
            "and check that it needs no sign-in."
        )
    _check_length(max(text.count("\n"), text.count("\r")) - 1)
    return _read_csv(text, required, optional)


def _read_csv(text: str, required: Sequence[str], optional: Sequence[str]) -> pd.DataFrame:
    lines = io.StringIO(text, newline="")
    header_line, separator, header = _find_header(lines, required)
    places = _places(header, required, optional)
    width, first_place = len(header), places[required[0]]

    lines.seek(0)
    rest = islice(lines, header_line, None)
    # Strict, or one unclosed quote would silently swallow every row after it.
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    numbers, rows = [], []
    line = header_line + 1
    try:
        for cells in reader:
            extra = len(cells) - width
            if extra > 0 and not "".join(cells[width:]).strip():
                extra = 0
            cells += [""] * -extra
            is_header = cells[first_place] == header[first_place] and cells[:width] == header
            if "".join(cells).strip() and not is_header:
                numbers.append(line)
                rows.append((*(cells[place] for place in places.values()), extra))
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise RamsError(f"line {line} is not valid CSV ({error}). Check its quotes.") from error
    return pd.DataFrame(rows, index=numbers, columns=[*places, "extra_cells"], dtype=object)


def _find_header(lines: io.StringIO, required: Sequence[str]) -> tuple[int, str, list[str]]:
    """The line number, separator and cells that come nearest to being the header."""
    wanted = {_key(name) for name in required}
    candidates = [
        (
            number,
            separator,
            next(csv.reader([line[:20_000]], delimiter=separator, skipinitialspace=True)),
        )
        for number, line in enumerate(islice(lines, HEADER_WITHIN_LINES), start=1)
        if line.strip()
        for separator in ",;\t|"
    ]
    return max(
        candidates,
        key=lambda found: (len(wanted & {_key(cell) for cell in found[2]}), len(found[2])),
        default=(0, ",", []),
    )


def _read_parquet(body: bytes, required: Sequence[str], optional: Sequence[str]) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder, connect() as db:
        path = Path(folder, "games.parquet")
        path.write_bytes(body)
        try:
            table = db.read_parquet(str(path))
            places = _places(table.columns, required, optional)
            _check_length(len(table))
            columns = (f"coalesce(#{at + 1}::VARCHAR, '') AS {name}" for name, at in places.items())
            cells: pd.DataFrame = table.project(", ".join(columns)).df().astype(object)
        except duckdb.Error as error:
            raise RamsError("it is a damaged or incomplete Parquet file.") from error
    return cells.set_axis(range(1, len(cells) + 1)).assign(extra_cells=0)


def _places(
    header: Collection[str], required: Sequence[str], optional: Sequence[str]
) -> dict[str, int]:
    """Where each column stands, whatever its letter case, spaces or underscores."""
    keys = [_key(cell) for cell in header]
    if missing := [name for name in required if _key(name) not in keys]:
        found = ", ".join(cell.strip() for cell in header)
        raise RamsError(
            f"it has no column {', '.join(missing)}. "
            f"Its header reads: {found[:150]}{'...' if len(found) > 150 else ''}"
        )
    names = [name for name in (*required, *optional) if _key(name) in keys]
    if repeated := [name for name in names if keys.count(_key(name)) > 1]:
        raise RamsError(f"it has two columns named {repeated[0]}. Remove or rename one.")
    return {name: keys.index(_key(name)) for name in names}


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _check_length(rows: int) -> None:
    if rows > MAX_ROWS:
        raise RamsError(f"it has {rows:,} rows, and the limit is {MAX_ROWS:,}. Split it by season.")
