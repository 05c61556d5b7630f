"""Finding a file's header among its first rows."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import TypeVar

from config.errors import RamsError
from rams_core.names import folded

HEADER_WITHIN_LINES = 50

# From a header to the place of each column that a feed wants. It raises `NotAHeaderError`.
Chooser = Callable[[Sequence[str]], dict[str, int]]
Where = TypeVar("Where")


class NotAHeaderError(RamsError):
    def __init__(self, lack: str, header: Sequence[str], matched: int, remedy: str = "") -> None:
        found = ", ".join(cell.strip() for cell in header)
        more = "..." if len(found) > 150 else "."
        super().__init__(f"it has {lack}. Its header reads: {found[:150]}{more}{remedy}")
        self.lack, self.nearness = lack, (matched, len(header))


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


def named(
    required: Sequence[str],
    optional: Iterable[str] = (),
    titles: Mapping[str, Sequence[str]] | None = None,
) -> Chooser:
    """Returns what picks columns by name, in any letter case.

    A column that is in `titles` goes by the first of those that the header has.
    """

    def choose(header: Sequence[str]) -> dict[str, int]:
        keys = [key(cell) for cell in header]
        places = {
            name: keys.index(title)
            for name in (*required, *optional)
            for title in reversed((titles or {}).get(name, [key(name)]))
            if title in keys
        }
        if missing := [name for name in required if name not in places]:
            raise NotAHeaderError(f"no column {', '.join(missing)}", header, len(places))
        return places

    return choose


def key(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name.casefold())  # which sets the accents apart
    return re.sub(r"[\W_]", "", plain.replace(">2", "over2").replace("<2", "under2"))


def words_in_order(title: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title)))


def words_of(title: str) -> set[str]:
    """Returns a header's words, and each two together, as playoff is in Play Off Game."""
    words = words_in_order(title)
    return {*words, *map("".join, pairwise(words))}
