"""Andy Dolphin's ratings that hold a team's opponents at their strengths."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from rams_core.methods.dolphin.strength import Strength
from rams_core.schedule import Bools, Floats, Ints
from rams_core.season import Season


@dataclass(frozen=True)
class Opponents:
    """Every game twice: as the home team met it, and then as the visitor did."""

    strength: Strength
    team: Ints
    opponent: Ints
    advantage: Floats  # h at home, -h away, 0 at a neutral site
    outcome: Floats  # 1, -1, or 0 for a tie
    is_scored: Bools
    level: Floats  # o: the opponent's strength, adjusted for the site
    scale: Floats  # sqrt(1 + d^2), for the opponent's uncertainty d

    def total(self, values: Floats) -> Floats:
        return np.bincount(self.team, values).astype(float, copy=False)


def opponents_of(season: Season, strength: Strength) -> Opponents:
    team, opponent = season.schedule.both_ways
    advantage = _for_each_side(season.site * strength.home_advantage)
    return Opponents(
        strength,
        team=team,
        opponent=opponent,
        advantage=advantage,
        outcome=_for_each_side(season.outcome),
        is_scored=np.tile(season.is_scored, 2),
        level=strength.rating[opponent] - advantage,
        scale=np.hypot(1, strength.sd[opponent]),
    )


def predictive(games: Opponents, result: Floats, days_ago: Floats, form_days: float) -> Floats:
    """Returns strength, plus how much better a team's recent games were than all its games."""
    strength, performance = games.strength, games.level + _for_each_side(result)
    prior_weight = strength.prior_width**-2

    def mean(weight: Floats) -> Floats:
        total = games.total(weight * performance) + prior_weight * strength.prior_mean
        return total / (games.total(weight) + prior_weight)

    recency, weight = np.tile(np.exp(-days_ago / form_days), 2), games.is_scored / games.scale**2
    return strength.rating + mean(recency * weight) - mean(weight)


def schedule_strength(games: Opponents) -> Floats:
    """Returns the one neutral-site opponent against which each team would expect as many wins."""
    edge = games.strength.rating[games.team] - games.level
    wins, losses = games.total(ndtr(edge)), games.total(ndtr(-edge))
    # The smaller share is the one that rounding leaves intact.
    share = np.maximum(np.minimum(wins, losses) / (wins + losses), np.finfo(float).tiny)
    return np.asarray(games.strength.rating + np.sign(wins - losses) * ndtri(share))


def expected_losses(games: Opponents, reference: float) -> Floats:
    """Returns how many of each team's games a team of strength `reference` would lose."""
    return games.total(ndtr(games.level - reference))


def _for_each_side(for_home: Floats) -> Floats:
    return np.concatenate([for_home, -for_home])
