"""Headings, tables and notes, for a terminal or as Markdown."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from rams_cli.tables import print_aligned
from rams_cli.terminal import wrapped
from tasks.report import markdown


@dataclass(frozen=True)
class Page:
    is_markdown: bool

    def heading(self, text: str) -> None:
        if text:
            print(f"**{markdown.as_text(text)}**\n" if self.is_markdown else f"{wrapped(text)}\n")

    def table(self, lines: Sequence[Sequence[str]], flush_right: Collection[int]) -> None:
        if self.is_markdown:
            print(markdown.table(lines, flush_right), end="")
        else:
            print_aligned(lines, flush_right)
            print()

    def note(self, *sentences: str) -> None:
        if text := " ".join(filter(None, sentences)):
            print(markdown.as_text(text) if self.is_markdown else wrapped(text))
