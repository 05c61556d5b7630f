"""What a committee or a ranking sees of each team, quickly enough for every simulated season.

Strength is Andy Dolphin's, with the sport's usual constants in place of fitted ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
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
        self.home, self.away = games.home, games.away
        self.site = (1.0 - games.marks.is_neutral).astype("f")
        self.is_scored = ~games.marks.is_forfeit
        ones, rows = np.ones(len(self.home), "f"), np.arange(len(self.home))
        self.at_home, self.at_away = (
            sparse.csr_array((ones, (side, rows)), (self.size, len(rows)))
            for side in (self.home, self.away)
        )
        self.signs = self.at_home - self.at_away
        self.played = np.asarray((self.at_home + self.at_away).sum(axis=1), "f")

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

    @cached_property
    def meetings(self) -> sparse.csr_array:
        """Returns, per team, its games against each other: away, on neutral ground, and at home."""
        site, size = self.site.astype(int), self.size
        cells = (
            np.append(self.home, self.away),
            np.append(self.away + size * (1 + site), self.home + size * (1 - site)),
        )
        return sparse.csr_array((np.ones(len(cells[0]), "f"), cells), (size, 3 * size))


class Schedules:
    """Makes resumes. Every batch of seasons has the same games, so their inverses are kept."""

    def __init__(self, field: Field, setup: Setup) -> None:
        self._field, self._made = field, dict[int, Schedule]()
        self._constants = RatingSettings(**setup.rating_settings).constants

    def resumes(self, games: Games, extras: Sequence[Played] = ()) -> "Resumes":
        if (count := len(games.home)) not in self._made:
            self._made[count] = Schedule(self._field, games, self._constants)
        return Resumes(self._made[count], games, extras)


@dataclass(eq=False)
class Resumes:
    """Each figure is per season and team."""

    schedule: Schedule
    games: Games
    extras: Sequence[Played] = ()  # games whose teams differ from season to season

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
        schedule = self.schedule
        losses = (
            schedule.played
            - (schedule.signs @ np.sign(self.games.home_score - self.games.away_score).T).T
        ) / 2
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
        h = schedule.constants.home_advantage
        share = (np.sign(self.games.home_score - self.games.away_score).T.astype("f") + 1) / 2
        edge, precision = h * schedule.site[:, None], schedule.constants.prior_width**-2
        sides = (
            (schedule.at_home, schedule.home, strength[schedule.away] - edge, share),
            (schedule.at_away, schedule.away, strength[schedule.home] + edge, 1 - share),
        )
        rating, seasons = strength.copy(), np.arange(strength.shape[1])
        for _ in range(NEWTON_STEPS):
            slope, bend = -precision * rating, np.full_like(rating, precision)
            for total, team, level, won in sides:
                p = expit(LOGISTIC * (rating[team] - level))
                slope += LOGISTIC * (total @ (won - p))
                bend += LOGISTIC**2 * (total @ (p * (1 - p)))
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
        leads = np.sign(self.games.home_score - self.games.away_score).astype("f")
        ratings = 0.5 + (schedule.colley_inverse @ (schedule.signs @ leads.T)).T / 2
        for first, second, *_, lead in self.extras:
            _update_for_game(ratings, schedule.colley_inverse, first, second, np.sign(lead) / 2)
        return np.asarray(ratings)

    def good_wins(self, rank: int) -> Floats:
        """Returns its wins, each counted by how surely the loser is better than that rank."""
        schedule, lead = self.schedule, (self.games.home_score - self.games.away_score).T
        worth = ndtr(2 * (self.strength - self._strength_at(rank)))
        home_wins = schedule.at_home @ (worth.T[schedule.away] * (lead > 0))
        away_wins = schedule.at_away @ (worth.T[schedule.home] * (lead < 0))
        wins, seasons = (home_wins + away_wins).T, np.arange(len(worth))
        for first, second, *_, lead in self.extras:
            winner, loser = np.where(lead > 0, (first, second), (second, first))
            wins[seasons, winner] += worth[seasons, loser]
        return np.asarray(wins)

    def _strength_at(self, rank: int) -> Floats:
        listed = np.sort(self.strength[:, self.schedule.field.is_listed], axis=1)
        return np.asarray(listed[:, [-min(rank, listed.shape[1])]])


def _update_for_game(
    ratings: Floats, inverse: Array, first: Ints, second: Ints, result: Floats
) -> None:
    """Moves two teams' least-squares ratings by one more game, and leave the others."""
    seasons, variance = np.arange(len(ratings)), inverse.diagonal()
    surprise = result - ratings[seasons, first] + ratings[seasons, second]
    surprise /= 1 + variance[first] + variance[second]
    ratings[seasons, first] += variance[first] * surprise
    ratings[seasons, second] -= variance[second] * surprise
