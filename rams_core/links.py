"""Which teams the games link, and so which can be ranked in one list."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rams_core.schedule import Bools, Ints, Schedule

# Until the median ranked team has this many results, unlinked sets are just an early schedule.
SETTLED_FROM_RESULTS = 3
LEAST_SHARE_OF_TEAMS = 1 / 20


@dataclass(frozen=True)
class Links:
    schedule: Schedule
    is_ranked: Bools

    @cached_property
    def component(self) -> Ints:
        """Returns, per team, its set of linked teams.

        Set 0 has the most ranked teams, or while the season is early, the most teams.
        """
        label = self.schedule.component
        ranked = np.bincount(label, self.is_ranked & (not self.is_early))
        by_size = np.lexsort((-np.bincount(label), -ranked))
        return np.argsort(by_size)[label]

    @cached_property
    def is_early(self) -> bool:
        """Returns whether too few games are played for unlinked sets to mean anything."""
        played = np.ones(len(self.schedule.home))
        results = self.schedule.total(played, played)[self.is_ranked]
        return not len(results) or bool(np.median(results) < SETTLED_FROM_RESULTS)

    @cached_property
    def lists(self) -> list[Ints]:
        """Returns the teams of each list whose ranks start at 1."""
        ranked = np.flatnonzero(self.is_ranked)
        if self.is_early:
            return [ranked] if len(ranked) else []
        sizes = np.bincount(self.component[ranked])
        is_listed = sizes >= LEAST_SHARE_OF_TEAMS * len(ranked)
        # A league that is nothing but small pools has no main body for them to stand outside of.
        listed = np.flatnonzero(is_listed if is_listed.any() else sizes)
        return [ranked[self.component[ranked] == number] for number in listed]

    def are_apart(self, pairs: Ints) -> Bools:
        """Returns which pairs of teams no games link. While the season is early, none is so."""
        first, second = self.component[pairs.T]
        return np.asarray((first != second) & (not self.is_early))
