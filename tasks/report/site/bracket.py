"""A season's bracket, as columns of ties with lines between them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil
from typing import NamedTuple

from rams_core.competition.knockout.meetings import Game
from rams_core.competition.knockout.pairing import Pairing
from rams_core.competition.rounds import is_for_a_place
from rams_core.competition.sides import side_of as side_in
from tasks.analysis.competition.bracket import PlayoffPicture, whose_field
from tasks.report.site.games import CardSide, endings_of
from tasks.report.site.phrases import day, official, place_in_the_draw
from tasks.report.site.season import SeasonSite
from tasks.report.views.blocks import Cell, paragraph
from tasks.report.views.bracket import MARKS, feeders_of, mark_of, round_of, side_of

ACROSS = 4  # of the ties that stand apart, on paper


class Tie(NamedTuple):
    sides: Sequence[CardSide]
    note: str
    legs: Sequence[str]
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

    @property
    def rows(self) -> int:
        """Returns how many ties high it is on paper."""
        return max((one.rows for one in self.rounds), default=0) + ceil(len(self.others) / ACROSS)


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
            label = tie.matchup.labels[side] if tie.matchup else ""
            if label and name.startswith(label) and (place := side_in(label)):
                name = place_in_the_draw(place) + name.removeprefix(label)
            sides.append(CardSide(Cell(f"{name} {odds}".strip() or "To be decided")))
    legs = tie.meeting.games if tie.meeting and tie.length == 2 else ()
    return Tie(sides, _note(season, playoffs, tie), [_leg(playoffs, tie, game) for game in legs])


def _leg(playoffs: PlayoffPicture, tie: Pairing, game: Game) -> str:
    """Returns its day, its host, and any score with the host's first, or else the upper team's."""
    where = "" if game.is_neutral else f" at {playoffs.names[game.home]}"
    teams = tie.known_teams if game.is_neutral else (game.home, game.away)
    score = "-".join(f"{game.score_of(team):g}" for team in teams)
    return f"{day(game.day, False)}{where}{f': {score}' if game.scores else ''}".strip(": ")


def _note(season: SeasonSite, playoffs: PlayoffPicture, tie: Pairing) -> str:
    """Returns its number if another tie names that, how it was decided, or when it goes on."""
    notes, last = [], tie.results[-1] if tie.results and tie.length <= 2 else None
    if tie.matchup and tie.at in playoffs.referred_to:
        notes.append(f"Match {tie.matchup.number}")
    if last and last.went_to_overtime:
        notes.append(endings_of(season.cover.sport)["overtime"])
    if tie.winner and (mark := mark_of(tie)):
        score = last.shootout_score if last and mark == "p" else None
        notes.append(paragraph(playoffs.names[tie.winner], MARKS[mark], score))
    if (game := tie.next_game) and tie.length != 2:
        notes.append(day(game.day, False))
    return " \u00b7 ".join(notes)
