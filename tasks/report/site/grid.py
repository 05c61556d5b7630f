"""A table, ready to draw."""

from collections.abc import Sequence
from typing import NamedTuple


class Head(NamedTuple):
    title: str
    style: str = ""  # classes, which its cells take too
    key: str = ""  # what it is sorted under. With none, it cannot be
    means: str = ""


class Cell(NamedTuple):
    text: object
    href: str | None = None
    style: str = ""
    sort: object = None  # where the text would mislead
    before: str = ""
    after: str = ""


class Line(NamedTuple):
    cells: Sequence[Cell]
    style: str = ""
    search: str = ""
    data: tuple[str, object] | None = None


class Grid(NamedTuple):
    title: str
    heads: Sequence[Head]
    lines: Sequence[Line]
    notes: Sequence[str] = ()


def moved(places: int | None) -> Cell:
    if not places:
        return Cell("", sort=0)
    way, arrow = ("up", "\u25b2") if places > 0 else ("down", "\u25bc")
    return Cell(f"{arrow}{abs(places)}", style=way, sort=places)
