"""A matchup with its teams, and whatever its source has of its games."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from rams_core.competition.format import Matchup
from rams_core.competition.knockout.meetings import Game, Meeting
from rams_core.schedule import Ints


@dataclass(frozen=True)
class Pairing:
    """A real meeting that the format has no room for is one too, with no `at` and no `matchup`."""

    round: str
    teams: tuple[str | None, ...]
    meeting: Meeting | None = None
    at: int | None = None  # among the knockout's matchups
    matchup: Matchup | None = None
    pool: str | None = None
    seeds: tuple[int | None, ...] = (None, None)
    walkover: str | None = None  # the team whose opponent has withdrawn

    @cached_property
    def winner(self) -> str | None:
        if self.is_double and self.meeting:
            wins = [self.teams[0], *(game.winner for game in self.results)]
            return next((team for team in self.teams if wins.count(team) > 1), self.walkover)
        away_goals = bool(self.matchup and self.matchup.away_goals)
        return (self.meeting and self.meeting.winner(self.best_of, away_goals)) or self.walkover

    @property
    def is_real(self) -> bool:
        """Returns whether it stands whatever the tables come to say."""
        return bool(self.meeting or self.walkover)

    @property
    def is_double(self) -> bool:
        return bool(self.matchup and self.matchup.is_double)

    @property
    def best_of(self) -> int:
        """Returns its games by the format, which is 2 for two legs."""
        return self.matchup.best_of if self.matchup else 1

    @property
    def length(self) -> int:
        """Returns the most games that it can take, as it is really played."""
        if self.is_double:
            return 3  # with the first side a game ahead
        return 2 if self.meeting and self.meeting.has_two_legs(self.best_of) else self.best_of

    @property
    def known_teams(self) -> list[str]:
        return [team for team in self.teams if team]

    @property
    def results(self) -> list[Game]:
        return self.meeting.results if self.meeting else []

    @property
    def next_game(self) -> Game | None:
        games = self.meeting.games if self.meeting and not self.winner else ()
        return next((game for game in games if not game.is_played), None)

    @property
    def tallies(self) -> list[float] | None:
        """Returns each side's goals, or its wins in a series, once there is a score to show."""
        if not (self.meeting and any(game.scores or self.length > 2 for game in self.results)):
            return None
        tallies = self.meeting.tallies(self.length)
        return tallies if self.teams == self.meeting.teams else tallies[::-1]

    @property
    def first_site(self) -> int:
        """Returns the site of its first game by the format, or 0 where that goes by records."""
        assert self.matchup
        by_name = [int(team not in self.matchup.hosting.teams) for team in self.teams]
        claims: dict[str, Sequence[int]] = {
            "first_side": (0, 1),
            "seed": [seed or np.iinfo(int).max for seed in self.seeds],
        }
        return int(site_of(self.matchup, *claims.get(self.matchup.hosting.by, by_name)))


def site_of(matchup: Matchup, first: ArrayLike, second: ArrayLike) -> Ints:
    """Returns 1 where the first side hosts the first game, -1 for the second, and 0 for neither.

    Each side has a claim to host, such as its seed, and the lower claim is the better.
    """
    better = np.sign(np.subtract(second, first)).astype(int)
    if matchup.best_of == 2 and matchup.hosting.by in ("seed", "record"):
        return np.asarray(-better)  # it has the second leg
    return np.asarray(better * (np.minimum(first, second) <= matchup.hosting.worst_seed))
