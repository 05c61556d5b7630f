"""Points scored and prevented against an average opponent, by least squares. Ours."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

from rams_core.schedule import Floats
from rams_core.season import Found, Season
from rams_core.settings import RatingSettings

MOST_DENSE_TEAMS = 100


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
        pace = _least_squares(games, total - usual[set_of_game])
    sets_zero = schedule.anchors(season.is_ranked)
    pace -= (np.bincount(linked, pace * sets_zero) / np.bincount(linked, sets_zero))[linked]
    rating = np.asarray(earlier["point_rating"], float)
    return {"offence": (rating + pace) / 2, "defence": (rating - pace) / 2}


def _least_squares(games: sparse.csr_array, target: Floats) -> Floats:
    """Returns the smallest of the best fits, of which a season's first weeks have many."""
    if (teams := games.shape[1]) <= MOST_DENSE_TEAMS:
        normal = (games.T @ games).toarray()
        return np.asarray(np.linalg.lstsq(normal, games.T @ target, rcond=1e-10)[0], float)
    return np.asarray(lsqr(games, target, atol=1e-13, btol=1e-13, iter_lim=20 * teams)[0])
