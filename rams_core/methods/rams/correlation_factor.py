"""RAMS Correlation Factor (ramsrating.com): how far one point of rating multiplies the odds."""

import numpy as np

from rams_core.ranks import EQUAL_WITHIN
from rams_core.schedule import Floats

MAX_STEPS = 5000


def ln_correlation_factor(gap: Floats, home_share: Floats) -> float | None:
    """Returns the ln CF that maximises the Likelihood of All Results, given each game's PR gap.

    It is None where there is no single finite maximum, as before a season's first upset.
    """
    is_uneven = np.abs(gap) >= EQUAL_WITHIN
    edge = np.abs(gap[is_uneven])
    favourite_share = np.where(gap > 0, home_share, 1 - home_share)[is_uneven]
    if not ((favourite_share > 0).any() and (favourite_share < 1).any()):
        return None

    # The slope flattens away from 0, so Newton's method never overshoots from there.
    ln_cf = 0.0
    for _ in range(MAX_STEPS):
        p_favourite, p_upset = chances(ln_cf * edge)
        surprise = favourite_share * p_upset - (1 - favourite_share) * p_favourite
        step = float(edge @ surprise / (edge**2 @ (p_favourite * p_upset)))
        ln_cf += step
        if abs(step) <= 1e-9 * max(abs(ln_cf), 1 / edge.max()):
            return ln_cf
    raise ArithmeticError("The Correlation Factor did not converge.")


def chances(ln_odds: Floats) -> tuple[Floats, Floats]:
    """Returns the chance of a win, and that of a loss. Each is exact even where it is tiny."""
    win, loss = np.exp(np.minimum(ln_odds, 0)), np.exp(np.minimum(-ln_odds, 0))
    return win / (win + loss), loss / (win + loss)


def ln_likelihoods(ln_odds: Floats, share: Floats | float) -> Floats:
    """Returns, per game, ln of the Likelihood of Result. A tie is half a win and half a loss."""
    upset_share, edge = np.where(ln_odds > 0, 1 - share, share), np.abs(ln_odds)
    return np.asarray(-np.log1p(np.exp(-edge)) - upset_share * edge)
