"""Andy Dolphin's standard ranking: each team is probably better than all those below it."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from rams_core.methods.dolphin.matrices import grouping, strips
from rams_core.ranks import EQUAL_WITHIN, rank_by
from rams_core.schedule import Bools, Floats, Ints

LARGEST_EXACT_CYCLE = 12


def standard_ranks(chance: Floats, median: Floats) -> Ints:
    """Returns ranks by `chance[a, b]`, that a is the better. Equal medians share a rank."""
    _, tier, sizes = np.unique(rank_by(median), return_inverse=True, return_counts=True)
    members = grouping(tier, len(sizes))

    def lead(rows: slice | Ints, columns: slice | Ints) -> Floats:
        """Returns what putting the column's tier above the row's overturns. It may be negative."""
        summed = (members[columns] @ (members[rows] @ chance).T).T
        summed -= np.outer(sizes[rows], sizes[columns]) / 2
        return np.where(np.abs(summed) > EQUAL_WITHIN, summed, 0)

    is_better = np.empty((len(sizes), len(sizes)), bool)
    for strip in strips(len(sizes), len(tier)):
        is_better[strip] = lead(strip, slice(None)) > 0

    order: list[int] = []
    for cycle in _cycles_in_order(is_better):
        if len(cycle) > 1:
            search = _best_order if len(cycle) <= LARGEST_EXACT_CYCLE else _improved_order
            leads = np.empty((len(cycle), len(cycle)))
            for strip in strips(len(cycle), len(tier)):
                leads[strip] = lead(cycle[strip], cycle)
            np.fill_diagonal(leads, 0)
            cycle = cycle[search(leads)]
        order.extend(cycle)
    rank = np.empty_like(sizes)
    rank[order] = np.cumsum(sizes[order]) - sizes[order] + 1
    return rank[tier]


def _cycles_in_order(is_better: Bools) -> list[Ints]:
    """Returns the groups that no order can separate, best first, or else by their medians."""
    count, cycle = connected_components(_graph(is_better), connection="strong")
    members = grouping(cycle.astype(np.int64), count, bool)
    is_above = members @ is_better @ members.T
    np.fill_diagonal(is_above, False)
    waiting_on, cycles = is_above.sum(axis=0), []
    for _ in range(count):
        best = cycle[(waiting_on[cycle] == 0).argmax()]
        cycles.append(np.flatnonzero(cycle == best))
        waiting_on -= is_above[best]
        waiting_on[best] = -1
    return cycles


def _graph(is_better: Bools) -> sparse.csr_array:
    """Returns the links near the diagonal. Past the longest upset, the rest follow from those."""
    places = np.arange(len(is_better))
    # The furthest down the order that a tier finds one that it is not better than.
    longest = (places[::-1] - is_better[:, ::-1].argmin(axis=1)).max()
    return sparse.csr_array(np.tril(is_better, 2 * longest + 2))


def _best_order(lead: Floats) -> list[int]:
    """Returns the order that overturns least, by dynamic programming over those still to place."""
    bit = 1 << np.arange(len(lead))
    subsets = np.arange(2 * bit[-1])
    has = (subsets[:, None] & bit) > 0
    cost = np.where(has, has @ np.maximum(lead, 0), np.inf)  # of placing each team first
    least = np.zeros(len(subsets))
    for size in range(1, len(bit) + 1):
        of_size = subsets[has.sum(axis=1) == size]
        cost[of_size] += least[of_size[:, None] ^ bit]
        least[of_size] = cost[of_size].min(axis=1)

    order, left = [], subsets[-1]
    while left:
        order.append(int((cost[left] <= least[left] + EQUAL_WITHIN).argmax()))
        left ^= bit[order[-1]]
    return order


def _improved_order(lead: Floats) -> list[int]:
    """Returns the median order, with each team moved to its best place until no move helps."""
    order, has_moved = np.arange(len(lead)), True
    while has_moved:
        has_moved = False
        for team in range(len(lead)):
            # Its lead over itself is 0, so the two places beside it cost the same.
            cost = lead[team].take(order).cumsum()
            place, least = (order == team).argmax(), min(0, cost.min())
            if least < cost[place] - 2 * EQUAL_WITHIN:
                best = (np.append(0, cost) <= least + EQUAL_WITHIN).argmax()
                order = np.insert(np.delete(order, place), best - (best > place), team)
                has_moved = True
    return list(order)
