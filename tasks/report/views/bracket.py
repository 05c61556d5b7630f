"""A knockout: drawn as a tree for a terminal, and as a list of ties anywhere else."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from rams_core.competition.format import Winner
from rams_core.competition.knockout.pairing import Pairing
from rams_core.competition.rounds import is_for_a_place
from tasks.analysis.competition.bracket import PlayoffPicture, result_of
from tasks.report.views.blocks import Drawing, Heading, View, paragraph, plain_grid
from tasks.report.views.tree import Branch, drawn
from tasks.report.words import chance, plain

MARKS = {"p": "won the shoot-out", "a": "won on away goals", "w": "won with no score"}


def bracket_view(playoffs: PlayoffPicture) -> View:
    lines, grids = list[str](), []
    for pool, own in groupby(playoffs.ties, attrgetter("pool")):
        ties = list(own)
        rows = [
            ["Round", "Team", "Opponent", "Result", "Winner"],
            *(_row(playoffs, tie) for tie in ties),
        ]
        grids.append(plain_grid(rows, [], pool or ""))
        lines += [plain(pool), ""] if pool else []
        lines += [*drawn(list(_trees(playoffs, ties))), ""]
    prize, names = playoffs.standings.setup.format.prize or "champion", playoffs.names
    won = ", ".join(
        names[team] for team in playoffs.winners if any(team in one.teams for one in playoffs.ties)
    )
    marks = {mark for tie in playoffs.ties for mark in [mark_of(tie)] if mark}
    is_open = any(not all(tie.teams) and playoffs.chances_in(tie) for tie in playoffs.ties)
    key = paragraph(
        "The scores of two legs are added up."
        * any(tie.length == 2 and tie.tallies for tie in playoffs.ties),
        *(f"A side marked {mark} {words}." for mark, words in MARKS.items() if mark in marks),
        "A percentage is the chance to win that tie."
        * any(row["p_win"] or row["other_p_win"] for row in playoffs.rows),
        "In brackets is the likeliest team for an open place, with its chance to be there."
        * is_open,
    )
    return [
        Heading(playoffs.title),
        Drawing(lines[:-1], grids),
        f"{prize[0].upper()}{prize[1:]}: {won}" * bool(won),
        *(
            f"{title}: {', '.join(map(names.__getitem__, own))}."
            for title, own in playoffs.bubble.items()
        ),
        key,
    ]


def feeders_of(ties: Sequence[Pairing]) -> list[list[int | None]]:
    """Returns, per tie and side, the place in `ties` of the one that its team came through."""
    won_by: dict[str | None, int] = {}
    by_number, unused, found = {tie.at: at for at, tie in enumerate(ties)}, set[int](), []
    for at, tie in enumerate(ties):
        sides = []
        for side, team in enumerate(tie.teams):
            entrant = tie.matchup and tie.matchup.sides[side]
            source = by_number.get(entrant.matchup) if isinstance(entrant, Winner) else None
            if team and (source is None or ties[source].winner not in (None, team)):
                source = won_by.get(team)
            sides.append(source if source in unused else None)
            unused -= {source}
        found.append(sides)
        unused.add(at)
        for team in tie.teams:
            won_by.pop(team, None)
        won_by[tie.winner] = at
    return found


def _trees(playoffs: PlayoffPicture, ties: Sequence[Pairing]) -> Iterator[Branch]:
    """Yields each tie whose winner goes on to no known one, with all that lead to it."""
    made: dict[int, Branch] = {}
    for at, (tie, sources) in enumerate(zip(ties, feeders_of(ties), strict=True)):
        earlier = [None if source is None else made.pop(source) for source in sources]
        sides = [(*_side(playoffs, tie, n, bool(one)), one) for n, one in enumerate(earlier)]
        number = f"#{tie.matchup.number}" if tie.matchup and tie.at in playoffs.referred_to else ""
        made[at] = Branch(plain(round_of(tie)), sides, number)
    yield from (made[at] for at in sorted(made, key=lambda at: is_for_a_place(ties[at].round)))


def round_of(tie: Pairing) -> str:
    return tie.round + {1: "", 2: ", two legs"}.get(tie.best_of, f", best of {tie.best_of}")


def label_of(tie: Pairing, side: int) -> str:
    """Returns what the draw calls a side whose team is not yet known."""
    return tie.matchup.labels[side] if tie.matchup and not tie.teams[side] else ""


def _side(
    playoffs: PlayoffPicture, tie: Pairing, side: int, is_led_to: bool = False
) -> tuple[str, str]:
    """Returns its name, and what stands after that."""
    team, seed = tie.teams[side], playoffs.seeds_of(tie)[side]
    chances = playoffs.chances_in(tie)
    if not team:
        label = "" if is_led_to else label_of(tie, side)
        if not chances:
            return plain(label) or "to be decided", ""
        likeliest = playoffs.names[chances[side].team_id]
        return plain(f"{label} ({likeliest}".lstrip()), f"{chance(chances[side].is_there)})"
    score = f"{tie.tallies[side]:g}" if tie.tallies else ""
    after = (
        score + mark_of(tie) * (team == tie.winner),
        chance(chances[side].wins) if chances else "",
    )
    return plain(f"({seed}) " * bool(seed) + playoffs.names[team]), " ".join(filter(None, after))


def mark_of(tie: Pairing) -> str:
    if not tie.winner or (tie.tallies and tie.tallies[0] != tie.tallies[1]):
        return ""
    if not (tie.tallies and tie.meeting) or tie.results[-1].by_shootout:
        return "p" if tie.tallies else "w"
    return "a" if tie.length == 2 and tie.meeting.ahead_on_away_goals == tie.winner else "w"


def _row(playoffs: PlayoffPicture, tie: Pairing) -> list[str]:
    sides = [_side(playoffs, tie, side) for side in (0, 1)]
    names = [
        name if tie.winner else f"{name} {after.split()[-1] if '%' in after else ''}".strip()
        for name, after in sides
    ]
    length = {1: "", 2: "two legs"}.get(tie.best_of, f"best of {tie.best_of}")
    how = {"p": " (shoot-out)", "a": " (away goals)"}.get(mark_of(tie), "")
    return [
        tie.round,
        *names,
        (result_of(tie) or length) + how,
        playoffs.names.get(tie.winner or "", ""),
    ]
