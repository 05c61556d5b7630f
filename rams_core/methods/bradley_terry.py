"""Bradley-Terry ratings, steadied by a fictitious drawn game for each team."""

import numpy as np

from rams_core.methods.rams.correlation_factor import chances, ln_likelihoods
from rams_core.schedule import Floats, Schedule

MAX_STEPS = 500
# A Newton step this short always raises a logistic likelihood, so it needs no line search.
SAFE_STEP = 0.5
LONGEST_STEP = 8.0
# Keeps the system solvable where lopsided odds round a team's curvature to nothing.
LEAST_CURVATURE = 1e-12


def ln_ratings(
    schedule: Schedule, home_share: Floats, ln_prior: Floats, k: Floats | float
) -> Floats:
    """Returns the ln ratings at which each team's expected wins equal its wins.

    Its fictitious game has weight `k`, and an opponent rated `ln_prior`.
    """

    def ln_likelihood(ln_rating: Floats) -> float:
        real = ln_likelihoods(schedule.gap(ln_rating), home_share)
        return float(real.sum() + (k * ln_likelihoods(ln_rating - ln_prior, 0.5)).sum())

    ln_rating = ln_prior.copy()
    last_length = np.inf
    for _ in range(MAX_STEPS):
        p_home, p_away = chances(schedule.gap(ln_rating))
        p_above, p_below = chances(ln_rating - ln_prior)
        surprise = home_share * p_away - (1 - home_share) * p_home
        unexpected_wins = schedule.total(surprise, -surprise) + k / 2 * (p_below - p_above)
        anchor = np.maximum(k * p_above * p_below, LEAST_CURVATURE)
        # Far from the answer, a rough step is as good as an exact one.
        roughness = max(min(0.03, last_length**2 / 10), 1e-7)
        step = schedule.solve(p_home * p_away, anchor, unexpected_wins, roughness)

        length = np.abs(step).max()
        # Once each step is about the square of the last, the next would be below 1e-11.
        is_closing = length < min(1e-6, 10 * last_length**2) and last_length < 3e-3
        is_rounding_error = length >= last_length and np.abs(unexpected_wins).max() < 1e-12
        if length < 1e-11 or is_closing or is_rounding_error:
            return ln_rating + step
        last_length = length

        if length > SAFE_STEP:
            step *= min(1, LONGEST_STEP / length)
            start = ln_likelihood(ln_rating)
            while np.abs(step).max() > SAFE_STEP and ln_likelihood(ln_rating + step) <= start:
                step /= 2
        ln_rating += step
    raise ArithmeticError("The Bradley-Terry ratings did not converge.")
