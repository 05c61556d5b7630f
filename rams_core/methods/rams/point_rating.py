"""RAMS Point Rating (ramsrating.com): average margin plus the opponents' average rating."""

import numpy as np

from rams_core.schedule import Bools, Floats, Schedule

MAX_REFINEMENTS = 10


def point_ratings(schedule: Schedule, margin: Floats, is_ranked: Bools) -> Floats:
    """Returns the least-squares ratings, with each linked set's ranked teams averaging zero."""
    linked = schedule.component
    # Margins fix only differences, so hold one team of each set at zero while solving.
    anchor = np.zeros(schedule.size)
    anchor[np.unique(linked, return_index=True)[1]] = 1

    rating, tolerance = np.zeros(schedule.size), 1e-9
    for _ in range(MAX_REFINEMENTS):
        unexplained = margin - schedule.gap(rating)
        target = schedule.total(unexplained, -unexplained)
        step = schedule.solve(np.ones(len(margin)), anchor, target, tolerance)
        tolerance = 1e-5  # what is left is tiny already
        rating += step
        if np.abs(step).max() <= 1e-7 * max(1, np.abs(rating).max()):
            break
    else:
        raise ArithmeticError("The Point Ratings did not converge.")

    sets_zero = schedule.anchors(is_ranked)
    centre = np.bincount(linked, rating * sets_zero) / np.bincount(linked, sets_zero)
    return rating - centre[linked]
