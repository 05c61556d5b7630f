"""A season's bracket, as columns of ties with lines between them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rams_core.competition.knockout.pairing import Pairing
from rams_core.competition.rounds import is_for_a_place
from tasks.analysis.competition.bracket import PlayoffPicture, whose_field
from tasks.report.site.games import CardSide
from tasks.report.site.phrases import day, official
from tasks.report.site.season import SeasonSite
from tasks.report.views.blocks import Cell
from tasks.report.views.bracket import MARKS, feeders_of, mark_of, round_of, side_of


class Tie(NamedTuple):
    sides: Sequence[CardSide]
    note: str
    row: int = 0
    rows: int = 1  # that it stands in the middle of


class Round(NamedTuple):
    title: str
    ties: Sequence[Tie]
    rows: int


class Drawn(NamedTuple):
    title: str
    rounds: Sequence[Round]
    lines: str  # an SVG path, in columns across and in percent down
    others: Sequence[tuple[str, Tie]]  # such as the game for third place


def caption(season: SeasonSite, playoffs: PlayoffPicture) -> str:
    if playoffs.standings.official:
        return official(playoffs.standings)
    if any(tie.results for tie in playoffs.ties):
        return "The playoffs, with their results."
    if not season.may_go_on:
        return "The playoffs that the seeds gave. Their results are not in this archive."
    if whose := whose_field(playoffs.standings.setup):
        return f"{whose}."
    is_fixed = playoffs.standings.setup.has_own_entrants or any(t.meeting for t in playoffs.ties)
    return "The draw." if is_fixed else "The playoffs, as the table stands."


def pools(season: SeasonSite, playoffs: PlayoffPicture) -> Iterator[Drawn]:
    for pool, own in groupby(playoffs.ties, lambda tie: tie.pool):
        ties, others = list[Pairing](), list[Pairing]()
        for one in own:
            (others if one.at is None or is_for_a_place(one.round) else ties).append(one)
        apart = [(one.round, _tie(season, playoffs, one)) for one in others]
        yield Drawn(pool or "", *_laid_out(season, playoffs, ties), apart)


def _laid_out(
    season: SeasonSite, playoffs: PlayoffPicture, ties: Sequence[Pairing]
) -> tuple[list[Round], str]:
    titles, feeders = list(dict.fromkeys(map(round_of, ties))), feeders_of(ties)
    column = [titles.index(round_of(tie)) for tie in ties]
    before = [
        [one for one in own if one is not None and column[one] < column[at]]
        for at, own in enumerate(feeders)
    ]
    crossed = {
        n for at, own in enumerate(before) for one in own for n in range(column[one], column[at])
    }
    # Rounds that no line joins, as before a reseeding, each use the whole height.
    block = [sum(n not in crossed for n in range(at)) for at in range(len(titles))]
    spans, heights = dict[int, tuple[int, int]](), dict.fromkeys(block, 0)

    def place(at: int) -> None:
        first = heights[own := block[column[at]]]
        for one in before[at]:
            place(one)
        heights[own] += not before[at]
        spans[at] = first, heights[own] - first

    fed = {one for own in before for one in own}
    for at in sorted(set(range(len(ties))) - fed, key=lambda at: (-column[at], at)):
        place(at)

    def middle(at: int) -> str:
        return f"{100 * (spans[at][0] + spans[at][1] / 2) / heights[block[column[at]]]:.2f}"

    lines = (
        f"M{column[one] + 0.5} {middle(one)}H{column[at]}V{middle(at)}h.5"
        for at, own in enumerate(before)
        for one in own
    )
    rounds = []
    for number, title in enumerate(titles):
        each = sorted((*spans[at], at) for at in spans if column[at] == number)
        made = [
            _tie(season, playoffs, ties[at], feeders[at])._replace(row=a, rows=b)
            for a, b, at in each
        ]
        rounds.append(Round(title, made, heights[block[number]]))
    return rounds, "".join(lines)


def _tie(
    season: SeasonSite,
    playoffs: PlayoffPicture,
    tie: Pairing,
    feeders: Sequence[int | None] = (None, None),
) -> Tie:
    sides = []
    for side, (team, seed) in enumerate(zip(tie.teams, playoffs.seeds_of(tie), strict=True)):
        name, score, odds = side_of(playoffs, tie, side, feeders[side] is not None)
        if team:
            figure = " \u00b7 ".join(filter(None, (score, odds)))
            sides.append(CardSide(season.link(team, name), figure, team == tie.winner, seed=seed))
        else:
            sides.append(CardSide(Cell(f"{name} {odds}".strip() or "To be decided")))
    return Tie(sides, _note(season, playoffs, tie))


def _note(season: SeasonSite, playoffs: PlayoffPicture, tie: Pairing) -> str:
    """Returns each leg's score, how a level tie was decided, or when it goes on."""
    notes, (first, _) = [], tie.teams
    if tie.length == 2 and (legs := [game for game in tie.results if game.scores]):
        scores = (game.scores[:: 1 if game.home == first else -1] for game in legs if game.scores)
        notes.append(" and ".join("{:g}-{:g}".format(*leg) for leg in scores))
    if tie.winner and (mark := mark_of(tie)):
        notes.append(f"{playoffs.names[tie.winner]} {MARKS[mark]}")
    if (game := tie.next_game) and season.standings and (state := season.standings.state):
        notes.append(day(state.games["game_date"][game.row], False))
    return " \u00b7 ".join(notes)
