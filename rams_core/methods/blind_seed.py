"""A strict order for seeding: ours. It breaks a shared score-blind rank without reading a score."""

import numpy as np

from rams_core.ranks import lots, rank_by
from rams_core.schedule import Floats
from rams_core.season import Found, Season
from rams_core.settings import RatingSettings


def fit(season: Season, settings: RatingSettings, earlier: Found) -> Found:
    if "blind_rank" not in earlier:
        return {}
    rank, schedule = earlier["blind_rank"], season.schedule
    is_among = 1.0 * (schedule.gap(rank) == 0)
    games = schedule.total(is_among, is_among)
    lead = schedule.total(is_among * season.outcome, -is_among * season.outcome)
    keys = -rank, lead / np.maximum(games, 1), earlier["no_score_rating"]

    def is_by_lot(teams: np.ndarray) -> Floats:
        shared = rank_by(*(key[teams] for key in keys))
        return np.asarray(np.bincount(shared)[shared] > 1, float)

    return {
        "blind_seed": season.ranks(*keys, lots(season.teams["team_id"])),
        "is_seed_by_lot": season.by_list(is_by_lot),
    }
