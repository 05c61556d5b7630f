"""Simulated seasons that are kept one by one, so that a reader can filter them by results."""

from collections.abc import Sequence

import numpy as np

from rams_core.competition.odds.outcomes import Outcome
from rams_core.competition.odds.simulation import Batch
from rams_core.schedule import Bools, Ints


class Recorder:
    """Takes the results of some coming games, and some outcomes of some teams, from each batch."""

    def __init__(self, games: Sequence[int], outcomes: Sequence[tuple[Outcome, Ints]]) -> None:
        self._games, self._outcomes, self._rows = list(games), outcomes, list[Bools]()

    def __call__(self, batch: Batch) -> None:
        happened = (outcome.happened(batch.finishes).T[teams] for outcome, teams in self._outcomes)
        self._rows.append(np.vstack([*batch.results(self._games)[:2], *happened]))

    @property
    def rows(self) -> Bools:
        """Returns a column per season, and a row for each game's home win, then for each game's
        tie, then for each outcome and team."""
        return np.hstack(self._rows)
