"""From the bytes of a CSV, xlsx, Parquet or JSON file to the text of the columns that count."""

import csv
import io
import json
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import chardet
import duckdb
import pandas as pd

from config.errors import RamsError
from config.models import League
from tasks.ingest.headers import HEADER_WITHIN_LINES, Chooser, find_header, key, named
from tasks.ingest.spreadsheets.workbook import first_sheet, results_sheet
from warehouse.files import connect

MAX_ROWS = 3_000_000
# Given multi-byte ones too, the detector takes a no-break space and a letter for one character.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251")

UNREAD = "unread_"  # and its place: the name of a column that its header gives no role

_reader = partial(csv.reader, skipinitialspace=True)


def read_cells(
    body: bytes, choose: Chooser, league: League, keeps_all: bool = False
) -> pd.DataFrame:
    """Returns the chosen columns as text, indexed by line or row number.

    `extra_cells` is how many more cells a row has than the header; fewer is negative.
    `lone_cell` is the text of a row in which just one cell is filled.
    `attrs["above"]` is the last text above the header, and `attrs["titles"]` has each column's
    header, from left to right. With `keeps_all`, the other columns are there as UNREAD.
    """
    if body.startswith(b"PAR1"):
        return _read_parquet(body, choose, keeps_all)
    if body.startswith(b"PK\x03\x04"):
        with results_sheet(body, choose, league.sheet) as (above, header, places, rows):
            # A sheet has no separators to miscount, so a cell beyond the header is just a remark.
            cells = collect(rows, header, places, keeps_all).assign(extra_cells=0)
    else:
        text = text_of(body, league.encoding)
        top = list(islice(io.StringIO(text, newline=""), HEADER_WITHIN_LINES))
        candidates: list[tuple[tuple[int, str], list[str]]] = [
            ((number, separator), next(_reader([line[:20_000]], delimiter=separator), []))
            for number, line in enumerate(top, start=1)
            for separator in ",;\t|"
        ]
        (header_line, separator), header, places = find_header(candidates, choose)
        cells = collect(csv_rows(text, separator, header_line), header, places, keeps_all)
        above = [line.strip(f'{separator}" \r\n') for line in top[: header_line - 1]]
    cells.attrs["above"] = next(filter(str.strip, reversed(above)), "")
    return cells


def read_list(
    body: bytes, headers: Mapping[str, Sequence[str]], required: Sequence[str], encoding: str | None
) -> pd.DataFrame:
    """Returns the cells of a list that goes with a league, whose columns may have any `headers`."""
    return read_cells(
        body, named(required, headers, headers), League.model_construct(encoding=encoding)
    )


def every_way_to_split(body: bytes, league: League) -> Iterator[list[tuple[int, list[str]]]]:
    """Yields the filled rows of a file with no header, split by each separator and last of all by
    none."""
    if body.startswith(b"PK\x03\x04"):
        yield [row for row in first_sheet(body, league.sheet) if "".join(row[1]).strip()]
    elif not body.startswith(b"PAR1"):
        text = text_of(body, league.encoding)
        for separator in (mark for mark in ";\t|," if mark in text):
            with suppress(RamsError):
                yield list(csv_rows(text, separator))
        lines = enumerate((line.strip(' ",;\t') for line in re.split("\r\n?|\n", text)), start=1)
        yield [(number, [line.replace("\t", " ")]) for number, line in lines if line]


def text_of(body: bytes, encoding: str | None = None) -> str:
    if body.startswith(b"\xd0\xcf\x11\xe0"):
        raise RamsError("it is an old or password-protected Excel file. Save it as xlsx or CSV.")
    encoding = (
        encoding
        or chardet.detect(body, include_encodings=ENCODINGS, max_bytes=len(body) + 1)["encoding"]
    )
    if encoding is None or body.startswith(b"\x1f\x8b"):  # packed twice
        raise RamsError("it is not text, xlsx or Parquet. Save it as CSV.")
    text = body.decode(encoding, errors="replace").removeprefix("\ufeff")
    if not text or text.isspace():
        raise RamsError("it is empty.")
    if re.match(r"\s*<(!doctype|!--|\?xml|html|head|body|title|meta|h1|div)", text, re.IGNORECASE):
        raise RamsError(
            "it is an HTML page, not data. Use the address of the file itself, "
            "and check that it needs no sign-in."
        )
    _check_length(max(text.count("\n"), text.count("\r")) - 1)
    return text


def json_of(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError) as error:
        text_of(body)  # names the cause, if it is empty or a web page
        raise RamsError(f"it is cut off, or is not JSON: {error}.") from error


def cells_of(records: Sequence[Mapping[str, Any]], columns: Iterable[str]) -> pd.DataFrame:
    """Returns records as cells, numbered from 1."""
    _check_length(len(records))
    cells = {
        column: ["" if (value := record.get(column)) is None else str(value) for record in records]
        for column in columns
    }
    index = pd.RangeIndex(1, len(records) + 1, name="entry")
    return pd.DataFrame(cells, index=index, dtype=object).assign(extra_cells=0, lone_cell="")


def csv_rows(text: str, separator: str, skip: int = 0) -> Iterator[tuple[int, list[str]]]:
    """Yields each row that is not blank, with the number of its line, after `skip` lines."""
    lines = islice(io.StringIO(text, newline=""), skip, None)
    # Strict, or one unclosed quote would silently swallow every row after it.
    reader = _reader(lines, delimiter=separator, strict=True)
    line = skip + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = skip + reader.line_num + 1
    except csv.Error as error:
        raise RamsError(f"line {line} is not valid CSV ({error}). Check its quotes.") from error


def collect(
    rows: Iterable[tuple[int, list[str]]],
    header: list[str],
    places: Mapping[str, int],
    keeps_all: bool = False,
) -> pd.DataFrame:
    """Returns numbered rows as `read_cells` does, without blank ones and repeats of the header."""
    width, first = len(header), next(iter(places.values()))
    title = header[first].lower().split()
    keys = [key(header[place]) for place in places.values()]
    others = sorted(set(range(width + 1)).difference(places.values())) if keeps_all else []
    columns = {**places, **{f"{UNREAD}{at}": at for at in others}}
    records = {}
    for number, cells in rows:
        beyond = " ".join(cells[width:]).strip()
        extra = len(cells) - width if beyond else min(0, len(cells) - width)
        filled = list(islice(filter(str.strip, cells), 2))
        cells = [*cells[:width], *[""] * -extra, beyond]
        # A wide file repeats itself, and one copy of each text takes far less memory.
        chosen = [sys.intern(cells[place]) for place in columns.values()]
        if filled and not (
            chosen[0].lower().split() == title and [*map(key, chosen[: len(keys)])] == keys
        ):
            records[number] = (*chosen, extra, filled[0] if len(filled) == 1 else "")
            _check_length(len(records))
    table = pd.DataFrame(
        list(records.values()),
        pd.Index(list(records), name="line"),
        [*columns, "extra_cells", "lone_cell"],
        dtype=object,
    )
    table.attrs["titles"] = {
        name: " ".join([*header, ""][at].split()) or f"column {at + 1}"
        for name, at in sorted(columns.items(), key=lambda column: column[1])
    }
    return table


def _read_parquet(body: bytes, choose: Chooser, keeps_all: bool) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder, connect() as db:
        path = Path(folder, "games.parquet")
        path.write_bytes(body)
        try:
            table = db.read_parquet(str(path))
            places = choose(table.columns)
            _check_length(len(table))
            texts = table.project("coalesce(COLUMNS(*)::VARCHAR, '')").fetchall()
        except duckdb.Error as error:
            raise RamsError("it is a damaged or incomplete Parquet file.") from error
        cells = collect(enumerate(map(list, texts), start=1), table.columns, places, keeps_all)
    return cells.rename_axis("row")


def _check_length(rows: int) -> None:
    if rows > MAX_ROWS:
        raise RamsError(f"it has more than the limit of {MAX_ROWS:,} rows. Split it by season.")
