"""The chance that one team is better than another: Andy Dolphin's three routes, and ours."""

import numpy as np
from scipy.special import ndtr

from rams_core.methods.dolphin.likelihood import Likelihoods
from rams_core.methods.dolphin.opponents import opponents_of
from rams_core.methods.dolphin.propagation import Solution, expanded, propagate
from rams_core.methods.dolphin.removal import without_scores
from rams_core.methods.dolphin.strength import (
    fitted_posterior,
    posterior_under,
    strengths,
    usual_prior,
)
from rams_core.schedule import Floats, Ints
from rams_core.season import Season
from rams_core.settings import SportConstants

ROUTES = ("p_fixed_opponents", "p_gaussian", "p_maximum_likelihood", "p_score_blind")

# His figure for how much less sure a rating is without the team's scores.
WIN_LOSS_UNCERTAINTY = 1.4


def superiorities(season: Season, constants: SportConstants, pairs: Ints) -> dict[str, Floats]:
    """Returns P(a > b) for each row of `pairs`, by each of ROUTES."""
    posterior = fitted_posterior(season, constants)
    strength = strengths(season, posterior)
    likelihoods = Likelihoods(opponents_of(season, strength))
    median = likelihoods.median() + (posterior.mean[:-1] - strength.rating)
    sd = WIN_LOSS_UNCERTAINTY * np.hypot(*strength.sd[pairs.T])

    gaussian, most_likely, blind = np.full((3, len(pairs)), np.nan)
    for batch in without_scores(season, posterior, pairs):
        problems, about = batch.problems, posterior.mean[batch.unknowns]
        about[:, :2] = median[pairs[batch.rows]]
        factors = expanded(problems.outcome, problems.edges(about))
        gaussian[batch.rows] = _first_is_better(problems.solve(factors))
        mode = propagate(problems, factors, to_mode=True).mean
        most_likely[batch.rows] = ndtr((mode[:, 0] - mode[:, 1]) / sd[batch.rows])

    if constants.score_variance is not None:
        fixed = posterior_under(season, usual_prior(season, constants), constants.score_variance)
        for batch in without_scores(season, fixed, pairs):
            start = expanded(batch.problems.outcome, np.zeros(batch.games.shape), 1)
            blind[batch.rows] = _first_is_better(propagate(batch.problems, start))

    teams, places = np.unique(pairs, return_inverse=True)
    fixed_opponents = likelihoods.superiority(teams)[places[:, 0], places[:, 1]]
    return dict(zip(ROUTES, (fixed_opponents, gaussian, most_likely, blind), strict=True))


def _first_is_better(solution: Solution) -> Floats:
    mean, covariance, _ = solution
    variance = covariance[:, 0, 0] + covariance[:, 1, 1] - 2 * covariance[:, 0, 1]
    return np.asarray(ndtr((mean[:, 0] - mean[:, 1]) / np.sqrt(variance)))
