"""Walking through a league's history, forecasting each day from those before it."""

from collections.abc import Mapping, Sequence
from copy import copy, deepcopy
from itertools import groupby
from typing import Self

import numpy as np
import pandas as pd

from rams_core.forecasts.constants import FITTED_SETS, TRIED_SETS, USUAL_BY_SPORT, FittedSet
from rams_core.forecasts.days import Day, market_chances
from rams_core.forecasts.tracker import Forecast, Tracker
from rams_core.schedule import Floats

# Other constants must forecast this much better, in ln likelihood, to replace the sport's.
SPORTS_HEAD_START = 2.0
Constants = Mapping[str, float] | str | None


def walk(days: Sequence[Day], tracker: Tracker) -> Floats:
    """Returns, for each game, the fields of its `Forecast`. The tracker is left after the
    last day."""
    made: list[Floats] = [np.zeros((len(Forecast._fields), 0))]
    # Two seasons can share a day, and neither may see the other's results of it.
    for _, together in groupby(days, lambda day: day.number):
        waiting = []
        for day in together:
            game = tracker.arrive(day)
            waiting.append((day, *game, tracker.forecast(*game)))
        for seen in waiting:
            made.append(np.array(seen[-1]))
            tracker.learn(*seen)
    return np.hstack(made).T


def with_leads(days: Sequence[Day], margins: Floats) -> list[Day]:
    leads = np.split(margins[:, 0] / margins[:, 1], np.cumsum([len(day.site) for day in days]))
    return [day._replace(lead=lead) for day, lead in zip(days, leads, strict=False)]


def ln_likelihoods(forecasts: Floats, seen: Floats, is_total: bool = False) -> Floats:
    """Returns each game's log likelihood.

    For a margin, it is the mean of its own and that of its outcome.
    """
    mean, sd, p_home, p_tie = forecasts.T
    own = -np.log(sd) - np.minimum(((seen - mean) / sd) ** 2, 25) / 2
    p = np.select([seen > 0, seen < 0], [p_home, 1 - p_home - p_tie], p_tie)
    return np.asarray(own if is_total else (own + np.log(np.maximum(p, 1e-6))) / 2)


def lines_in(games: pd.DataFrame) -> tuple[bool, bool]:
    """Returns whether any game has a line or odds for its margin, and a line for its total."""
    has_odds = np.isfinite(market_chances(games)[0]).any()
    return bool(has_odds or games["spread_line"].notna().any()), bool(
        games["total_line"].notna().any()
    )


def candidates(sport: str | None, own: Constants) -> list[FittedSet]:
    """Returns the sets that a league may use, its sport's first."""
    first = FITTED_SETS[USUAL_BY_SPORT[sport].like if sport else "nfl"]
    if isinstance(own, str):
        return [FITTED_SETS[own]]
    if own:
        return [first._replace(margin=first.margin._replace(**own))]
    return list(dict.fromkeys([first, *(FITTED_SETS[name] for name in TRIED_SETS)]))


class Walker:
    """With several sets of constants, it takes each day the one that has done best so far."""

    def __init__(
        self, sport: str | None, own: Constants, lines: tuple[bool, bool] = (False, False)
    ) -> None:
        """`lines` are whether any game has one for its margin, and for its total."""
        self._sport, sets = sport, candidates(sport, own)
        self._first_day: int | None = None
        self._margins = [Tracker(one.margin, one.margin_readings, sport, lines[0]) for one in sets]
        self.totals = Tracker(sets[0].total, sets[0].total_readings, sport, lines[1], True)
        self._scores = np.array([SPORTS_HEAD_START, *[0] * (len(sets) - 1)])

    @property
    def size(self) -> int:
        """Returns the size in bytes, roughly."""
        return sum(one.strengths.state.covariance.nbytes for one in (*self._margins, self.totals))

    @property
    def margins(self) -> Tracker:
        return self._margins[self._scores.argmax()]

    def best_alone(self) -> Self:
        """Returns a copy that has only the set of constants that has done best."""
        twin = copy(self)
        twin._margins, twin.totals = deepcopy(([self.margins], self.totals))
        twin._scores = np.zeros(1)
        return twin

    def over(self, days: Sequence[Day]) -> Floats:
        """Walk on. Returns the `Forecast` of each game passed, and then its expected total."""
        if not days:
            return np.zeros((0, len(Forecast._fields) + 1))
        self._first_day = days[0].number if self._first_day is None else self._first_day
        walks = np.array([walk(days, tracker) for tracker in self._margins])
        margin = np.concatenate([day.margin.score for day in days])
        number = np.repeat([day.number for day in days], [len(day.site) for day in days])
        # On the first day, not even the scale of scores is known.
        each = [ln_likelihoods(one, margin) * (number > self._first_day) for one in walks]
        scores = np.column_stack([self._scores, each]).cumsum(axis=1)
        best, self._scores = (
            scores[:, np.searchsorted(number, number)].argmax(axis=0),
            scores[:, -1],
        )
        made = walks[best, np.arange(len(margin))]
        total = walk(with_leads(days, made), self.totals)[:, 0]
        total[(number == self._first_day) & (not self._sport)] = np.nan
        return np.column_stack([made, total])
