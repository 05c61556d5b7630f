"""A knockout, drawn as a tree for a terminal, and the words that the site's bracket shares."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from itertools import groupby
from operator import attrgetter

from rams_core.competition.format import Winner
from rams_core.competition.knockout.meetings import Game
from rams_core.competition.knockout.pairing import Pairing
from rams_core.competition.rounds import is_for_a_place
from tasks.analysis.competition.bracket import PlayoffPicture
from tasks.analysis.competition.college import TitleGame
from tasks.report.views.blocks import (
    Column,
    Drawing,
    Grid,
    Head,
    Heading,
    View,
    grid_of,
    paragraph,
)
from tasks.report.views.tree import Branch, drawn
from tasks.report.words import chance, plain

MARKS = {"p": "won the shoot-out", "a": "won on away goals", "w": "won with no score"}


def bracket_view(playoffs: PlayoffPicture) -> View:
    prize, names = playoffs.standings.setup.format.prize or "champion", playoffs.names
    won = ", ".join(
        names[team] for team in playoffs.winners if any(team in tie.teams for tie in playoffs.ties)
    )
    marks = {*map(mark_of, playoffs.ties)}
    is_open = any(not all(tie.teams) and playoffs.chances_in(tie) for tie in playoffs.ties)
    has_legs = any(tie.length == 2 and tie.tallies for tie in playoffs.ties)
    named = [
        odds
        for tie in playoffs.ties
        for team, odds in zip(tie.teams, playoffs.chances_in(tie), strict=False)
        if team
    ]
    has_chances = any(odds.wins for odds in named)
    may_change = any(odds.is_there < 1 for odds in named)
    return [
        Heading(playoffs.title),
        *(
            Drawing(text)
            for pool, ties in groupby(playoffs.ties, attrgetter("pool"))
            for text in (plain(pool or ""), drawn(_trees(playoffs, list(ties))))
        ),
        f"{prize[0].upper()}{prize[1:]}: {won}" if won else "",
        "\n".join(
            _shootout(tie.results[-1], names)
            for tie in playoffs.ties
            if tie.results and tie.results[-1].shootout_score
        ),
        *([title_games_grid(playoffs)] if playoffs.title_games else []),
        *(
            f"{title}: {', '.join(names[team] for team in teams)}."
            for title, teams in playoffs.bubble.items()
        ),
        paragraph(
            "The scores of two legs are added up." if has_legs else "",
            *(f"A side marked {mark} {words}." for mark, words in MARKS.items() if mark in marks),
            "A percentage is the chance to win that tie." if has_chances else "",
            "Teams are placed as things stand, and games or a lot may yet move them."
            if may_change
            else "",
            "In brackets is the likeliest team for an open place, with its chance to be there."
            if is_open
            else "",
        ),
    ]


def _shootout(game: Game, names: Mapping[str, str]) -> str:
    winner, loser = sorted((game.home, game.away), key=lambda team: team != game.by_shootout)
    return plain(
        f"{names[winner]} won the shoot-out against {names[loser]}, {game.shootout_score}."
    )


def title_games_grid(
    playoffs: PlayoffPicture,
    team: Callable[[str], object] | None = None,
    form: Callable[[date], str] = date.isoformat,
) -> Grid:
    """`team` gives a cell from an id, and `form` words a day."""
    cell = team or playoffs.names.get
    columns: list[Column[TitleGame]] = [
        Column(Head("Conference", "text soft"), attrgetter("conference")),
        Column(Head("Team", "name"), lambda game: cell(game.team_ids[0])),
        Column(Head("Opponent", "name"), lambda game: cell(game.team_ids[1])),
        Column(
            Head("Game", "text"),
            lambda game: (
                f"W {game.score}"
                if game.score
                else form(game.day)
                if game.day
                else "If it ended now"
            ),
        ),
    ]
    return grid_of("Conference title games", playoffs.title_games, columns)


def feeders_of(ties: Sequence[Pairing]) -> list[list[int | None]]:
    """Returns, per tie and side, the place in `ties` of the one that its team came through."""
    won_by: dict[str | None, int] = {}
    by_number = {tie.at: at for at, tie in enumerate(ties)}
    unused, feeders = set[int](), list[list[int | None]]()
    for at, tie in enumerate(ties):
        feeders.append([])
        for side, team in enumerate(tie.teams):
            entrant = tie.matchup and tie.matchup.sides[side]
            source = by_number.get(entrant.matchup) if isinstance(entrant, Winner) else None
            last_won = won_by.pop(team, None)
            if team and (source is None or ties[source].winner not in (None, team)):
                source = last_won
            feeders[at].append(source if source in unused else None)
            unused -= {source}
        unused.add(at)
        won_by[tie.winner] = at
    return feeders


def _trees(playoffs: PlayoffPicture, ties: Sequence[Pairing]) -> list[Branch]:
    """Returns each tie whose winner goes on to no known one, with all that lead to it."""
    made: dict[int, Branch] = {}
    for at, (tie, sources) in enumerate(zip(ties, feeders_of(ties), strict=True)):
        sides = [
            _side(playoffs, tie, side, None if source is None else made.pop(source))
            for side, source in enumerate(sources)
        ]
        number = f"#{tie.matchup.number}" if tie.matchup and tie.at in playoffs.referred_to else ""
        made[at] = Branch(plain(round_of(tie)), sides, number)
    return [made[at] for at in sorted(made, key=lambda at: is_for_a_place(ties[at].round))]


def round_of(tie: Pairing) -> str:
    return tie.round + {1: "", 2: ", two legs"}.get(tie.best_of, f", best of {tie.best_of}")


def side_of(
    playoffs: PlayoffPicture, tie: Pairing, side: int, is_led_to: bool
) -> tuple[str, str, str]:
    """Returns a side's name, its score, and its chance to win the tie.

    An open side has the draw's name for it, unless a line leads there. Its likeliest team and
    that team's chance to be there follow, in brackets that the chance closes.
    """
    team, chances = tie.teams[side], playoffs.chances_in(tie)
    if team:
        score = f"{tie.tallies[side]:g}" if tie.tallies else ""
        return playoffs.names[team], score, chance(chances[side].wins) if chances else ""
    label = tie.matchup.labels[side] if tie.matchup and not is_led_to else ""
    if not chances:
        return label, "", ""
    likeliest = playoffs.names[chances[side].team_id]
    return f"{label} ({likeliest}".lstrip(), "", f"{chance(chances[side].is_there)})"


def _side(
    playoffs: PlayoffPicture, tie: Pairing, side: int, earlier: Branch | None
) -> tuple[str, str, Branch | None]:
    """Returns a side's seed and name; its score, mark of a win and chance; and its earlier tie."""
    name, score, odds = side_of(playoffs, tie, side, bool(earlier))
    team, seed = tie.teams[side], playoffs.seeds_of(tie)[side]
    name = f"({seed}) {name}" if team and seed else name or "to be decided"
    return (
        plain(name),
        paragraph(score + mark_of(tie) if team == tie.winner else score, odds),
        earlier,
    )


def mark_of(tie: Pairing) -> str:
    if not tie.winner or (tie.tallies and tie.tallies[0] != tie.tallies[1]):
        return ""
    if not (tie.tallies and tie.meeting) or tie.results[-1].by_shootout:
        return "p" if tie.tallies else "w"
    return "a" if tie.length == 2 and tie.meeting.ahead_on_away_goals == tie.winner else "w"
