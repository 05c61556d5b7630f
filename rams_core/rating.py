"""The one call that rates a season."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from rams_core.correlation_factor import ln_correlation_factor, ln_likelihoods
from rams_core.point_rating import point_ratings
from rams_core.ranks import rank_by
from rams_core.schedule import Floats
from rams_core.season import Season, prepare
from rams_core.winning_propensity import ln_winning_propensities

# Raise this whenever a change moves the numbers: stored days then get a new version.
METHODS_VERSION = 1

LN_10 = float(np.log(10))


@dataclass(frozen=True, eq=False)
class Fit:
    """What a rating found about the season as a whole. Before an upset there is no CF."""

    games: int  # those that entered the fit
    fictitious_game_weight: float
    correlation_factor: float | None
    log10_correlation_factor: float | None
    log10_lar: float | None
    lor: pd.Series  # per fitted game, under the labels of the games frame


class Result(NamedTuple):
    ratings: pd.DataFrame
    fit: Fit


def rate(
    games: pd.DataFrame,
    *,
    ranked_division: str | None = None,
    fictitious_game_weight: float = 0.5,
) -> Result:
    """Rate one season by RAMS (ramsrating.com), and return its teams from best to worst.

    `games` has `home_team`, `away_team`, `home_score` and `away_score`; a row with neither score
    is unplayed. It may also have `home_` and `away_` columns for `team_id`, `division` and
    `conference`, and a `status`. Then only `final` games are fitted, and a `forfeit` counts in
    the record alone. A team takes the last name, division and conference given for it.

    With `ranked_division`, only that division's teams get a rank and set the scales.
    `fictitious_game_weight`, in (0, 0.5], is how hard the Point Rating pulls on Winning Propensity.

    Raises `GamesError` for a missing column, a bad score or a team that plays itself.
    """
    if not 0 < fictitious_game_weight <= 0.5:
        raise ValueError("fictitious_game_weight must be above 0 and at most 0.5.")
    season = prepare(games, ranked_division)
    schedule, share = season.schedule, season.home_share

    point_rating = np.zeros(0)
    if schedule.size:
        point_rating = point_ratings(schedule, season.margin, season.is_ranked)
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
        # A CF below 1 would reward losing by more.
        ln_wp = ln_winning_propensities(
            schedule, share, max(ln_cf, 0) * point_rating, fictitious_game_weight
        )
        ln_wp -= ln_wp[season.is_ranked].mean() if season.is_ranked.any() else ln_wp.mean()
        order = (ln_wp, point_rating)

    rank = np.full(schedule.size, np.nan)
    rank[season.is_ranked] = rank_by(*(key[season.is_ranked] for key in order))
    ratings = _table(
        season,
        rank_by(*order).astype(float),
        component=(schedule.component + 1).astype(float),
        rams_rank=rank,
        point_rating=point_rating,
        estimated_winning_propensity=100 * _finite_exp(ln_ewp),
        winning_propensity=100 * _finite_exp(ln_wp),
        log10_winning_propensity=2 + ln_wp / LN_10,
    )
    fit = Fit(
        games=len(gap),
        fictitious_game_weight=fictitious_game_weight,
        correlation_factor=None if ln_cf is None else float(_finite_exp(ln_cf)),
        log10_correlation_factor=None if ln_cf is None else ln_cf / LN_10,
        log10_lar=None if ln_cf is None else float(ln_lor.sum() / LN_10),
        lor=pd.Series(np.exp(ln_lor), index=season.fitted_games, name="lor"),
    )
    return Result(ratings, fit)


def _finite_exp(ln: Floats | float) -> Floats:
    """Early-season odds can pass what a float holds; the log10 values keep those exact."""
    return np.asarray(np.exp(np.clip(ln, -300 * LN_10, 300 * LN_10)))


def _table(season: Season, overall_rank: Floats, **columns: Floats) -> pd.DataFrame:
    """The teams with their ratings: ranked teams in order, then the rest in order."""
    fitted = pd.DataFrame({**columns, "overall_rank": overall_rank}, index=season.fitted_teams)
    return (
        season.teams.join(fitted)
        .astype({"component": "Int64", "rams_rank": "Int64"})
        .sort_values(["rams_rank", "overall_rank"], kind="stable", ignore_index=True)
        .drop(columns="overall_rank")
    )
