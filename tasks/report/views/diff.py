"""What differs between two snapshots."""

from collections.abc import Iterator, Sequence, Sized

from rams_core.grouping import grouped
from rams_core.methods.catalogue import COLUMNS
from tasks.analysis.archive.diff import Difference, GameChange
from tasks.report.views.blocks import (
    Block,
    Heading,
    View,
    plain_grid,
)
from tasks.report.words import cell, move, rounded

MOST_LISTED = 20


def diff_view(difference: Difference, top: int | None) -> View:
    most, by_kind = top or MOST_LISTED, grouped((game.change, game) for game in difference.games)
    return [
        Heading(difference.title),
        "" if by_kind else "The games are the same.",
        *(
            "\n".join(_games(kind, by_kind[kind], most))
            for kind in ("corrected", "withdrawn", "added")
            if kind in by_kind
        ),
        _moves(difference, most),
    ]


def _games(kind: str, games: Sequence[GameChange], most: int) -> Iterator[str]:
    yield f"Games {kind}: {_count(games, most)}"
    for game in games[:most]:
        yield f"  {game.game or game.game_before}"
        if kind == "corrected":
            yield f"    was {game.game_before}"


def _moves(difference: Difference, most: int) -> Block:
    ordering, moves = difference.ordering, difference.moves
    title = f"Teams whose rank or rating moved: {_count(moves, most)}"
    names = [
        name for name in dict.fromkeys([ordering.ratings[0], ordering.rating]) if name in COLUMNS
    ]
    titles = ["Team", "Rank was", "Now", "Move"]
    titles += [words for name in names for words in (f"{COLUMNS[name].title} was", "Now")]
    lines = [
        [team.team, rounded(team.rank_before, ""), rounded(team.rank, ""), move(team.rank_change)]
        + [cell(name, value) for name in names for value in team.ratings[name]]
        for team in moves[:most]
    ]
    return plain_grid([titles, *lines], range(1, len(titles)), title) if lines else title


def _count(rows: Sized, most: int) -> str:
    return f"{len(rows):,}" + (f" (--top lists more than these {most})" if len(rows) > most else "")
