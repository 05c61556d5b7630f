"""What a view is made of: headings, paragraphs and grids, ready for any renderer."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from tasks.report.words import rounded

TEXT_STYLES = {"team", "name", "text", "form"}
Shown_contra = TypeVar("Shown_contra", contravariant=True)


class Head(NamedTuple):
    title: str
    style: str = ""  # classes, which its cells take too
    key: str = ""  # what it is sorted under. With none, it cannot be
    means: str = ""

    @property
    def is_text(self) -> bool:
        return not TEXT_STYLES.isdisjoint(self.style.split())


class Cell(NamedTuple):
    text: object
    href: str | None = None
    style: str = ""
    sort: object = None  # where the text would mislead
    before: str = ""
    after: str = ""
    drawn: str | None = None  # what a page shows in place of the text
    of: str = ""  # what a script fills it with on another day


class Line(NamedTuple):
    cells: Sequence[Cell] = ()
    style: str = ""
    data: Mapping[str, object] = {}  # for a page's scripts


class Grid(NamedTuple):
    title: str
    heads: Sequence[Head]
    lines: Sequence[Line]
    notes: Sequence[str] = ()
    key: Sequence[tuple[str, str, str]] = ()  # a style or a mark, and what it means


class Heading(str):
    """The title of a view."""


class Drawing(str):
    """Lines of fixed width, which a terminal does not fold."""


class Column(NamedTuple, Generic[Shown_contra]):
    head: Head
    cell: Callable[[Shown_contra], object]  # a Cell, or just its text

    def headed(self, **changes: str) -> "Column[Shown_contra]":
        """Returns it with some fields of its head changed."""
        return self._replace(head=self.head._replace(**changes))


Block = Grid | str  # plain text is a paragraph, whose lines stay apart
View = list[Block]


def grid_of(
    title: str,
    rows: Iterable[Shown_contra],
    columns: Sequence[Column[Shown_contra]],
    notes: Sequence[str] = (),
    line_of: Callable[[Shown_contra], Line] = lambda _: Line(),
) -> Grid:
    """Returns a grid with a line for each row. `line_of` gives all of a line but its cells."""

    def cell(value: object) -> Cell:
        return value if isinstance(value, Cell) else Cell("" if value is None else value)

    lines = [
        line_of(row)._replace(cells=[cell(column.cell(row)) for column in columns]) for row in rows
    ]
    return Grid(title, [column.head for column in columns], lines, notes)


def figure_column(head: Head, key: str, form: str) -> Column[Any]:
    """Returns the column of one key's values, in a format."""
    return Column(head, lambda row: rounded(row[key], form))


def plain_grid(
    lines: Sequence[Sequence[str]], flush_right: Collection[int], title: str = ""
) -> Grid:
    """Returns a grid from a header and rows of text."""
    heads = [Head(text, "" if at in flush_right else "text") for at, text in enumerate(lines[0])]
    return Grid(title, heads, [Line([*map(Cell, line)]) for line in lines[1:]])


def without_blank_columns(grid: Grid) -> Grid:
    kept = [at for at in range(len(grid.heads)) if any(row.cells[at].text for row in grid.lines)]
    lines = [line._replace(cells=[line.cells[at] for at in kept]) for line in grid.lines]
    return grid._replace(heads=[grid.heads[at] for at in kept], lines=lines)


def unsortable(grid: Grid) -> Grid:
    return grid._replace(heads=[head._replace(key="") for head in grid.heads])


def with_cut(grid: Grid, above: int) -> Grid:
    """Returns it with a rule under so many lines, if any are below."""
    lines = [
        line._replace(style=paragraph(line.style, "cut")) if 0 < at == above else line
        for at, line in enumerate(grid.lines)
    ]
    return grid._replace(lines=lines)


def paragraph(*sentences: str | None) -> str:
    return " ".join(filter(None, sentences))
