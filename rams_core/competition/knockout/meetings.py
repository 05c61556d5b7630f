"""A knockout's games as its source has them, gathered by the matchup that they make up."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

import pandas as pd

from rams_core.competition import rounds
from rams_core.games import is_played_by
from rams_core.grouping import grouped


class Game(NamedTuple):
    row: int  # its label among the season's games
    home: str
    away: str
    is_neutral: bool
    round: str | None
    status: str
    is_marked: bool  # its source, and not only the format, says that it is a playoff game
    is_played: bool
    scores: tuple[float, float] | None  # None until then, and for a result with no score
    winner: str | None
    by_shootout: str | None  # who won one
    shootout_score: str | None = None
    went_to_overtime: bool = False
    day: date | None = None

    def score_of(self, team: str) -> float:
        return self.scores[team != self.home] if self.scores else 0


@dataclass(eq=False)
class Meeting:
    """Two teams' games against each other, with no other opponent in between."""

    teams: tuple[str, str]
    games: list[Game] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)  # of those, and of any that they replaced
    played_on: str | None = None  # the one that went on, where only one did

    @property
    def round(self) -> str | None:
        return self.games[0].round

    @property
    def results(self) -> list[Game]:
        return [game for game in self.games if game.is_played]

    @property
    def may_be_replayed(self) -> bool:
        """Returns whether its first game was a tie, so that a second need not be a second leg."""
        is_tied = bool(self.results) and self.results[0].winner is None
        return is_tied and not rounds.is_a_first_leg(self.round)

    @property
    def leader(self) -> str | None:
        """Returns its winner where no rules give its length. In a series that is whoever has most
        wins, or the first team if neither has more."""
        if self.overruns(1) and not self.played_on:
            return self.ahead_by(self.wins) or self.teams[0]
        return self.winner(1)

    @property
    def wins(self) -> list[float]:
        return [sum(game.winner == team for game in self.results) for team in self.teams]

    def ahead_by(self, figures: Sequence[float]) -> str | None:
        """Returns the team that has the greater of two figures, unless they are level."""
        return None if figures[0] == figures[1] else self.teams[figures[1] > figures[0]]

    def has_two_legs(self, best_of: int) -> bool:
        """Returns whether the matchup has two legs: by the rules, or because they give it one game
        and it has one at each home or names a first leg."""
        if best_of > 1 or len(self.games) > 2 or rounds.is_of_a_series(self.round):
            return best_of == 2
        return rounds.is_a_first_leg(self.round) or len({game.home for game in self.games}) == 2

    def overruns(self, best_of: int) -> bool:
        """Returns whether the matchup goes on after the rules would have ended it, so that its
        length is unknown."""
        if self.has_two_legs(best_of):
            return False
        games = self.results if best_of > 1 else self.games
        wins = Counter(game.winner for game in games[:-1])
        is_named_so = best_of == 1 and rounds.is_of_a_series(self.round)
        return is_named_so or any(2 * wins[team] > best_of for team in self.teams)

    def tallies(self, best_of: int) -> list[float]:
        """Returns each team's wins in a series, or else its goals."""
        if best_of > 2 or self.overruns(best_of):
            return self.wins
        games = self.results if self.has_two_legs(best_of) else self.results[-1:]
        return [round(sum(game.score_of(team) for game in games), 6) for team in self.teams]

    @property
    def ahead_on_away_goals(self) -> str | None:
        hosted = [game for game in self.results if not game.is_neutral]
        return self.ahead_by(
            [sum(g.score_of(t) for g in hosted if g.away == t) for t in self.teams]
        )

    def winner(self, best_of: int, away_goals: bool = False) -> str | None:
        if self.overruns(best_of) or (self.has_two_legs(best_of) and len(self.results) < 2):
            return self.played_on
        if not self.has_two_legs(best_of):
            return self.ahead_by(self.wins) if 2 * max(self.wins) > best_of else self.played_on
        first, *_, last = self.results
        by_aggregate = self.ahead_by(self.tallies(2)) if first.scores and last.scores else None
        by_away_goals = self.ahead_on_away_goals if away_goals else None
        by_last_leg = last.winner if first.winner in (None, last.winner) else None
        return by_aggregate or last.by_shootout or by_away_goals or by_last_leg or self.played_on


def meetings_of(knockout: pd.DataFrame, day: date | None, is_today: bool) -> list[Meeting]:
    """Returns the matchups of a stage's games, as known on a day.

    Before the newest day, a matchup with no result yet may have been listed later, and is left
    out, unless its round has begun.
    """
    meetings, latest_of_team = list[Meeting](), dict[str, Meeting]()
    latest_of_pair: dict[frozenset[str], Meeting] = {}
    for game in _games_in_order(knockout, day):
        meeting = latest_of_pair.get(pair := frozenset((game.home, game.away)))
        meeting = meeting if meeting and is_one_round(meeting.round, game.round) else None
        is_going_on = meeting and all(latest_of_team[team] is meeting for team in pair)
        if meeting and not is_going_on and not game.is_played and len(meeting.results) > 1:
            continue  # a game that their series did not need
        if not (meeting and is_going_on):
            meetings.append(meeting := Meeting((game.home, game.away)))
            latest_of_team[game.home] = latest_of_team[game.away] = latest_of_pair[pair] = meeting
        # A game that was put off, passed over or ordered to be replayed gives way to the next.
        meeting.games = [
            earlier
            for earlier in ([] if rounds.is_a_replay(game.round) else meeting.games)
            if earlier.is_played or (earlier.status != "postponed" and not game.is_played)
        ]
        meeting.games.append(game)
        meeting.rows.append(game.row)
    if not is_today:
        titles = {meeting: rounds.round_title(meeting.round) for meeting in meetings}
        played_in = Counter(
            (title, team) for meeting, title in titles.items() for team in meeting.teams
        )
        vague = {None, *(title for (title, _), times in played_in.items() if times > 1)}
        begun = {title for meeting, title in titles.items() if meeting.results} - vague
        meetings = [meeting for meeting in meetings if meeting.results or titles[meeting] in begun]
        for meeting in meetings:
            del meeting.games[len(meeting.results) + 1 :]
    _note_who_played_on(meetings)
    return meetings


def is_one_round(name: str | None, other: str | None) -> bool:
    """Returns whether two names may be of the same round."""
    if rounds.is_for_a_place(name) != rounds.is_for_a_place(other) and name and other:
        return False
    return len({rounds.matchups_to_go(name), rounds.matchups_to_go(other)} - {None}) < 2


def _games_in_order(knockout: pd.DataFrame, day: date | None) -> list[Game]:
    """Returns the games in order of play.

    A day goes by its start times if all its games have one, then by their numbers, and then by
    their rounds. A game with no number follows those that have one.
    """
    times = knockout.reindex(columns=["start_time"])["start_time"]
    is_timed = times.notna().groupby(knockout["game_date"], dropna=False).transform("all")
    known = knockout.assign(
        label=knockout.index,
        is_played=is_played_by(knockout, day),
        start_time=times.astype(object).where(is_timed, ""),
    )
    cells, names = known.to_numpy(object), list(known)
    cells[pd.isna(cells)] = None
    rows = [dict(zip(names, row, strict=True)) for row in cells]
    return [*map(_game_of, sorted(rows, key=_turn_of))]


def _turn_of(row: Mapping[Hashable, Any]) -> tuple[str, str, float, float]:
    number, name = re.search(r"\d+", row.get("match_number") or ""), row["round"]
    to_go = 1 if rounds.is_for_a_place(name) else rounds.matchups_to_go(name) or inf
    return str(row["game_date"]), row["start_time"], int(number[0]) if number else inf, -to_go


def _game_of(row: Mapping[Hashable, Any]) -> Game:
    home, away, scores, winner = row["home_team_id"], row["away_team_id"], None, None
    by_shootout = {"home": home, "away": away}.get(row["is_played"] and row["shootout_winner"])
    if row["is_played"]:
        scored, allowed = scores = row["home_score"], row["away_score"]
        winner = by_shootout if scored == allowed else home if scored > allowed else away
    return Game(
        row["label"],
        home,
        away,
        is_neutral=bool(row["is_neutral"]),
        round=row["round"],
        status=row["status"],
        is_marked=bool(row["is_postseason"]),
        is_played=row["is_played"],
        scores=scores if row["status"] == "final" and not row["is_unscored"] else None,
        winner=winner,
        by_shootout=by_shootout,
        shootout_score=row.get("shootout_score") if by_shootout else None,
        went_to_overtime=row["is_played"] and row["decided_in"] == "overtime",
        day=row["game_date"] and row["game_date"].date(),
    )


def _note_who_played_on(meetings: Sequence[Meeting]) -> None:
    """Sets `played_on` of each begun matchup from which just one team went on to a matchup that is
    not for beaten teams."""
    each_teams = grouped((team, meeting) for meeting in meetings for team in meeting.teams)
    following = {
        (meeting, team): later
        for team in each_teams
        for meeting, later in pairwise(each_teams[team])
    }
    for_the_beaten = {
        later
        for (meeting, team), later in following.items()
        if rounds.is_for_a_place(later.round)
        or (meeting.results and meeting.winner(1) not in (None, team))
    }
    for meeting in meetings:
        nexts = {
            team: following[meeting, team] for team in meeting.teams if (meeting, team) in following
        }
        onward = [team for team, later in nexts.items() if later not in for_the_beaten]
        if len(nexts) == 1 and all(rounds.is_for_a_place(later.round) for later in nexts.values()):
            onward = [team for team in meeting.teams if team not in nexts]
        if meeting.results and len(onward) == 1:
            meeting.played_on = onward[0]
