"""The NCAA's Rating Percentage Index."""

import numpy as np
from numpy.typing import ArrayLike

from rams_core.schedule import Floats
from rams_core.season import Found, Season
from rams_core.settings import RatingSettings


def fit(season: Season, settings: RatingSettings) -> Found:
    schedule = season.schedule
    team, opponent = schedule.both_ways
    won = np.append(season.home_share, 1 - season.home_share)
    games, wins = np.bincount(team), np.bincount(team, won)

    def average(values: ArrayLike, counts: ArrayLike) -> Floats:
        total = np.bincount(team, counts)
        means: Floats = np.full(len(total), 0.5)
        np.divide(np.bincount(team, values), total, means, where=total > 0)
        return means

    _, pair = np.unique(team * schedule.size + opponent, return_inverse=True)
    other_games = games[opponent] - np.bincount(pair)[pair]
    other_wins = wins[opponent] - np.bincount(pair, 1 - won)[pair]
    opponents = average(other_wins / np.maximum(other_games, 1), 1.0 * (other_games > 0))
    theirs = average(opponents[opponent], np.ones(len(team)))
    return {"rpi": np.dot(settings.rpi_weights, [wins / games, opponents, theirs])}
