"""Finding a file's header among its first rows."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from config.errors import RamsError

HEADER_WITHIN_LINES = 50

# From a header to the place of each column that a feed wants. It raises `NotAHeaderError`.
Chooser = Callable[[Sequence[str]], dict[str, int]]
Where = TypeVar("Where")


class NotAHeaderError(RamsError):
    def __init__(self, lack: str, header: Sequence[str], matched: int, remedy: str = "") -> None:
        found = ", ".join(cell.strip() for cell in header)
        more = "..." if len(found) > 150 else "."
        super().__init__(f"it has {lack}. Its header reads: {found[:150]}{more}{remedy}")
        self.nearness = (matched, len(header))


def find_header(
    candidates: Iterable[tuple[Where, list[str]]], choose: Chooser
) -> tuple[Where, list[str], dict[str, int]]:
    """The first candidate that is a header. If none is, say what the nearest one lacks."""
    misses = []
    for where, cells in candidates:
        try:
            return where, cells, choose(cells)
        except NotAHeaderError as error:
            misses.append(error)
    raise max(misses, key=lambda miss: miss.nearness, default=NotAHeaderError("no rows", [], 0))


def named(required: Sequence[str], optional: Sequence[str] = ()) -> Chooser:
    """Choose columns by their names, in any letter case."""

    def choose(header: Sequence[str]) -> dict[str, int]:
        keys = [key(cell) for cell in header]
        if missing := [name for name in required if key(name) not in keys]:
            matched = len(required) - len(missing)
            raise NotAHeaderError(f"no column {', '.join(missing)}", header, matched)
        return {name: keys.index(key(name)) for name in (*required, *optional) if key(name) in keys}

    return choose


def key(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name.casefold())  # which sets the accents apart
    return re.sub(r"[\W_]", "", plain.replace(">2", "over2").replace("<2", "under2"))
