"""The rest of a season, as chances and as random draws. Draws have a column per season."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from rams_core.schedule import Bools, Floats, Ints, Schedule

Draws = NDArray[np.float32]
DRIFT_EVERY_DAYS = 7
MOST_DRIFT_STEPS = 60
# Of a game's edge, what is left in extra time and then a shoot-out, which is a coin.
EXTRA_TIME_EDGE = 0.35
PER_FIXTURE = ("home", "away", "site", "days_ahead", "made")


class DrawnGame(NamedTuple):
    """One game in many seasons, from its first team's side."""

    lead: Draws  # in units of the margin's spread
    scored: Draws
    allowed: Draws


@dataclass(frozen=True, eq=False)
class Prospects:
    rating: Floats  # per team, in points
    doubt: Floats  # the ratings' covariance, in units of a game's variance
    drift: float  # their variance in a day, likewise
    game_sd: float
    sharpness: float
    home_advantage: float
    tie_width: float
    overtime_rate: float
    total_sd: float
    # Per fixture.
    home: Ints
    away: Ints
    site: Floats
    days_ahead: Ints
    made: Floats  # the fields of its `Forecast`, and its total
    usual_total: float = 0
    mismatch: float = 0
    knockout: "Prospects | None" = None  # whose fixtures are the listed games of ties

    @classmethod
    def of_nothing(cls, teams: int) -> Self:
        """Returns those of a season with no game left, whose teams have no rating."""
        none, unrated = np.zeros(0, int), np.full(teams, np.nan)
        fixtures = none, none, np.zeros(0), none, np.zeros((0, 5))
        return cls(unrated, np.zeros((0, 0)), 0, 1, 1, 0, 0, 0, 0, *fixtures)

    def of_fixtures(self, is_kept: Bools) -> Self:
        """Returns the same prospects with only some of the fixtures."""
        return replace(self, **{name: getattr(self, name)[is_kept] for name in PER_FIXTURE})

    @cached_property
    def overtime_width(self) -> float:
        """Returns how near zero a win's lead must be for it to have come in overtime, in units of
        its spread."""
        return float(ndtri(min(0.99, ndtr(self.tie_width) + self.overtime_rate / 2)))

    def projected(
        self, points: Mapping[Any, float] | None, weight: Floats | float = 1
    ) -> pd.DataFrame:
        """Returns, per team, what the fixtures should add to its record, and how hard they are.

        `weight` is the chance that each is played at all.
        """
        mean, sd, p_home, p_tie, _ = self.made.T
        lead, p_away, size = self.sharpness * mean / sd, 1 - p_home - p_tie, len(self.rating)
        late_home = p_home - ndtr(lead - self.overtime_width)
        late_away = p_away - ndtr(-lead - self.overtime_width)

        def total(home: Floats, away: Floats) -> Floats:
            return Schedule(size, self.home, self.away).total(weight * home, weight * away)

        wins, losses, ties = total(p_home, p_away), total(p_away, p_home), total(p_tie, p_tie)
        earned = np.full(size, np.nan)
        if points:
            win, loss = points["win"], points.get("loss", 0)
            earned = win * wins + loss * losses + points.get("draw", 0) * ties
            earned += (points.get("overtime_win", win) - win) * total(late_home, late_away)
            earned += (points.get("overtime_loss", loss) - loss) * total(late_away, late_home)
        edge, left = self.home_advantage * self.site, total(1 + 0 * mean, 1 + 0 * mean)
        opponents = total(self.rating[self.away] - edge, self.rating[self.home] + edge)
        return pd.DataFrame(
            {"wins": wins, "losses": losses, "ties": ties, "points": earned}
            | {"games_left": np.rint(left).astype(int)}
            | {"remaining_schedule": opponents / np.where(left > 0, left, np.nan)}
        )

    def strengths(self, rng: Generator, seasons: int) -> Draws:
        """Returns, per week, team and season: how far the team really is from its rating."""
        last_week = max(part._week.max(initial=0) for part in (self, self.knockout or self))
        steps = rng.standard_normal((last_week + 1, len(self.rating), seasons), "f")
        steps[0] = self._root @ steps[0]
        for week in range(1, len(steps)):
            steps[week] *= np.sqrt(self.drift * DRIFT_EVERY_DAYS)
            steps[week] += steps[week - 1]
        return steps

    def leads(self, rng: Generator, strengths: Draws) -> Draws:
        """Returns the lead per fixture and season, in units of the margin's spread.

        The stated chances hold.
        """
        mean, sd = self.made.T[:2]
        home, away, week, own = self.home, self.away, self._week, self.doubt.diagonal()
        known = own[home] + own[away] - 2 * self.doubt[home, away]
        known += 2 * self.drift * DRIFT_EVERY_DAYS * week
        scale = np.minimum(self.game_sd / sd, 1 / np.sqrt(known + 1e-9))
        columns = np.array([self.sharpness * mean / sd, scale, np.sqrt(1 - known * scale**2)])
        centre, scale32, luck = columns.astype("f")[..., None]
        leads: Draws = (strengths[week, home] - strengths[week, away]) * scale32 + centre
        leads += luck * rng.standard_normal(leads.shape, "f")
        return leads

    def scores(self, rng: Generator, leads: Draws) -> tuple[Draws, Draws]:
        """Returns the home and away scores that go with such leads."""
        _, sd, _, _, total = self.made.T.astype("f")[..., None]
        return self._scores(rng, leads, sd, total)

    def listed_games(
        self, rng: Generator, strengths: Draws, first: int, second: int
    ) -> list[DrawnGame]:
        """Returns two teams' listed knockout games in order, each drawn from its own forecast."""
        if not (listed := self.knockout):
            return []
        pair = [first, second]
        games = listed.of_fixtures(np.isin(listed.home, pair) & np.isin(listed.away, pair))
        leads = games.leads(rng, strengths)
        leads[games.home != first] *= -1
        return [DrawnGame(*game) for game in zip(leads, *games.scores(rng, leads), strict=True)]

    def chance(
        self, strengths: Draws, first: Ints, second: Ints, site: Ints | int, is_level: bool = False
    ) -> Floats:
        """Returns each season's chance that the first team wins a game that needs a winner, or its
        extra time."""
        edge = self._edge(strengths, first, second, site)
        if not (self.tie_width or is_level):
            return np.asarray(ndtr(edge))
        late, ahead = ndtr(EXTRA_TIME_EDGE * edge), ndtr(edge - self.tie_width)
        return np.asarray(
            late if is_level else ahead + late * (ndtr(edge + self.tie_width) - ahead)
        )

    def goals(
        self, rng: Generator, strengths: Draws, first: Ints, second: Ints, site: Ints | int
    ) -> tuple[Draws, Draws]:
        """Returns, per season, the two teams' scores in a game that is not among the fixtures."""
        leads = self.lead(rng, strengths, first, second, site).astype("f")
        return self._scores(rng, leads, self.game_sd, self.usual_total)

    def lead(
        self, rng: Generator, strengths: Draws, first: Ints, second: Ints, site: Ints | int
    ) -> Floats:
        """Returns, per season, the first team's lead in such a game, in units of its spread."""
        return self._edge(strengths, first, second, site) + rng.standard_normal(len(first))

    def _edge(self, strengths: Draws, first: Ints, second: Ints, site: Ints | int) -> Floats:
        seasons = np.arange(len(first))
        mean = self.rating[first] - self.rating[second] + self.home_advantage * site
        luck = strengths[-1, first, seasons] - strengths[-1, second, seasons]
        noise = np.hypot(1, self.mismatch * mean / self.game_sd) if self.mismatch else 1
        return np.asarray((self.sharpness * mean / self.game_sd + luck) / np.sqrt(noise))

    def _scores(
        self, rng: Generator, leads: Draws, sd: Draws | float, total: Draws | float
    ) -> tuple[Draws, Draws]:
        size = np.abs(leads)
        margin = np.maximum(np.rint(size * sd * (size > self.overtime_width)), 1)
        margin *= size > self.tie_width
        loser = rng.standard_normal(leads.shape, "f") * self.total_sd + np.nan_to_num(total)
        loser = np.maximum(np.rint((loser - margin) / 2), 0)
        return loser + margin * (leads > 0), loser + margin * (leads <= 0)

    @cached_property
    def _week(self) -> Ints:
        return np.asarray(self.days_ahead.clip(0) // DRIFT_EVERY_DAYS).clip(max=MOST_DRIFT_STEPS)

    @cached_property
    def _root(self) -> Draws:
        return np.linalg.cholesky(self.doubt + 1e-9 * np.eye(len(self.doubt))).astype("f")
