"""Andy Dolphin's strength and win-loss ratings, for one season."""

from dataclasses import dataclass

import numpy as np

from rams_core.methods.dolphin import opponents
from rams_core.methods.dolphin.likelihood import Likelihoods
from rams_core.methods.dolphin.standard import standard_ranks
from rams_core.methods.dolphin.strength import fitted_posterior, strengths
from rams_core.schedule import Floats, Ints
from rams_core.season import Found, Season
from rams_core.settings import RatingSettings

# Time grows with the cube of the teams, and with the square of a team's opponents.
MAX_TEAMS = 16_000
MAX_GAMES = 200_000
MAX_GAMES_OF_A_TEAM = 2000
MOST_TEAMS_WITH_COVARIANCE = 2000  # with more, it is too large to keep for later methods


@dataclass(frozen=True)
class DivisionPrior:
    division: str | None
    mean: float
    width: float


def is_within_limits(season: Season) -> bool:
    return bool(
        season.schedule.size <= MAX_TEAMS
        and len(season.margin) <= MAX_GAMES
        and np.bincount(season.unknowns[:, :2].ravel()).max() <= MAX_GAMES_OF_A_TEAM
    )


def fit(season: Season, settings: RatingSettings) -> Found:
    if not is_within_limits(season):
        return {}
    constants = settings.constants
    posterior = fitted_posterior(season, constants)
    strength = strengths(season, posterior)
    games = opponents.opponents_of(season, strength)
    likelihoods = Likelihoods(games)
    median = likelihoods.median()
    predictive = opponents.predictive(games, posterior.result, season.days_ago, constants.form_days)
    best_first = np.sort(strength.rating[season.sets_zero_by_scores])[::-1]
    reference = best_first[: settings.reference_teams].mean()
    columns: Found = {
        "strength": season.by_scores(strength.rating),
        "strength_sd": season.by_scores(strength.sd),
        "predictive": season.by_scores(predictive),
        "median_likelihood": median,
        "mean_likelihood": likelihoods.mean,
        "mode_likelihood": likelihoods.mode,
        "schedule_strength": opponents.schedule_strength(games),
        "expected_losses": opponents.expected_losses(games, reference),
    }
    score_variance = posterior.score_variance
    is_kept = season.schedule.size <= MOST_TEAMS_WITH_COVARIANCE
    columns |= {
        "opponents": games,
        "strength_covariance": posterior.covariance if is_kept else None,
    }
    del posterior  # its covariance can be gigabytes

    rank, over_next = np.full((2, season.schedule.size), np.nan)
    for teams in season.lists:
        rank[teams], over_next[teams] = _standard(likelihoods.superiority(teams), median[teams])

    members = np.unique(season.division, return_index=True)[1]
    priors = tuple(
        DivisionPrior(name, float(strength.prior_mean[team]), float(strength.prior_width[team]))
        for name, team in zip(season.divisions, members, strict=True)
    )
    return columns | {
        "standard_rank": rank,
        "p_better_than_next": over_next,
        "score_variance": score_variance,
        "home_advantage": strength.home_advantage,
        "division_priors": priors,
    }


def _standard(chance: Floats, median: Floats) -> tuple[Ints, Floats]:
    """Returns the standard ranks, and the chance that each team is better than the next."""
    rank = standard_ranks(chance, median)
    order = np.argsort(rank, kind="stable")
    over_next = np.full(len(rank), np.nan)
    over_next[order[:-1]] = chance[order[:-1], order[1:]]
    return rank, over_next
