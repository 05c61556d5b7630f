"""What a committee or a ranking sees of each team, quickly enough for every simulated season.

Strength is Andy Dolphin's, with the sport's usual constants in place of fitted ones.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import expit, ndtr

from rams_core.competition.knockout.series import Played
from rams_core.competition.setup import Setup
from rams_core.competition.table.tally import Array, Field, Games
from rams_core.errors import GamesError
from rams_core.schedule import Floats, Ints
from rams_core.settings import RatingSettings, SportConstants

MOST_TEAMS = 3000
DIVISIONS_SD = 2  # of a lower division's mean
LOGISTIC = 1.7  # the slope at which the logistic curve is nearest to the normal one
NEWTON_STEPS = 2


class Schedule:
    """The games that every season has, of which the first are played."""

    def __init__(self, field: Field, games: Games, constants: SportConstants) -> None:
        self.field, self.size, self.constants = field, len(field.group), constants
        if self.size > MOST_TEAMS:
            raise GamesError(f"A field cannot be chosen among more than {MOST_TEAMS:,} teams.")
        self.site = (1.0 - games.marks.is_neutral).astype("f")
        self.is_scored = ~games.marks.is_forfeit
        # Per side, as in a tally.
        self.team, self.opponent = np.hstack([(games.home, games.away), (games.away, games.home)])
        self.sites = np.append(self.site, -self.site)
        identity = sparse.eye_array(self.size, dtype="f", format="csr")
        # These sum by team: a value per side, and one per game as its home team sees it.
        self.total = identity[self.team].T.tocsr()
        self.signs = (identity[games.home] - identity[games.away]).T.tocsr()
        self.played = np.asarray(self.total.sum(axis=1), "f")
        # Per team, its games against each other: away, on neutral ground, and at home.
        cells = self.team, self.opponent + self.size * (1 + self.sites.astype(int))
        self.meetings = sparse.csr_array(
            (np.ones_like(self.sites), cells), (self.size, 3 * self.size)
        )

    @cached_property
    def covariance(self) -> Array:
        field, width = self.field, self.constants.prior_width
        kinds = np.unique(np.array(field.divisions, str), return_inverse=True)[1]
        is_alike = (kinds == kinds[:, None]) & ~(field.is_listed | field.is_listed[:, None])
        prior = np.linalg.inv(width**2 * np.eye(self.size) + DIVISIONS_SD**2 * is_alike)
        scored = self.signs[:, self.is_scored]
        return np.linalg.inv(prior + (scored @ scored.T).toarray()).astype("f")

    @cached_property
    def colley_inverse(self) -> Array:
        return np.linalg.inv(2 * np.eye(self.size) + self.signs @ self.signs.T).astype("f")


class Schedules:
    """Makes resumes. Every batch of seasons has the same games, so their inverses are kept."""

    def __init__(self, field: Field, setup: Setup) -> None:
        self._field, self._made = field, dict[int, Schedule]()
        self._constants = RatingSettings(**setup.rating_settings).constants

    def resumes(self, games: Games, extras: Sequence[Played] = ()) -> "Resumes":
        if (count := len(games.home)) not in self._made:
            self._made[count] = Schedule(self._field, games, self._constants)
        return Resumes(self._made[count], games, extras)


class Resumes:
    """Each figure is per season and team. `extras` are games whose teams differ by season."""

    def __init__(self, schedule: Schedule, games: Games, extras: Sequence[Played] = ()) -> None:
        self.schedule, self.games, self.extras = schedule, games, extras
        # Per game and season: 1 for a home win, 0 for a tie and -1 for an away win.
        self._results = np.sign(games.home_score - games.away_score).T.astype("f")

    @cached_property
    def strength(self) -> Floats:
        schedule, games, h = self.schedule, self.games, self.schedule.constants.home_advantage
        margin, total = games.home_score - games.away_score, games.home_score + games.away_score
        result = margin / np.sqrt(np.maximum(total, 1e-3))
        result /= np.sqrt(
            schedule.constants.score_variance
            or max(1e-9, 0.6 * np.mean(result[:1] ** 2) if result.size else 1)
        )
        strengths = (
            schedule.covariance
            @ (schedule.signs @ ((result - h * schedule.site) * schedule.is_scored).T.astype("f"))
        ).T
        for first, second, _, site, lead in self.extras:
            _update_for_game(strengths, schedule.covariance, first, second, lead - h * site)
        return np.asarray(
            strengths - strengths[:, schedule.field.is_listed].mean(axis=1, keepdims=True)
        )

    @cached_property
    def losses(self) -> Floats:
        """Returns each team's losses, of which a tie is half of one."""
        losses = (self.schedule.played - (self.schedule.signs @ self._results).T) / 2
        for first, second, *_, lead in self.extras:
            losses[np.arange(len(losses)), np.where(lead > 0, second, first)] += 1
        return np.asarray(losses)

    def wins_above(self, rank: int) -> Floats:
        """Returns its wins, less those that the team of that rank would expect from its games."""
        schedule, strength, h = self.schedule, self.strength, self.schedule.constants.home_advantage
        edge, seasons = self._strength_at(rank) - strength, np.arange(len(strength))
        expected = (schedule.meetings @ ndtr(-np.hstack([edge - h, edge, edge + h])).T).T
        for first, second, _, site, _ in self.extras:
            expected[seasons, first] += ndtr(-edge[seasons, second] - h * site)
            expected[seasons, second] += ndtr(-edge[seasons, first] + h * site)
        return np.asarray(expected - self.losses)

    @cached_property
    def win_loss(self) -> Floats:
        """Returns the likeliest rating from results alone, with the opponents held at their
        strengths."""
        schedule, strength = self.schedule, self.strength.T
        h, precision = schedule.constants.home_advantage, schedule.constants.prior_width**-2
        level = strength[schedule.opponent] - h * schedule.sites[:, None]
        share = (1 + np.vstack([self._results, -self._results])) / 2
        rating, seasons = strength.copy(), np.arange(strength.shape[1])
        for _ in range(NEWTON_STEPS):
            p = expit(LOGISTIC * (rating[schedule.team] - level))
            slope = LOGISTIC * (schedule.total @ (share - p)) - precision * rating
            bend = LOGISTIC**2 * (schedule.total @ (p * (1 - p))) + precision
            for first, second, _, site, lead in self.extras:
                for team, other, way in ((first, second, 1), (second, first, -1)):
                    p = expit(
                        LOGISTIC
                        * (rating[team, seasons] - strength[other, seasons] + way * h * site)
                    )
                    slope[team, seasons] += LOGISTIC * ((way * lead > 0) - p)
            rating += slope / bend
        return np.asarray(rating.T)

    @cached_property
    def colley(self) -> Floats:
        schedule = self.schedule
        ratings = 0.5 + (schedule.colley_inverse @ (schedule.signs @ self._results)).T / 2
        for first, second, *_, lead in self.extras:
            _update_for_game(ratings, schedule.colley_inverse, first, second, np.sign(lead) / 2)
        return np.asarray(ratings)

    def good_wins(self, rank: int) -> Floats:
        """Returns its wins, each counted by how surely the loser is better than that rank."""
        schedule, is_won = self.schedule, np.vstack([self._results > 0, self._results < 0])
        worth = ndtr(2 * (self.strength - self._strength_at(rank)))
        wins = (schedule.total @ (worth.T[schedule.opponent] * is_won)).T
        for first, second, *_, lead in self.extras:
            winner, loser = np.where(lead > 0, (first, second), (second, first))
            wins[np.arange(len(wins)), winner] += worth[np.arange(len(wins)), loser]
        return np.asarray(wins)

    def _strength_at(self, rank: int) -> Floats:
        listed = np.sort(self.strength[:, self.schedule.field.is_listed], axis=1)
        return np.asarray(listed[:, [-min(rank, listed.shape[1])]])


def _update_for_game(
    ratings: Floats, inverse: Array, first: Ints, second: Ints, result: Floats
) -> None:
    """Moves two teams' least-squares ratings by one more game, and leaves the others."""
    seasons, variance = np.arange(len(ratings)), inverse.diagonal()
    surprise = result - ratings[seasons, first] + ratings[seasons, second]
    surprise /= 1 + variance[first] + variance[second]
    ratings[seasons, first] += variance[first] * surprise
    ratings[seasons, second] -= variance[second] * surprise
