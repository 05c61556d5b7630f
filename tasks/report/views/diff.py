"""What differs between two snapshots."""

from collections.abc import Sized

from rams_core.methods.catalogue import COLUMNS
from tasks.analysis.archive.diff import Difference
from tasks.report.views.blocks import (
    Heading,
    View,
    plain_grid,
)
from tasks.report.words import cell, move, rounded

MOST_LISTED = 20


def diff_view(found: Difference, top: int | None) -> View:
    most = top or MOST_LISTED
    return [Heading(found.title), *_games(found, most), *_moves(found, most)]


def _games(found: Difference, most: int) -> View:
    view: View = [] if found.games else ["The games are the same."]
    for kind in ("corrected", "withdrawn", "added"):
        if games := [game for game in found.games if game.change == kind]:
            lines = [f"Games {kind}: {_count(games, most)}"]
            for game in games[:most]:
                lines.append(f"  {game.game or game.game_before}")
                lines += [f"    was {game.game_before}"] * (kind == "corrected")
            view.append("\n".join(lines))
    return view


def _moves(difference: Difference, most: int) -> View:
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
    return [plain_grid([titles, *lines], range(1, len(titles)), title) if lines else title]


def _count(rows: Sized, most: int) -> str:
    return f"{len(rows):,}" + (f" (--top lists more than these {most})" if len(rows) > most else "")
