"""Who played whom, as a graph, and the linear systems that ratings solve on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import lapack
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import cg

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

# Above this many teams, conjugate gradients beat a dense factorisation.
DENSE_TEAMS = 400
MOST_FACTORED_TEAMS = 1000


def signed_sums(places: Ints, signs: Floats, size: int) -> sparse.csr_array:
    """Returns the matrix that has each row's `signs` at its `places`, among `size` columns."""
    starts = places.shape[1] * np.arange(len(places) + 1)
    # These are copies, since scipy may sort a matrix's entries in place.
    return sparse.csr_array((signs.flatten(), places.flatten(), starts), (len(places), size))


@dataclass(frozen=True)
class Schedule:
    """Games between teams numbered from 0 to `size` - 1."""

    size: int
    home: Ints
    away: Ints

    def gap(self, rating: Floats) -> Floats:
        """Returns, per game, the home team's rating less the visitor's."""
        return rating[self.home] - rating[self.away]

    def total(self, for_home: Floats, for_away: Floats) -> Floats:
        """Returns, per team, the sum over its games of the value for the side that it was on."""
        at_home = np.bincount(self.home, for_home, self.size)
        on_the_road = np.bincount(self.away, for_away, self.size)
        return (at_home + on_the_road).astype(np.float64, copy=False)

    @property
    def both_ways(self) -> tuple[Ints, Ints]:
        """Returns a team and an opponent for each game: as its host met it, then its visitor."""
        return np.append(self.home, self.away), np.append(self.away, self.home)

    @cached_property
    def graph(self) -> sparse.csr_array:
        """Returns a matrix whose row for a team has its opponent in each game, home games first."""
        teams, opponents = self.both_ways
        # numpy sorts small integers several times faster.
        order = np.argsort(teams.astype(np.min_scalar_type(self.size)), kind="stable")
        starts = np.append(0, np.bincount(teams, minlength=self.size).cumsum())
        entries = np.ones(len(order)), opponents[order].astype(np.int32), starts.astype(np.int32)
        return sparse.csr_array(entries, shape=(self.size, self.size))

    @cached_property
    def component(self) -> Ints:
        """Returns, per team, a number that it shares with the teams that games link it to."""
        return np.asarray(connected_components(self.graph, directed=False)[1], np.int64)

    def anchors(self, is_ranked: Bools) -> Bools:
        """Returns the teams that set each linked set's zero: its ranked ones, or else all."""
        has_ranked: Bools = np.bincount(self.component, is_ranked) > 0
        return is_ranked | ~has_ranked[self.component]

    def only(self, is_kept: Bools) -> "Schedule":
        if is_kept.all():
            return self
        return Schedule(self.size, self.home[is_kept], self.away[is_kept])

    def solve(
        self, weight: Floats, anchor: Floats, target: Floats, tolerance: float = 1e-8
    ) -> Floats:
        """Returns the x of (L + diag(anchor)) x = target, where L is the weighted graph Laplacian.

        Large systems are solved only to `tolerance`: callers iterate on the residual.
        """
        diagonal = self.total(weight, weight) + anchor
        if self.size > DENSE_TEAMS:
            # A season's first weeks are so loosely linked that iterating costs more than factoring.
            can_factor = self.size <= MOST_FACTORED_TEAMS
            steps = self.size // 3 if can_factor else 10 * self.size
            # With a diagonal of ones, the tolerance holds for a team of little weight too.
            scale = diagonal**-0.5
            scaled = np.tile(weight * scale[self.home] * scale[self.away], 2)
            links = sparse.csr_array((scaled, self.both_ways), (self.size, self.size))
            system = sparse.eye_array(self.size, format="csr") - links
            solution, has_failed = cg(system, scale * target, rtol=tolerance, maxiter=steps)
            if not (has_failed and can_factor):
                return np.asarray(scale * solution)
        triangle = np.maximum(self.home, self.away) * self.size + np.minimum(self.home, self.away)
        matrix = np.bincount(triangle, -weight, self.size**2).astype(float, copy=False)
        matrix[:: self.size + 1] = diagonal
        *_, solution, failed = lapack.dposv(
            matrix.reshape(self.size, -1).T, target, overwrite_a=True
        )
        if failed:
            raise ArithmeticError("The ratings have no single solution.")
        return np.asarray(solution)
