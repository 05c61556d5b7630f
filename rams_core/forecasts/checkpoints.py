"""The forecast's state on some days, under a key of all that it has read.

A correction changes the key of every later state, so only the earlier ones are found again.
"""

from collections.abc import Collection
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from rams_core.forecasts.constants import FilterConstants, ReadingConstants
from rams_core.forecasts.gaussian import Gaussian
from rams_core.forecasts.strengths import Strengths
from rams_core.forecasts.tracker import Tracker
from rams_core.forecasts.walk import Walker
from rams_core.hashes import row_hashes
from rams_core.recipe import fingerprint_of
from rams_core.schedule import Floats

STATE_CLASSES = Walker, Tracker, Strengths, Gaussian, FilterConstants, ReadingConstants
MOST_BYTES = 4_000_000  # of a larger state, only what the last day's answers need is kept
LAST = "last"


class Store(Protocol):
    def names(self) -> list[str]: ...
    def holds(self, name: str, key: object) -> bool: ...
    def get(self, name: str, key: object) -> Any: ...
    def put(self, name: str, key: object, value: Any) -> None: ...
    def keep_only(self, names: Collection[str]) -> None: ...


class State(NamedTuple):
    walker: Walker
    made: Floats  # the forecast of each game that it has read


class Checkpoints:
    def __init__(self, store: Store, read: pd.DataFrame, settings: object) -> None:
        """`read` are the results in the order in which they are walked."""
        self._store, self._settings = store, fingerprint_of(settings)
        self._hashes = row_hashes(read).to_numpy()
        self._days = days = read["game_date"].to_numpy("datetime64[D]")

        # By the count of games read: each season's eve, the last one's months, and the last day.
        firsts = read.groupby("season")["game_date"].min().to_numpy("datetime64[D]")
        *old, eve = np.searchsorted(days, firsts).tolist() or [0]
        months = np.flatnonzero(np.diff(days.astype("datetime64[M]"))) + 1
        self._stops = sorted({*old, eve, *months[months > eve].tolist(), len(days)})

    def latest(self, after: int, upto: int) -> State | None:
        """Returns the last state that has read more games than `after`, and at most `upto`."""
        if after < upto == len(self._days) and (kept := self._store.get(LAST, self._key(upto))):
            return _unpacked(*kept)
        counts = [int(name) for name in self._store.names() if name.isdecimal()]
        for count in sorted((count for count in counts if after < count <= upto), reverse=True):
            is_whole_day = count == len(self._days) or self._days[count] > self._days[count - 1]
            if is_whole_day and (kept := self._store.get(str(count), self._key(count))):
                return State(*kept)
        return None

    def stops(self, after: int, upto: int) -> list[int]:
        """Returns the counts of games, between those, at which a state is worth keeping."""
        return [count for count in self._stops if after < count <= upto]

    def keep(self, count: int, state: State) -> None:
        is_small, is_last = state.walker.size <= MOST_BYTES, count == len(self._days)
        name, key = str(count) if is_small else LAST, self._key(count)
        if (is_small or is_last) and not self._store.holds(name, key):
            self._store.put(name, key, tuple(state) if is_small else _packed(state))
        if is_last:
            self._store.keep_only([*map(str, self._stops)] if is_small else [LAST])

    def _key(self, count: int) -> str:
        return fingerprint_of(self._settings, self._hashes[:count].tobytes())


def _packed(state: State) -> tuple[Walker, Floats, Floats]:
    """Returns a state that can forecast and can learn no more, at a quarter of the size or less.

    A forecast reads one covariance, that of the margins by results, and half of it tells the rest.
    """
    walker = state.walker.best_alone()
    covariance = walker.margins.strengths.state.covariance[0]
    for tracker in (walker.margins, walker.totals):
        tracker.strengths.state.covariance = np.zeros((0, 0, 0))
    return walker, state.made, covariance[np.tri(len(covariance), dtype=bool)]


def _unpacked(walker: Walker, made: Floats, triangle: Floats) -> State:
    for tracker in (walker.margins, walker.totals):
        layers, size = tracker.strengths.state.mean.shape
        tracker.strengths.state.covariance = np.zeros((layers, size, size))
    covariance = walker.margins.strengths.state.covariance[0]
    is_lower = np.tri(len(covariance), dtype=bool)
    covariance[is_lower] = covariance.T[is_lower] = triangle
    return State(walker, made)
