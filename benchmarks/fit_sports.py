"""Fit each sport's constants on real seasons: python -m benchmarks.fit_sports

The seasons that the checks use, college football's 2003 and 2015, are left out.
"""

from collections.abc import Sequence
from math import inf

import numpy as np
import pandas as pd

from rams_core.methods.dolphin.opponents import opponents_of, predictive
from rams_core.methods.dolphin.strength import fitted_posterior, strengths
from rams_core.season import prepare
from rams_core.settings import ANY_SPORT, SportConstants
from tests import real_data

FORM_DAYS = (30, 45, 60, 90, 120, 180, 270, 365, 730, 1461, inf)


def season_constants(games: pd.DataFrame, division: str | None) -> tuple[float, float, float]:
    """K, the ranked division's width, and h, with nothing assumed of the sport."""
    season = prepare(games, division)
    fit = fitted_posterior(season, ANY_SPORT)
    # The generic prior would pull a small league's width toward its own, so refit around it.
    for _ in range(20):
        width = fit.prior.width[season.division[season.is_ranked][0]]
        fit = fitted_posterior(season, ANY_SPORT._replace(prior_width=width))
    return fit.score_variance, width, fit.mean[-1]


def form_errors(games: pd.DataFrame, constants: SportConstants, step_days: int) -> np.ndarray:
    """For each of FORM_DAYS, the squared errors in G of forecasting each week from those before."""
    errors = []
    week = (games["game_date"] - games["game_date"].min()).dt.days // step_days
    key = "team_id" if "home_team_id" in games else "team"
    for now in sorted(set(week))[4:]:
        season, coming = prepare(games[week < now], None), games[week == now]
        fit = fitted_posterior(season, constants)
        opponents = opponents_of(season, strengths(season, fit))
        teams = pd.Index(season.teams["team_id"])
        home, away = (teams.get_indexer(coming[f"{side}_{key}"]) for side in ("home", "away"))
        ours, theirs = coming[["home_score", "away_score"]].to_numpy(float).T
        result = (ours - theirs) / np.sqrt(fit.score_variance * np.maximum(ours + theirs, 1))
        result -= fit.mean[-1] * (1 - np.asarray(coming.get("is_neutral", 0), dtype=float))
        ratings = [predictive(opponents, fit.result, season.days_ago, c) for c in FORM_DAYS]
        misses = np.array([result - rating[home] + rating[away] for rating in ratings])
        errors.append(misses[:, (home >= 0) & (away >= 0)] ** 2)
    return np.hstack(errors)


def report(
    name: str, seasons: Sequence[pd.DataFrame], division: str | None = None, step_days: int = 7
) -> None:
    k, width, home = np.mean([season_constants(games, division) for games in seasons], axis=0)
    constants = SportConstants(k, width, home, 0.1, inf)
    errors = np.hstack([form_errors(games, constants, step_days) for games in seasons])
    best = errors.mean(axis=1).argmin()
    gain = errors[-1] - errors[best]
    print(
        f"{name} ({len(seasons)} seasons): K {k:.3g}, width {width:.2f}, h {home:.2f}, "
        f"c {FORM_DAYS[best]} (squared error {gain.mean():.4f} below no fading, "
        f"standard error {gain.std() / np.sqrt(len(gain)):.4f})"
    )


if __name__ == "__main__":
    college = [year for year in range(2001, 2022) if year not in (2003, 2015)]
    report("College football", [real_data.season_of("cfb", year)[0] for year in college], "fbs")
    report("NFL", [real_data.season_of("nfl", year)[0] for year in range(1999, 2026)])
    report("College basketball", [real_data.massey("mbb", year) for year in range(2014, 2019)])
    report("Premier League", [real_data.premier_league(year) for year in range(2005, 2025)])
    report("NHL", [real_data.sports_reference(f"nhl_{year}") for year in (2023, 2024, 2025)])
    report("NBA", [real_data.sports_reference(f"nba_{year}") for year in (2023, 2025)])
    report("MLB", [real_data.retrosheet(year) for year in range(2020, 2024)])
    women = [real_data.women(year).query("status == 'final'") for year in (2024, 2025)]
    report("Women's college basketball", women, "d1")
    every = real_data.internationals()
    cycles = [every[every["season"].between(year - 3, year)] for year in (2006, 2010, 2014)]
    report("Internationals, four years at a time", cycles, step_days=28)
