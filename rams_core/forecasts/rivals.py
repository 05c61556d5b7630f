"""The forecasts that a backtest compares with ours, each made from earlier days alone.

Each gives an expected margin and the home team's expected share of the win.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd
from scipy.special import expit, gammainc, ndtr

from rams_core.forecasts.constants import EloConstants, FittedSet
from rams_core.forecasts.days import Day, days_of, market_chances
from rams_core.forecasts.walk import SPORTS_HEAD_START
from rams_core.methods.dolphin.opponents import opponents_of, predictive
from rams_core.methods.dolphin.ratings import is_within_limits
from rams_core.methods.dolphin.strength import fitted_posterior, strengths
from rams_core.methods.rams.ratings import LN_10
from rams_core.methods.rams.ratings import fit as fit_rams
from rams_core.schedule import Floats
from rams_core.season import prepare
from rams_core.settings import RatingSettings

ELO_SCALE = 400


def elo(played: pd.DataFrame, sets: Sequence[FittedSet]) -> pd.DataFrame:
    """Elo with margins. Like ours, it takes each day the constants that have done best so far."""
    days = days_of(played)
    made = np.array([elo_walk(days, one.elo) for one in sets])
    won = np.concatenate([(np.sign(day.margin.score) + 1) / 2 for day in days])
    each = won * np.log(made[..., 1]) + (1 - won) * np.log(1 - made[..., 1])
    scores = np.column_stack([[SPORTS_HEAD_START, *[0] * (len(sets) - 1)], each]).cumsum(axis=1)
    best = scores[:, played["game_date"].searchsorted(played["game_date"])].argmax(axis=0)
    return pd.DataFrame(made[best, np.arange(len(won))], played.index, ["expected_margin", "share"])


def elo_walk(days: Sequence[Day], c: EloConstants) -> Floats:
    """Per game, the margin and the share. A running regression turns gaps into points."""
    rating: defaultdict[Hashable, float] = defaultdict(float)
    rows, season, products, squares, margins = [], None, 0.0, 1e-9, np.zeros(2)
    for day in days:
        if season is not None and day.season > season:
            mean = np.mean([*rating.values()])
            rating.update({team: c.keep * (value - mean) for team, value in rating.items()})
        season, margin = max(day.season, season or day.season), day.margin.score
        pairs = [(home.team, away.team) for home, away in zip(day.home, day.away, strict=True)]
        first = 0 if season == days[0].season else -c.newcomer_handicap
        for team in {team for pair in pairs for team in pair} - rating.keys():
            rating[team] = first
        gap = np.array([rating[home] - rating[away] for home, away in pairs]) + c.home * day.site
        odds = LN_10 * gap / ELO_SCALE
        rows.append(
            np.column_stack([gap * products / squares, expit((c.slope * odds).clip(-12, 12))])
        )
        margins += np.abs(margin).sum(), len(margin)
        usual = max(margins[0] / margins[1], 1e-9)
        # As at FiveThirtyEight, a favourite's margin counts for less, or ratings would run away.
        size = (0.2 + np.abs(margin) / usual) ** c.margin_power
        size /= np.maximum(0.3, 1 + np.sign(margin) * gap / 2200)
        gains = c.k * size * ((np.sign(margin) + 1) / 2 - expit(odds))
        for (home, away), gain in zip(pairs, gains, strict=True):
            rating[home] += gain
            rating[away] -= gain
        products, squares = products + gap @ margin, squares + gap @ gap
    return np.vstack(rows)


def market(games: pd.DataFrame, has_few_goals: bool) -> pd.DataFrame:
    """Each game's own lines and odds."""
    p_home, p_tie = market_chances(games)
    columns = {"expected_margin": games["spread_line"], "expected_total": games["total_line"]}
    over = gammainc(3, games["total_line"]) if has_few_goals else np.nan
    return pd.DataFrame(columns).assign(p_home_win=p_home, p_tie=p_tie, p_over_2_5=over)


def within_season(season: pd.DataFrame, settings: RatingSettings) -> dict[str, pd.DataFrame]:
    """RAMS, and Andy Dolphin's predictive rating. A team that has not played counts as average."""
    found = {name: np.tile([0, 0.5], (len(season), 1)) for name in ("RAMS", "Dolphin predictive")}
    first = 0
    for day in days_of(season):
        earlier, today = season.iloc[:first], slice(first, first := first + len(day.site))
        if earlier.empty:
            continue
        known = prepare(earlier, settings.ranked_division)
        teams = pd.Index(known.teams["team_id"])
        home, away = (
            teams.get_indexer(pd.Index([side.team for side in sides]))
            for sides in (day.home, day.away)
        )

        def both(
            values: Floats, unknown: float = 0, sides: tuple[np.ndarray, ...] = (home, away)
        ) -> Floats:
            return np.append(values, unknown)[list(sides)]

        rams = fit_rams(known, settings)
        ln_wp = np.nan_to_num(LN_10 * (rams["log10_winning_propensity"] - 2))
        gaps = [-np.diff(both(rating), axis=0)[0] for rating in (rams["point_rating"], ln_wp)]
        found["RAMS"][today] = np.column_stack([gaps[0], expit(gaps[1])])

        if is_within_limits(known):
            fit = fitted_posterior(known, settings.constants)
            strength = strengths(known, fit)
            opponents = opponents_of(known, strength)
            rating = predictive(opponents, fit.result, known.days_ago, settings.constants.form_days)
            edge = -np.diff(both(rating), axis=0)[0] + strength.home_advantage * day.site
            doubt = np.sqrt(
                1 + (both(strength.sd, settings.constants.prior_width) ** 2).sum(axis=0)
            )
            points = np.sqrt(fit.score_variance * known.total.mean())
            found["Dolphin predictive"][today] = np.column_stack(
                [edge * points, ndtr(edge / doubt)]
            )
    return {
        name: pd.DataFrame(values, season.index, ["expected_margin", "share"])
        for name, values in found.items()
    }
