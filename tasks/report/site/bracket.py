"""A season's bracket, as columns of ties with lines between them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil
from operator import attrgetter, itemgetter
from typing import NamedTuple

from rams_core.competition.knockout.meetings import Game
from rams_core.competition.knockout.pairing import Pairing
from rams_core.competition.rounds import is_for_a_place
from rams_core.competition.sides import side_of as side_in
from rams_core.grouping import grouped
from tasks.analysis.competition.bracket import PlayoffPicture, whose_field
from tasks.report.site.games import CardSide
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
        return max((stage.rows for stage in self.rounds), default=0) + ceil(
            len(self.others) / ACROSS
        )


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
    for pool, members in groupby(playoffs.ties, attrgetter("pool")):
        apart = grouped((tie.at is None or is_for_a_place(tie.round), tie) for tie in members)
        others = [(tie.round, _tie(season, playoffs, tie)) for tie in apart.get(True, [])]
        yield Drawn(pool or "", *_laid_out(season, playoffs, apart.get(False, [])), others)


def _laid_out(
    season: SeasonSite, playoffs: PlayoffPicture, ties: Sequence[Pairing]
) -> tuple[list[Round], str]:
    """Returns the ties by round, each beside those that lead to it, and the lines between them."""
    titles, feeders = list(dict.fromkeys(map(round_of, ties))), feeders_of(ties)
    column = [titles.index(round_of(tie)) for tie in ties]
    links = [
        (source, at)
        for at, sources in enumerate(feeders)
        for source in sources
        if source is not None and column[source] < column[at]
    ]
    before = grouped((at, source) for source, at in links)
    crossed = {n for source, at in links for n in range(column[source], column[at])}
    # Rounds that no line joins, as before a reseeding, each use the whole height.
    block = [sum(n not in crossed for n in range(number)) for number in column]
    spans, heights = dict[int, tuple[int, int]](), dict.fromkeys(block, 0)

    def place(at: int) -> None:
        first = heights[block[at]]
        for source in before.get(at, ()):
            place(source)
        heights[block[at]] += at not in before
        spans[at] = first, heights[block[at]] - first

    ends = set(range(len(ties))) - {source for source, _ in links}
    for at in sorted(ends, key=lambda at: (-column[at], at)):
        place(at)

    def middle(at: int) -> str:
        return f"{100 * (spans[at][0] + spans[at][1] / 2) / heights[block[at]]:.2f}"

    in_columns = grouped(
        (column[at], _tie(season, playoffs, ties[at], feeders[at])._replace(row=row, rows=rows))
        for at, (row, rows) in sorted(spans.items(), key=itemgetter(1))
    )
    rounds = [
        Round(title, in_columns[number], heights[block[column.index(number)]])
        for number, title in enumerate(titles)
    ]
    return rounds, "".join(
        f"M{column[source] + 0.5} {middle(source)}H{column[at]}V{middle(at)}h.5"
        for source, at in links
    )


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
    last = tie.results[-1] if tie.results and tie.length <= 2 else None
    mark, game = mark_of(tie), tie.next_game if tie.length != 2 else None
    score = last.shootout_score if last and mark == "p" else None
    notes = (
        f"Match {tie.matchup.number}" if tie.matchup and tie.at in playoffs.referred_to else "",
        season.cover.word("OT") if last and last.went_to_overtime else "",
        paragraph(playoffs.names[tie.winner], MARKS[mark], score) if tie.winner and mark else "",
        day(game.day, False) if game else "",
    )
    return " \u00b7 ".join(filter(None, notes))
