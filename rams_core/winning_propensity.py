"""RAMS Winning Propensity: strength as odds, set by the record and tuned by the Point Rating.

RAMS (ramsrating.com) describes the rating, but its formula was not available. This one is ours:
Bradley-Terry, with one fictitious drawn game of weight k against the team's own EWP.
"""

import numpy as np
from scipy.special import expit

from rams_core.correlation_factor import ln_likelihoods
from rams_core.schedule import Floats, Schedule

MAX_STEPS = 500
# A Newton step this short always raises a logistic likelihood, so it needs no line search.
SAFE_STEP = 0.5
LONGEST_STEP = 8.0
# Keeps the system solvable where lopsided odds round a team's curvature to nothing.
LEAST_CURVATURE = 1e-12


def ln_winning_propensities(
    schedule: Schedule, home_share: Floats, ln_ewp: Floats, k: float
) -> Floats:
    """The ln WP, on the scale of `ln_ewp`, at which each team's expected wins equal its wins."""

    def ln_likelihood(ln_wp: Floats) -> float:
        real = ln_likelihoods(schedule.gap(ln_wp), home_share)
        fictitious = ln_likelihoods(ln_wp - ln_ewp, 0.5)
        return float(real.sum() + k * fictitious.sum())

    ln_wp = ln_ewp.copy()
    last_length = np.inf
    for _ in range(MAX_STEPS):
        gap, lead = schedule.gap(ln_wp), ln_wp - ln_ewp
        p_home, p_away = expit(gap), expit(-gap)
        surprise = home_share * p_away - (1 - home_share) * p_home
        unexpected_wins = schedule.total(surprise, -surprise) - k / 2 * np.tanh(lead / 2)
        anchor = np.maximum(k * expit(lead) * expit(-lead), LEAST_CURVATURE)
        step = schedule.solve(p_home * p_away, anchor, unexpected_wins)

        length = np.abs(step).max()
        is_rounding_error = length >= last_length and np.abs(unexpected_wins).max() < 1e-12
        if length < 1e-11 or is_rounding_error:
            return ln_wp + step
        last_length = length

        if length > SAFE_STEP:
            step *= min(1, LONGEST_STEP / length)
            start = ln_likelihood(ln_wp)
            while np.abs(step).max() > SAFE_STEP and ln_likelihood(ln_wp + step) <= start:
                step /= 2
        ln_wp += step
    raise ArithmeticError("The Winning Propensities did not converge.")
