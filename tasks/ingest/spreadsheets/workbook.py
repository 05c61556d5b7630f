"""Reading the sheet of results in an xlsx workbook."""

import io
import logging
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, islice
from typing import Any

from config.errors import RamsError
from tasks.ingest.headers import HEADER_WITHIN_LINES, Chooser, NotAHeaderError, find_header

log = logging.getLogger("rams")

MAX_UNPACKED_MEGABYTES = 1000
MAX_COLUMNS = 500
UNCOMPUTED_FORMULA = rb'<c r="\w+"( s="\d+")?><f>[^<]*</f>(<v ?/>|<v></v>)?</c>'

SheetRows = Iterator[tuple[int, list[str]]]
Sheet = tuple[list[str], list[str], dict[str, int], SheetRows]


@contextmanager
def results_sheet(body: bytes, choose: Chooser, name: str | None) -> Iterator[Sheet]:
    """Yields the sheet that is named, or the only one with games: its title lines, header, places
    and rows."""
    from openpyxl import load_workbook  # slow to import, and most runs read no workbook

    try:
        _check(zipfile.ZipFile(io.BytesIO(body)))
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # of styles and such
            book = load_workbook(io.BytesIO(body), read_only=True, data_only=True)
            with closing(book):
                yield _choose_sheet(book.worksheets, choose, name)
    except (zipfile.BadZipFile, zlib.error, KeyError, OSError, SyntaxError, ValueError) as error:
        raise RamsError(
            "it is damaged, or is not an xlsx workbook. Save it as xlsx or CSV."
        ) from error


def first_sheet(body: bytes, name: str | None) -> list[tuple[int, list[str]]]:
    """Returns all the rows of the first sheet. A workbook with several filled sheets must
    name one."""

    def choose(cells: Sequence[str]) -> dict[str, int]:
        if not "".join(cells).strip():
            raise NotAHeaderError("no rows", cells, 0)
        return {}

    with results_sheet(body, choose, name) as (above, first, _, rows):
        return [(len(above) + 1, first), *rows]


def _check(archive: zipfile.ZipFile) -> None:
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 1e6:
        raise RamsError(f"it unpacks to over {MAX_UNPACKED_MEGABYTES} MB. Save it as CSV.")
    # A formula that was never worked out would read as a blank, and so as an unplayed game.
    if any(
        name.startswith("xl/worksheets/") and re.search(UNCOMPUTED_FORMULA, archive.read(name))
        for name in archive.namelist()
    ):
        raise RamsError("it has formulas with no values. Open it in a spreadsheet, and save it.")


def _choose_sheet(sheets: list[Any], choose: Chooser, name: str | None) -> Sheet:
    every = {f"'{sheet.title}'": sheet for sheet in sheets}
    titles = [title for title in every if name is None or title[1:-1].casefold() == name.casefold()]
    if name is not None and not titles:
        raise RamsError(f"it has no sheet '{name}', only {', '.join(every)}.")
    found, misses = {}, {}
    for title in titles:
        rows = _rows(every[title])
        top = list(islice(rows, HEADER_WITHIN_LINES))
        try:
            number, header, places = find_header(top, choose)
            above = [" ".join(cells) for _, cells in top[: number - 1]]
            found[title] = above, header, places, chain(top[number:], rows)
        except NotAHeaderError as error:
            misses[title] = error
    if len(found) > 1:
        raise RamsError(
            f"its sheets {', '.join(found)} all have games. Set sheet (--sheet) to one."
        )
    if not found:
        raise max(misses.values(), key=lambda miss: miss.nearness)
    if passed_over := [title for title, miss in misses.items() if miss.nearness[1] > 2]:
        log.warning(
            "Reading sheet %s. No header of games is in %s.", *found, ", ".join(passed_over)
        )
    return next(iter(found.values()))


def _rows(sheet: Any) -> SheetRows:
    sheet.reset_dimensions()  # the recorded ones are often wrong
    for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        yield number, ["" if value is None else str(value) for value in values[:MAX_COLUMNS]]
