"""Ken Butler's KRACH: Bradley-Terry by maximum likelihood, with a tie as half a win."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

from rams_core.methods import bradley_terry
from rams_core.methods.rams.ratings import finite_exp
from rams_core.schedule import Bools, Floats
from rams_core.season import Found, Season
from rams_core.settings import RatingSettings

HALVINGS = 60


def fit(season: Season, settings: RatingSettings) -> Found:
    schedule, is_padded = season.schedule, _has_no_finite_solution(season)
    ties = is_padded.astype(float)
    # One team's tie alone moves no ratio. It only holds its set's scale still.
    ties[np.unique(schedule.component, return_index=True)[1]] = 1
    ln_rating = bradley_terry.ln_ratings(schedule, season.home_share, np.zeros(schedule.size), ties)
    ln_rating -= _ln_average(season, ln_rating)
    return {
        "krach": 100 * finite_exp(ln_rating),
        "krach_rank": season.ranks(ln_rating),
        "has_krach_tie": is_padded,
    }


def _has_no_finite_solution(season: Season) -> Bools:
    """Returns, per team, whether some of its set never took a win or a tie from the rest."""
    schedule, took = season.schedule, np.append(season.outcome >= 0, season.outcome <= 0)
    team, opponent = schedule.both_ways
    cells = team[took], opponent[took]
    graph = sparse.coo_array((np.ones(took.sum()), cells), (schedule.size, schedule.size))
    _, cycle = connected_components(graph, connection="strong")
    return np.asarray(
        np.bincount(cycle)[cycle] < np.bincount(schedule.component)[schedule.component]
    )


def _ln_average(season: Season, ln_rating: Floats) -> Floats:
    """Returns, per team, the ln rating that would break even against its set's ranked teams."""
    linked = season.schedule.component
    sets_zero = season.schedule.anchors(season.is_ranked)
    middle, reach = np.zeros(len(linked)), np.abs(ln_rating).max()
    for _ in range(HALVINGS):
        reach /= 2
        excess_losses = np.bincount(linked, sets_zero * (expit(ln_rating - middle) - 0.5))
        middle += reach * np.sign(excess_losses)[linked]
    return middle
