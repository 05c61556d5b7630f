"""Ranks from ratings, such that rounding error never separates equal teams."""

import hashlib
from collections.abc import Iterable

import numpy as np

from rams_core.schedule import Floats, Ints

EQUAL_WITHIN = 1e-9


def rank_by(*keys: Floats) -> Ints:
    """Returns ranks from the highest first key down, as 1, 2, 2, 4. Later keys break ties."""
    tier = np.zeros(len(keys[0]), dtype=np.int64)
    for key in keys:
        order = np.lexsort((-key, tier))
        is_lower = (np.diff(tier[order]) > 0) | (np.diff(key[order]) <= -EQUAL_WITHIN)
        tier[order[1:]] = np.cumsum(is_lower)
    return np.searchsorted(np.sort(tier), tier) + 1


def rank_the_rated(*keys: Floats) -> Floats:
    """Returns what `rank_by` does, with no rank for a team that lacks the first key."""
    rank, is_rated = np.full(len(keys[0]), np.nan), ~np.isnan(keys[0])
    rank[is_rated] = rank_by(*(key[is_rated] for key in keys))
    return rank


def lots(teams: Iterable[object]) -> Floats:
    """Returns each team's place in a fixed draw by a hash of its id, which no result can move."""
    hashes = [hashlib.sha256(str(team).encode()).hexdigest() for team in teams]
    return np.argsort(np.argsort(hashes)).astype(float)
