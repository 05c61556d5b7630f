"""Andy Dolphin's standard ranking: each team is probably better than all those below it."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from rams_core.ranks import EQUAL_WITHIN, rank_by
from rams_core.schedule import Floats, Ints

LARGEST_EXACT_CYCLE = 12


def standard_ranks(chance: Floats, median: Floats) -> Ints:
    """Rank by `chance[a, b]`, that a is the better. Teams with equal medians move as one."""
    _, tier, sizes = np.unique(rank_by(median), return_inverse=True, return_counts=True)
    lead = _between(chance - 0.5, tier)
    # What is overturned by putting the column's tier above the row's.
    overturned = np.where(lead > EQUAL_WITHIN, lead, 0)

    order: list[int] = []
    for cycle in _cycles_in_order(overturned):
        search = _best_order if len(cycle) <= LARGEST_EXACT_CYCLE else _improved_order
        order.extend(cycle[search(overturned[np.ix_(cycle, cycle)])] if len(cycle) > 1 else cycle)
    rank = np.empty_like(sizes)
    rank[order] = np.cumsum(sizes[order]) - sizes[order] + 1
    return rank[tier]


def _between(matrix: Floats, group: Ints) -> Floats:
    """The matrix, summed over groups of its rows and of its columns."""
    members = sparse.csr_array((np.ones(len(group)), (group, np.arange(len(group)))))
    return np.asarray(members @ matrix @ members.T)


def _cycles_in_order(overturned: Floats) -> list[Ints]:
    """Groups that no order can separate, best first. Where either could lead, the median does."""
    count, cycle = connected_components(sparse.csr_array(overturned), connection="strong")
    is_above = _between(overturned, cycle.astype(np.int64)) > 0
    np.fill_diagonal(is_above, False)
    waiting_on, found = is_above.sum(axis=0), []
    for _ in range(count):
        best = cycle[(waiting_on[cycle] == 0).argmax()]
        found.append(np.flatnonzero(cycle == best))
        waiting_on -= is_above[best]
        waiting_on[best] = -1
    return found


def _best_order(overturned: Floats) -> list[int]:
    """The order that overturns least, by dynamic programming over the teams still to place."""
    bit = 1 << np.arange(len(overturned))
    subsets = np.arange(2 * bit[-1])
    has = (subsets[:, None] & bit) > 0
    cost = np.where(has, has @ overturned, np.inf)  # of placing each team first
    least = np.zeros(len(subsets))
    for size in range(1, len(bit) + 1):
        some = subsets[has.sum(axis=1) == size]
        cost[some] += least[some[:, None] ^ bit]
        least[some] = cost[some].min(axis=1)

    order, left = [], subsets[-1]
    while left:
        order.append(int((cost[left] <= least[left] + EQUAL_WITHIN).argmax()))
        left ^= bit[order[-1]]
    return order


def _improved_order(overturned: Floats) -> list[int]:
    """From the median order, move each team to its best place until no move helps."""
    lead = overturned - overturned.T
    order, has_moved = list(range(len(lead))), True
    while has_moved:
        has_moved = False
        for team in range(len(lead)):
            place = order.index(team)
            order.pop(place)
            cost = np.append(0, np.cumsum(lead[team, order]))
            if cost.min() < cost[place] - 2 * EQUAL_WITHIN:
                place, has_moved = int((cost <= cost.min() + EQUAL_WITHIN).argmax()), True
            order.insert(place, team)
    return order
