"""All the RAMS ratings (ramsrating.com) for one season.

RAMS describes Winning Propensity, but its formula was not available. This one is inferred from its
lists: Bradley-Terry, with one fictitious drawn game against the team's own EWP.
"""

import numpy as np

from rams_core.methods import bradley_terry
from rams_core.methods.rams.correlation_factor import ln_correlation_factor, ln_likelihoods
from rams_core.methods.rams.point_rating import point_ratings
from rams_core.schedule import Floats
from rams_core.season import Found, Season
from rams_core.settings import RatingSettings

LN_10 = float(np.log(10))


def fit(season: Season, settings: RatingSettings) -> Found:
    schedule, share = season.schedule, season.home_share
    # A team with only forfeits is a set of its own here, and so stands at the average, 0.
    scored = season.is_scored
    point_rating = point_ratings(schedule.only(scored), season.margin[scored], season.is_ranked)
    gap = schedule.gap(point_rating)
    ln_cf = ln_correlation_factor(gap, share)

    if ln_cf is None:
        ln_ewp = ln_wp = np.full(schedule.size, np.nan)
        ln_lor = np.full(len(gap), np.nan)
        played = np.ones(len(gap))
        order = (point_rating, schedule.total(share, 1 - share) / schedule.total(played, played))
    else:
        ln_ewp = ln_cf * point_rating
        ln_lor = ln_likelihoods(ln_cf * gap, share)
        weight = fictitious_weight(settings.fictitious_game_weight, season.outcome)
        # A CF below 1 would reward losing by more.
        ln_wp = bradley_terry.ln_ratings(schedule, share, max(ln_cf, 0) * point_rating, weight)
        ln_wp -= ln_wp[season.sets_zero].mean()
        order = (ln_wp, point_rating)

    return {
        "rams_rank": season.ranks(*order),
        "point_rating": season.by_scores(point_rating),
        "estimated_winning_propensity": season.by_scores(100 * finite_exp(ln_ewp)),
        "winning_propensity": 100 * finite_exp(ln_wp),
        "log10_winning_propensity": 2 + ln_wp / LN_10,
        "lor": np.exp(ln_lor),
        "correlation_factor": None if ln_cf is None else float(finite_exp(ln_cf)),
        "log10_correlation_factor": None if ln_cf is None else ln_cf / LN_10,
        "log10_lar": None if ln_cf is None else float(ln_lor.sum() / LN_10),
    }


def fictitious_weight(chosen: float | None, outcomes: Floats) -> float:
    """Returns any chosen weight, or else 1, which fits the author's lists best.

    Where the games include a tie it is 1/2: the game moves a record by under half its weight, and
    a better record must stay ahead.
    """
    return chosen or (0.5 if (outcomes == 0).any() else 1)


def finite_exp(ln: Floats | float) -> Floats:
    """Returns the exponential, held between 1e-300 and 1e300.

    Early-season odds can pass what a float holds. The log10 columns keep those exact.
    """
    return np.asarray(np.exp(np.clip(ln, -300 * LN_10, 300 * LN_10)))
