"""Andy Dolphin's strength rating: each game's result G is N(a - b + h, 1)."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from rams_core.methods.dolphin.matrices import SKETCHED_FROM, Sketch, inverse
from rams_core.schedule import Floats, Ints
from rams_core.season import Season
from rams_core.settings import ALLOWED_RANGES, SportConstants

# How far another division's mean is expected to lie from the ranked one's.
DIVISION_MEAN_SD = 2.0
# The usual width counts for as much as this many teams whose strengths are known.
USUAL_WIDTH_TEAMS = 6
# A long chain of wins fits best with a width of thousands, and P(r) would need as long a grid.
WIDEST_PRIOR = ALLOWED_RANGES["prior_width"][1]
SKETCHED_ROUNDS = 4
MAX_ROUNDS = 500
WIDTH_WITHIN = 1e-8


@dataclass(frozen=True)
class Prior:
    """A Gaussian for each division, whose own mean is uncertain, and one for home advantage.

    The unknowns, here and in `Posterior`, are each team's rating and then h.
    """

    division: Ints  # per team
    width: Floats  # per division
    mean_sd: Floats  # per division; 0 for the one whose mean defines zero
    home: float
    home_sd: float

    @property
    def pull(self) -> Floats:
        """Returns, per division, what its teams' total is multiplied by to give its mean."""
        return self.mean_sd**2 / (self.width**2 + np.bincount(self.division) * self.mean_sd**2)

    def means(self, rating: Floats) -> Floats:
        return self.pull * np.bincount(self.division, rating)

    @property
    def shift(self) -> Floats:
        """Returns the precision times the mean."""
        return np.append(np.zeros(len(self.division)), self.home / self.home_sd**2)

    def covariance(self, season: Season, weight: Floats) -> Floats:
        """Returns the unknowns' covariance, once each edge is measured with precision `weight`."""
        size = len(self.division) + 1
        return np.ascontiguousarray(inverse(self.precision(season, weight))[:size, :size])

    def precision(self, season: Season, weight: Floats) -> sparse.coo_array:
        """Returns the precision of the unknowns, followed by the divisions' uncertain means."""
        size, is_uncertain = len(self.division) + 1, self.mean_sd > 0
        # The divisions' uncertain means are unknowns for now, which keeps the matrix sparse.
        team = np.flatnonzero(is_uncertain[self.division])
        its_mean = size - 1 + is_uncertain.cumsum()[self.division[team]]
        of_team = self.width[self.division] ** -2
        of_mean = (np.bincount(self.division) / self.width**2)[is_uncertain]
        diagonal = np.concatenate(
            [of_team, [self.home_sd**-2], of_mean + self.mean_sd[is_uncertain] ** -2]
        )
        every, unknowns, signs = np.arange(len(diagonal)), season.unknowns, season.signs
        games = weight[:, None, None] * signs[:, :, None] * signs[:, None, :]
        cells = np.concatenate([games.ravel(), -of_team[team], -of_team[team], diagonal])
        rows = np.concatenate([unknowns.repeat(3), team, its_mean, every])
        columns = np.concatenate([np.tile(unknowns, 3).ravel(), its_mean, team, every])
        return sparse.coo_array((cells, (rows, columns)), (len(diagonal), len(diagonal)))


@dataclass(frozen=True)
class Posterior:
    prior: Prior
    score_variance: float
    result: Floats  # G, per game, for the home team
    mean: Floats
    covariance: Floats


@dataclass(frozen=True)
class Strength:
    """Per team, relative to the ranked teams' average. With only forfeits, it is the prior's."""

    rating: Floats
    sd: Floats
    prior_mean: Floats
    prior_width: Floats
    home_advantage: float


def usual_prior(season: Season, constants: SportConstants) -> Prior:
    """Returns the prior that the settings alone give. It reads no score."""
    divisions = len(season.divisions)
    has_ranked = np.bincount(season.division, season.is_ranked) > 0
    defines_zero = (has_ranked & (has_ranked.sum() == 1)) | (divisions == 1)
    return Prior(
        season.division,
        np.full(divisions, constants.prior_width, float),
        np.where(defines_zero, 0, DIVISION_MEAN_SD),
        constants.home_advantage,
        constants.home_advantage_sd,
    )


def posterior_under(season: Season, prior: Prior, score_variance: float | None) -> Posterior:
    """Returns the posterior. With no `score_variance`, K makes the scores most probable."""
    covariance = prior.covariance(season, season.is_scored.astype(float))
    return Posterior(prior, *_solved(season, prior, covariance.dot, score_variance), covariance)


def _solved(
    season: Season,
    prior: Prior,
    times_covariance: Callable[[Floats], Floats],
    score_variance: float | None,
) -> tuple[float, Floats, Floats]:
    """Returns K, each game's result, and the unknowns' means."""
    raw = season.margin / np.sqrt(np.maximum(season.total, np.finfo(float).tiny))
    from_scores, from_prior = map(times_covariance, (season.per_unknown(raw), prior.shift))
    if score_variance is None:
        # 1/sqrt(K) solves a quadratic. One fictitious game keeps K above 0 when all are ties.
        a, b = raw @ (raw - season.edges(from_scores)) + 1, raw @ season.edges(from_prior)
        games = season.is_scored.sum() + 1
        score_variance = float((2 * a / (b + np.sqrt(b**2 + 4 * a * games))) ** 2)
    scale = score_variance**-0.5
    return score_variance, scale * raw, scale * from_scores + from_prior


def fitted_posterior(season: Season, constants: SportConstants) -> Posterior:
    """Returns the posterior under the widths that make this season's scores most probable."""
    prior = usual_prior(season, constants)
    # In a large league each round's inverse takes seconds, so start from near the answer.
    for _ in range(SKETCHED_ROUNDS if season.schedule.size > SKETCHED_FROM else 0):
        prior = replace(prior, width=_sketched_width(season, prior, constants))
    tried: list[tuple[Floats, Floats]] = []
    for _ in range(MAX_ROUNDS):
        posterior = posterior_under(season, prior, constants.score_variance)
        width = _next_width(prior, posterior.mean[:-1], _doubt(posterior), constants)
        if np.abs(width / prior.width - 1).max() < WIDTH_WITHIN:
            return posterior
        del posterior  # before the next is made
        tried = [*tried[-len(width) :], (np.log(width), np.log(width / prior.width))]
        prior = replace(prior, width=np.exp(_extrapolated(tried)))
    raise ArithmeticError("The widths of the priors did not converge.")


def _next_width(prior: Prior, rating: Floats, doubt: Floats, constants: SportConstants) -> Floats:
    spread = np.bincount(prior.division, (rating - prior.means(rating)[prior.division]) ** 2)
    # MacKay's update: divide by how many teams the games have really measured.
    teams = np.bincount(prior.division)
    measured = np.maximum(teams * (1 - prior.pull) - doubt / prior.width**2, 0)
    usual = USUAL_WIDTH_TEAMS * constants.prior_width**2
    return np.asarray(
        np.sqrt((spread + usual) / (measured + USUAL_WIDTH_TEAMS)).clip(max=WIDEST_PRIOR)
    )


def _doubt(posterior: Posterior) -> Floats:
    """Returns, per division, the total variance of its teams' ratings about its mean."""
    prior, covariance = posterior.prior, posterior.covariance
    teams, pull = np.bincount(prior.division), prior.pull
    members = np.equal.outer(np.append(prior.division, -1), np.arange(len(teams))).astype(float)
    total_variance = (members * (covariance @ members)).sum(axis=0)
    return np.asarray(covariance.diagonal() @ members - (2 - teams * pull) * pull * total_variance)


def _sketched_width(season: Season, prior: Prior, constants: SportConstants) -> Floats:
    """Returns the next widths to about a percent, without an inverse."""
    sketch = Sketch(prior.precision(season, season.is_scored.astype(float)))
    *_, mean = _solved(season, prior, sketch.times, constants.score_variance)
    doubt = np.bincount(prior.division, sketch.variances[: len(prior.division)]).astype(float)
    return _next_width(prior, mean[:-1], doubt, constants)


def _extrapolated(tried: list[tuple[Floats, Floats]]) -> Floats:
    """Returns the next ln widths by Anderson's acceleration, since each round costs an inverse.

    `tried` has some updates, and how far each moved.
    """
    updates, moves = (np.array(column) for column in zip(*tried, strict=True))
    if len(tried) == 1 or np.abs(moves[-1]).max() >= np.abs(moves[-2]).max():
        return np.asarray(updates[-1])
    mix = np.linalg.lstsq(np.diff(moves, axis=0).T, moves[-1], rcond=1e-8)[0]
    return np.asarray(updates[-1] - np.clip(mix @ np.diff(updates, axis=0), -0.3, 0.3))


def strengths(season: Season, posterior: Posterior) -> Strength:
    rating, covariance, prior = posterior.mean[:-1], posterior.covariance[:-1, :-1], posterior.prior
    average = season.sets_zero_by_scores / season.sets_zero_by_scores.sum()
    with_average = covariance @ average
    variance = covariance.diagonal() - 2 * with_average + average @ with_average
    return Strength(
        rating=rating - average @ rating,
        sd=np.sqrt(np.maximum(variance, 0)),
        prior_mean=prior.means(rating)[prior.division] - average @ rating,
        prior_width=prior.width[prior.division],
        home_advantage=float(posterior.mean[-1]),
    )
