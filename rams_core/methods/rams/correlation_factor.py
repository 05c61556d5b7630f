"""RAMS Correlation Factor (ramsrating.com): how far one point of rating multiplies the odds."""

import numpy as np
import scipy  # which loads its optimisers on first use
from scipy.special import expit, log_expit

from rams_core.ranks import EQUAL_WITHIN
from rams_core.schedule import Floats


def ln_correlation_factor(gap: Floats, home_share: Floats) -> float | None:
    """Returns the ln CF that maximises the Likelihood of All Results, given each game's PR gap.

    It is None where there is no single finite maximum, as before a season's first upset.
    """
    is_uneven = np.abs(gap) >= EQUAL_WITHIN
    edge = np.abs(gap[is_uneven])
    favourite_share = np.where(gap > 0, home_share, 1 - home_share)[is_uneven]
    if not ((favourite_share > 0).any() and (favourite_share < 1).any()):
        return None

    def slope(ln_cf: float) -> float:
        ln_odds = ln_cf * edge
        surprise = favourite_share * expit(-ln_odds) - (1 - favourite_share) * expit(ln_odds)
        return float(edge @ surprise)

    bound = 1 / edge.max()
    while slope(bound) > 0 or slope(-bound) < 0:
        bound *= 4
    return float(scipy.optimize.brentq(slope, -bound, bound, xtol=1e-16 * bound, maxiter=500))


def ln_likelihoods(log_odds: Floats, share: Floats | float) -> Floats:
    """Returns, per game, ln of the Likelihood of Result. A tie is half a win and half a loss."""
    return np.asarray(share * log_expit(log_odds) + (1 - share) * log_expit(-log_odds))
