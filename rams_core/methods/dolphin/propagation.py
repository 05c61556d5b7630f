"""Ratings from a Gaussian and some games read as wins and losses, for many problems at once.

Each game's chance is stood in for by a Gaussian factor in its edge, a - b + h. Expectation
propagation refines those factors until each matches the true one in mean and variance.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from rams_core.methods.dolphin.matrices import inverses
from rams_core.methods.dolphin.outcomes import slope_and_curvature
from rams_core.schedule import Bools, Floats, Ints

MAX_SWEEPS = 300
MISMATCH_PER_GAME = 1e-12


class Factors(NamedTuple):
    """Per problem and game, exp(shift * edge - precision * edge^2 / 2)."""

    precision: Floats
    shift: Floats


class Solution(NamedTuple):
    mean: Floats
    covariance: Floats
    factors: Factors


@dataclass(frozen=True)
class Problems:
    """The first axis is the problem. A game that only pads the arrays has signs of 0."""

    precision: Floats  # of the unknowns, before the games
    shift: Floats  # the precision times their mean
    unknowns: Ints  # per game, the places of a, b and h
    signs: Floats  # per game, what each of those is multiplied by in the edge
    outcome: Floats

    def take(self, which: Bools) -> Self:
        return type(self)(*(getattr(self, field.name)[which] for field in fields(self)))

    def edges(self, ratings: Floats) -> Floats:
        return np.asarray(np.einsum("pgi,pgi->pg", ratings.take(self._places), self.signs))

    def edge_variances(self, covariance: Floats) -> Floats:
        return np.asarray(np.einsum("pgi,pgi->pg", covariance.take(self._cells), self._products))

    def with_games(self, factors: Factors) -> tuple[Floats, Floats]:
        """Returns the precision and shift after multiplying in `factors`."""

        def added(start: Floats, places: Ints, values: Floats) -> Floats:
            sums = np.bincount(places.ravel(), values.ravel(), start.size)
            return start + sums.reshape(start.shape)

        return (
            added(self.precision, self._cells, factors.precision[..., None] * self._products),
            added(self.shift, self._places, factors.shift[..., None] * self.signs),
        )

    def solve(self, factors: Factors) -> Solution:
        precision, shift = self.with_games(factors)
        covariance = inverses(precision)
        return Solution(np.matvec(covariance, shift), covariance, factors)

    @cached_property
    def _places(self) -> Ints:
        count, size = self.shift.shape
        return np.asarray(self.unknowns + size * np.arange(count)[:, None, None])

    @cached_property
    def _cells(self) -> Ints:
        rows = self._places * self.shift.shape[1]
        return np.asarray(rows.repeat(3, axis=-1) + np.tile(self.unknowns, 3))

    @cached_property
    def _products(self) -> Floats:
        return self.signs.repeat(3, axis=-1) * np.tile(self.signs, 3)


def expanded(outcome: Floats, edge: Floats, variance: Floats | float = 0) -> Factors:
    """Returns the factors that act as the games do on edges known to `variance`.

    With no variance, this is the second-order expansion of each ln chance about `edge`.
    """
    scale = np.sqrt(1 + variance)
    slope, curvature = slope_and_curvature(outcome, edge / scale)
    remaining = 1 + variance * (1 - curvature)
    return Factors(curvature / remaining, (slope * scale + curvature * edge) / remaining)


def refinement(
    outcome: Floats, old: Factors, edge: Floats, variance: Floats, *, to_mode: bool = False
) -> tuple[Factors, Floats]:
    """Returns what each factor should change by, and how far that would move its edge."""
    if to_mode:
        new = expanded(outcome, edge)
    else:
        others = 1 - old.precision * variance
        new = expanded(outcome, (edge - variance * old.shift) / others, variance / others)
    precision, shift = new.precision - old.precision, new.shift - old.shift
    moved = variance * (np.abs(shift - precision * edge) + variance * np.abs(precision))
    return Factors(precision, shift), moved


def next_stride(stride: Floats, mismatch: Floats, last_mismatch: Floats) -> Floats:
    """Returns the share of each change to take. All games move at once, which can overshoot."""
    return np.where(mismatch > 0.9 * last_mismatch, np.maximum(stride / 2, 0.25), stride)


def propagate(
    problems: Problems,
    start: Factors,
    *,
    to_mode: bool = False,
    tolerance: Callable[[Floats], Floats | float] = lambda mean: 0.0,
) -> Solution:
    """Returns the solution under refined factors. Each problem stops when it has converged.

    `to_mode` makes this Newton's method, for the most probable ratings. `tolerance` gives, from
    the means so far, how much mismatch each problem may keep beyond rounding error.
    """
    solution = latest = problems.solve(Factors(start.precision.copy(), start.shift.copy()))
    active = np.arange(len(problems.shift))
    stride, last_mismatch = np.ones(len(active)), np.full(len(active), np.inf)
    for sweep in range(MAX_SWEEPS):
        old = latest.factors
        edge, variance = problems.edges(latest.mean), problems.edge_variances(latest.covariance)
        change, moved = refinement(problems.outcome, old, edge, variance, to_mode=to_mode)
        mismatch = moved.sum(axis=1)

        # Extreme scores or settings raise the floor of rounding error, so the bar eases in time.
        floor = MISMATCH_PER_GAME * (variance > 0).sum(axis=1) * 1.1 ** max(0, sweep - 100)
        goes_on = ~(mismatch <= floor + tolerance(latest.mean))
        if not goes_on.any():
            return solution
        stride = next_stride(stride, mismatch, last_mismatch)
        factors = Factors(
            (old.precision + stride[:, None] * change.precision)[goes_on],
            (old.shift + stride[:, None] * change.shift)[goes_on],
        )
        if not goes_on.all():
            problems = problems.take(goes_on)
        active, stride, last_mismatch = active[goes_on], stride[goes_on], mismatch[goes_on]
        latest = problems.solve(factors)
        solution.mean[active], solution.covariance[active] = latest.mean, latest.covariance
        solution.factors.precision[active], solution.factors.shift[active] = factors
    raise ArithmeticError("The win-loss ratings did not converge.")
