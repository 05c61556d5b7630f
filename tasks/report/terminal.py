"""Views as plain text for a terminal."""

import textwrap

from tasks.report.views.blocks import Block, Drawing, Grid, Head, View
from tasks.report.words import plain

WIDTH = 80
GAP = "  "  # between columns


def as_terminal(view: View) -> str:
    return "\n\n".join(filter(None, map(_drawn, view)))


def wrapped(text: str) -> str:
    """Returns text folded to the width, with addresses and paths left whole."""
    return "\n".join(
        textwrap.fill(plain(line), WIDTH, break_long_words=False, break_on_hyphens=False)
        for line in text.split("\n")
    )


def _drawn(block: Block) -> str:
    if not isinstance(block, Grid):
        return block if isinstance(block, Drawing) else wrapped(block)
    parts = wrapped(block.title), _aligned(block), wrapped("\n".join(map(plain, block.notes)))
    return "\n\n".join(filter(None, parts))


def _aligned(grid: Grid) -> str:
    """Returns a grid as text. Only a group's name is cut short or dropped, to fit the width."""
    from rich.cells import cell_len, set_cell_size  # slow to import, and CSV needs none of it

    def fitted(text: str, head: Head, width: int) -> str:
        if (spare := width - cell_len(text)) < 0:
            return set_cell_size(text, width - 1) + "."
        return text + " " * spare if head.is_text else " " * spare + text

    texts = [
        [plain(head.title), *(plain(str(line.cells[at].text)) for line in grid.lines)]
        for at, head in enumerate(grid.heads)
    ]
    widths, columns = [max(1, *map(cell_len, column)) for column in texts], []
    for head, (title, *cells), width in zip(grid.heads, texts, widths, strict=True):
        room = WIDTH - (sum(widths) - width) - len(GAP) * (len(widths) - 1)
        if head.key != "group" or room >= len(head.title):
            width = min(width, room) if head.key == "group" else width
            columns.append([fitted(text, head, width) for text in (title, "-" * width, *cells)])
    return "\n".join(GAP.join(line).rstrip(" ") for line in zip(*columns, strict=True))
