"""Views as Markdown, for a forum or for Prefect's UI."""

import re

from tasks.report.views.blocks import Block, Grid, Heading, View
from tasks.report.words import plain

# Some marks are markup only where they may begin an entity, a link, an emoji or a mention.
MARKUP = re.compile(r"[<>\\`*_\[\]|~$^]|&(?=#?\w+;)|[:@](?=\S)|#(?=\S)|^#")


def as_markdown(view: View) -> str:
    return "\n\n".join(filter(None, map(_drawn, view)))


def _drawn(block: Block) -> str:
    if isinstance(block, Heading):
        return f"**{as_text(block)}**" if block else ""
    if not isinstance(block, Grid):
        return as_text(block)
    rows = [
        [as_text(head.title) for head in block.heads],
        [":--" if head.is_text else "--:" for head in block.heads],
        *([as_text(str(cell.text)) for cell in line.cells] for line in block.lines),
    ]
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    parts = _drawn(Heading(block.title)), table, *map(as_text, block.notes)
    return "\n\n".join(filter(None, parts))


def as_text(text: str) -> str:
    """Returns text that Markdown leaves as it is.

    Entities are the one escape that every forum's Markdown reads.
    """
    return MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", plain(text))
