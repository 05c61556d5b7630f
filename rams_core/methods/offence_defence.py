"""Points scored and prevented against an average opponent, by least squares. Ours."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

from rams_core.season import Found, Season
from rams_core.settings import RatingSettings


def fit(season: Season, settings: RatingSettings, earlier: Found) -> Found:
    """Returns the best fit of: a side's score = the usual + its offence - the other's defence.

    The margins fix each team's sum of the two, which is its Point Rating. The totals fix the rest.
    """
    schedule, total = season.schedule.only(season.is_scored), season.total[season.is_scored]
    linked, pace = schedule.component, np.zeros(schedule.size)
    if len(total):
        set_of_game = linked[schedule.home]
        usual = np.bincount(set_of_game, total) / np.bincount(set_of_game).clip(1)
        cells = np.tile(np.arange(len(total)), 2), np.append(schedule.home, schedule.away)
        games = sparse.csr_array((np.ones(2 * len(total)), cells), (len(total), schedule.size))
        # A season's first weeks have many best fits, and this is the smallest of them.
        excess = total - usual[set_of_game]
        pace = lsqr(games, excess, atol=1e-13, btol=1e-13, iter_lim=20 * schedule.size)[0]
    sets_zero = schedule.anchors(season.is_ranked)
    pace -= (np.bincount(linked, pace * sets_zero) / np.bincount(linked, sets_zero))[linked]
    rating = np.asarray(earlier["point_rating"], float)
    return {"offence": (rating + pace) / 2, "defence": (rating - pace) / 2}
