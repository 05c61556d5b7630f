"""Ties that lead to one another, drawn with lines. A tree too wide for the page is cut in parts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, zip_longest

from rich.cells import cell_len, set_cell_size

WIDTH, MOST_ROUNDS, SHORTEST_NAME = 80, 3, 16
JOINT = 5  # the width of the lines between two rounds


@dataclass(frozen=True)
class Branch:
    round: str
    sides: Sequence[tuple[str, str, "Branch | None"]]  # a name, a score, and the tie that it won
    number: str = ""  # where another tie names it, and no line leads there

    @cached_property
    def levels(self) -> list[list["Branch"]]:
        """Returns itself, then the ties of the round before it, and so on."""
        earlier = (before.levels for *_, before in self.sides if before)
        return [[self], *([*chain(*ties)] for ties in zip_longest(*earlier, fillvalue=[]))]


def drawn(trees: Sequence[Branch]) -> str:
    widths = sorted(_widths(tie for tree in trees for tie in chain(*tree.levels)))
    usual = max(SHORTEST_NAME, widths[len(widths) * 3 // 4])
    rounds = MOST_ROUNDS if MOST_ROUNDS * (usual + JOINT) <= WIDTH + 2 else MOST_ROUNDS - 1
    parts = []
    for tree in trees:
        first = (len(tree.levels) - 1) % rounds + 1  # the last rounds, which the others leave over
        parts += [
            (tie, min(len(tie.levels), rounds if cut else first))
            for cut in [*reversed(range(first, len(tree.levels), rounds)), 0]
            for tie in tree.levels[cut]
        ]
    return "\n\n".join(
        _block([tree for tree, _ in alike], titles)
        for titles, alike in groupby(parts, lambda part: _titles(*part))
    )


def _widths(ties: Iterable[Branch]) -> list[int]:
    return [cell_len(f"{name} {after}") for tie in ties for name, after, _ in tie.sides]


def _titles(tree: Branch, rounds: int) -> list[str]:
    return [" / ".join(dict.fromkeys(t.round for t in ties)) for ties in tree.levels[:rounds]][::-1]


def _block(trees: Sequence[Branch], titles: Sequence[str]) -> str:
    """Returns trees of the same rounds, one under another."""
    rounds = len(titles)
    widths = [
        max(cell_len(title), *_widths(tie for tree in trees for tie in tree.levels[level]))
        for title, level in zip(titles, reversed(range(rounds)), strict=True)
    ]
    while sum(widths) + rounds * JOINT > WIDTH + 3 and max(widths) > SHORTEST_NAME:
        widths[widths.index(max(widths))] -= 1

    def rows(tree: Branch, column: int) -> tuple[list[str], int]:
        """Returns its lines as far as its own joint, and which of them leads on."""
        left, halves = sum(widths[:column]) + column * JOINT, []
        for name, after, before in tree.sides:
            earlier, at = rows(before, column - 1) if before and column else ([""], 0)
            half = [set_cell_size(line, left + widths[column]) for line in earlier]
            half[at] = set_cell_size(earlier[at], left) + _fitted(name, after, widths[column])
            halves.append((half, at))
        (upper, top), (lower, bottom) = halves
        lines, bottom = [*upper, " " * (left + widths[column]), *lower], bottom + len(upper) + 1
        middle, is_last = (top + bottom) // 2, column == rounds - 1
        joints = dict.fromkeys(range(top, bottom), " \u2502") | {top: " \u2510", bottom: " \u2518"}
        joints[middle] = " \u2502" if is_last else " \u251c\u2500\u2500 "
        if tree.number and middle == len(upper):
            lines[middle] = tree.number.rjust(left + widths[column])
        return [line + joints.get(n, "") for n, line in enumerate(lines)], middle

    heads = [_fitted(title, "", width) for title, width in zip(titles, widths, strict=True)]
    lines = [(" " * JOINT).join(texts) for texts in (heads, ["-" * width for width in widths])]
    for tree in trees:
        lines += [*rows(tree, rounds - 1)[0], ""]
    return "\n".join(line.rstrip() for line in lines[:-1])


def _fitted(name: str, after: str, width: int) -> str:
    room = width - cell_len(after) - bool(after)
    name = name if cell_len(name) <= room else set_cell_size(name, room - 1).rstrip() + "."
    if after.endswith(")"):  # it closes the name's own bracket
        return set_cell_size(f"{name} {after}", width)
    return set_cell_size(name, width - cell_len(after)) + after
