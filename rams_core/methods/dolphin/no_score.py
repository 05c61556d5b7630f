"""Andy Dolphin's rating that uses no scores: every game is a win, a loss or a tie."""

import numpy as np

from rams_core.methods.dolphin.matrices import SKETCHED_FROM, Sketch
from rams_core.methods.dolphin.propagation import (
    MAX_SWEEPS,
    Factors,
    expanded,
    next_stride,
    refinement,
)
from rams_core.methods.dolphin.ratings import is_within_limits
from rams_core.methods.dolphin.strength import Prior, usual_prior
from rams_core.schedule import Floats
from rams_core.season import Found, Season
from rams_core.settings import RatingSettings

MISMATCH_PER_GAME = 1e-9
# Sketches only lead the way: exact rounds check them, and go on alone if they mislead.
SKETCHED_ROUNDS = 6
MOST_SKETCHES = 20
SKETCHES_FINISH_FROM = 1e-7  # a round of them cuts the mismatch some hundreds of times


def fit(season: Season, settings: RatingSettings) -> Found:
    """Returns the posterior means, by expectation propagation over the whole season."""
    if not is_within_limits(season):
        return {}
    prior = usual_prior(season, settings.constants)
    unknowns, signs, outcome = season.unknowns, season.signs, season.outcome
    factors = expanded(outcome, np.zeros_like(outcome), 1)
    stride, last_mismatch, correction = np.array(1.0), np.array(np.inf), np.ones_like(outcome)
    for sweep in range(MAX_SWEEPS):
        if is_sketched := season.schedule.size > SKETCHED_FROM and sweep < SKETCHED_ROUNDS:
            factors = _settled(season, prior, factors, correction)
        covariance = prior.covariance(season, factors.precision)
        mean = covariance @ (prior.shift + season.per_unknown(factors.shift))
        cells = covariance[unknowns[:, :, None], unknowns[:, None, :]]
        del covariance  # before the next is made
        variance = np.einsum("gi,gij,gj->g", signs, cells, signs)
        change, moved = refinement(outcome, factors, season.edges(mean), variance)
        if (mismatch := np.asarray(moved.mean())) <= MISMATCH_PER_GAME:
            break
        if is_sketched:
            correction = variance / _sketched(season, prior, factors)[1]
            if mismatch <= SKETCHES_FINISH_FROM:
                factors = _settled(season, prior, factors, correction)
                mean = _sketched(season, prior, factors)[0]
                break
        else:
            stride, last_mismatch = next_stride(stride, mismatch, last_mismatch), mismatch
            factors = Factors(*np.array(factors) + stride * np.array(change))
    else:
        raise ArithmeticError("The no-score ratings did not converge.")
    return {"no_score_rating": mean[:-1] - mean[:-1][season.sets_zero].mean()}


def _sketched(season: Season, prior: Prior, factors: Factors) -> tuple[Floats, Floats]:
    """Returns the means, and each edge's variance to a few percent, without an inverse."""
    sketch = Sketch(prior.precision(season, factors.precision))
    mean = sketch.times(prior.shift + season.per_unknown(factors.shift))
    home, away = sketch.variances[season.unknowns[:, :2]].T
    # Its own game holds an edge tighter than its two teams are held.
    loose = home + away
    return mean, loose / (1 + 2 * factors.precision * home * away / loose)


def _settled(season: Season, prior: Prior, factors: Factors, correction: Floats) -> Factors:
    """Returns the factors once sketches alone no longer move them, or after MOST_SKETCHES."""
    for _ in range(MOST_SKETCHES):
        mean, variance = _sketched(season, prior, factors)
        variance = np.minimum(correction * variance, 0.99 / np.maximum(factors.precision, 1e-9))
        change, moved = refinement(season.outcome, factors, season.edges(mean), variance)
        factors = Factors(*np.array(factors) + np.array(change))
        if moved.mean() <= MISMATCH_PER_GAME / 10:
            break
    return factors
