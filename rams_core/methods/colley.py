"""Wesley Colley's matrix rating (colleyrankings.com), from wins and losses alone."""

import numpy as np

from rams_core.season import Found, Season
from rams_core.settings import RatingSettings


def fit(season: Season, settings: RatingSettings) -> Found:
    """Returns the r for which (2 + games) r - the opponents' r = 1 + (wins - losses) / 2."""
    schedule, outcome = season.schedule, season.outcome
    target = 1 + schedule.total(outcome, -outcome) / 2
    weight, anchor = np.ones(len(outcome)), np.full(schedule.size, 2.0)
    return {"colley": schedule.solve(weight, anchor, target, tolerance=1e-13)}
