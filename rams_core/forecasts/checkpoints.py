"""The forecast's state on some days, under a key of all that it has read.

A correction changes the key of every later state, so only the earlier ones are found again.
"""

import sys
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
MOST_BYTES = 4_000_000  # a larger state is kept only for the last season's start and end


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
        self._most_bytes = dict.fromkeys([*old, *months[months > eve].tolist()], MOST_BYTES)
        self._most_bytes |= dict.fromkeys((eve, len(days)), sys.maxsize)

    def latest(self, after: int, upto: int) -> State | None:
        """Returns the last state that has read more games than `after`, and at most `upto`."""
        counts = [int(name) for name in self._store.names() if name.isdecimal()]
        for count in sorted((count for count in counts if after < count <= upto), reverse=True):
            is_whole_day = count == len(self._days) or self._days[count] > self._days[count - 1]
            if is_whole_day and (kept := self._store.get(str(count), self._key(count))):
                return State(*kept)
        return None

    def stops(self, after: int, upto: int) -> list[int]:
        """Returns the counts of games, between those, at which a state is worth keeping."""
        return sorted(count for count in self._most_bytes if after < count <= upto)

    def keep(self, count: int, state: State) -> None:
        is_worth_it = state.walker.size <= self._most_bytes[count]
        if is_worth_it and not self._store.holds(str(count), key := self._key(count)):
            self._store.put(str(count), key, tuple(state))
        if count == len(self._days):
            # A state that was the last on its night must not stay as a month's, if it is too large.
            worthy = [at for at, most in self._most_bytes.items() if state.walker.size <= most]
            self._store.keep_only([*map(str, worthy)])

    def _key(self, count: int) -> str:
        return fingerprint_of(self._settings, self._hashes[:count].tobytes())
