"""The chance of a win, loss or tie, given a team's edge: Phi(edge), Phi(-edge) or phi(edge)."""

import numpy as np
from scipy.special import erfcx, log_ndtr

from rams_core.schedule import Floats


def ln_chance(outcome: Floats, edge: Floats) -> Floats:
    """Returns the ln chance, up to a constant, of an `outcome` of 1, -1, or 0 for a tie."""
    ln_p = np.asarray(log_ndtr(outcome * edge))
    return ln_p if outcome.all() else ln_p - (outcome == 0) * edge**2 / 2


def slope_and_curvature(outcome: Floats, edge: Floats) -> tuple[Floats, Floats]:
    """Returns the first derivative of `ln_chance`, and minus the second."""
    z = outcome * edge
    ratio = np.sqrt(2 / np.pi) / erfcx(-z / np.sqrt(2))  # phi(z) / Phi(z), safe in both tails
    is_tie = outcome == 0
    return np.where(is_tie, -edge, outcome * ratio), np.where(is_tie, 1, ratio * (ratio + z))
