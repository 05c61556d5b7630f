"""Who played whom, as a graph, and the linear systems that ratings solve on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import cg

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

# Above this many teams, conjugate gradients beat a dense factorisation.
DENSE_TEAMS = 400


@dataclass(frozen=True)
class Schedule:
    """Games between teams numbered from 0 to `size` - 1, each of which has played."""

    size: int
    home: Ints
    away: Ints

    def gap(self, rating: Floats) -> Floats:
        """Per game, the home team's rating less the visitor's."""
        return rating[self.home] - rating[self.away]

    def total(self, for_home: Floats, for_away: Floats) -> Floats:
        """Per team, the sum over its games of the value for the side that it was on."""
        teams = np.concatenate([self.home, self.away])
        values = np.concatenate([for_home, for_away])
        return np.bincount(teams, values, self.size).astype(np.float64, copy=False)

    @cached_property
    def component(self) -> Ints:
        """Per team, its group of teams linked by games. Group 0 is the largest."""
        links = sparse.coo_array(
            (np.ones(len(self.home)), (self.home, self.away)), shape=(self.size, self.size)
        )
        _, label = connected_components(links, directed=False)
        by_size = np.argsort(-np.bincount(label), kind="stable")
        return np.argsort(by_size)[label]

    def solve(self, weight: Floats, anchor: Floats, target: Floats) -> Floats:
        """Solve (L + diag(anchor)) x = target, where L is the weighted graph Laplacian.

        Large systems are solved to about eight digits: callers iterate on the residual.
        """
        diagonal = self.total(weight, weight) + anchor
        teams = np.arange(self.size)
        rows = np.concatenate([self.home, self.away, teams])
        columns = np.concatenate([self.away, self.home, teams])
        values = np.concatenate([-weight, -weight, diagonal])
        matrix = sparse.coo_array((values, (rows, columns)), shape=(self.size, self.size))
        if self.size <= DENSE_TEAMS:
            factor = linalg.cho_factor(matrix.toarray(), overwrite_a=True, check_finite=False)
            return np.asarray(linalg.cho_solve(factor, target, check_finite=False))
        solution, _ = cg(matrix.tocsr(), target, rtol=1e-8, M=sparse.diags_array(1 / diagonal))
        return np.asarray(solution)
