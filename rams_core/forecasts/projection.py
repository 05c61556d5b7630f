"""Final records, by playing out the rest of a season many times."""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np
import pandas as pd

from rams_core.forecasts.tracker import Day, Side, Tracker
from rams_core.schedule import Floats

SIMULATIONS = 4000
SEED = 0


def season_outlook(
    tracker: Tracker, season: pd.DataFrame, coming: Sequence[Day], forecasts: Floats, today: int
) -> pd.DataFrame:
    """Per team of `season`: its rating now, its record, and its projected record."""
    teams = _teams(season)
    sides = [
        Side(*row) for row in teams[["team_id", "division", "conference"]].fillna("").to_numpy()
    ]
    # Bring every team up to the first coming game, so that all can be drawn together.
    tracker = deepcopy(tracker)
    start, nothing = coming[0].number if coming else today, np.zeros(len(sides))
    places, _ = tracker.arrive(
        Day(start, int(season["season"].iloc[0]), sides, sides, nothing, nothing)
    )
    unknowns = np.append(places[:, 0], places[0, 2])  # the teams, and home advantage
    covariance = tracker.state.covariance[np.ix_(unknowns, unknowns)]

    index = pd.Index(teams["team_id"])
    won, expected = np.zeros((SIMULATIONS, len(teams)), np.int32), np.zeros((3, len(teams)))
    if coming:
        rng = np.random.default_rng(SEED)
        draws = rng.multivariate_normal(0 * unknowns, covariance, SIMULATIONS, method="cholesky")
        last_day, first = np.full(len(teams), start), 0
        for day in coming:
            mean, sd, p_home, p_tie = forecasts[first : (first := first + len(day.site))].T
            home, away = (
                index.get_indexer(pd.Index([side.team for side in one]))
                for one in (day.home, day.away)
            )
            playing = np.union1d(home, away)
            drift = tracker.constants.drift * np.sqrt((day.number - last_day[playing]) / 100)
            draws[:, playing] += drift * rng.standard_normal((SIMULATIONS, len(playing)))
            last_day[playing] = day.number

            luck = draws[:, home] - draws[:, away] + draws[:, -1:] * day.site
            luck += rng.standard_normal(luck.shape)
            lead = (tracker.constants.sharpness * mean + tracker.game_sd * luck) / sd
            p_away = 1 - p_home - p_tie
            for team, own_lead, chances in (
                (home, lead, [p_home, p_away]),
                (away, -lead, [p_away, p_home]),
            ):
                np.add.at(won.T, team, tracker.tie_width < own_lead.T)
                np.add.at(expected.T, team, np.transpose([*chances, p_tie]))

    low, high = np.quantile(won, [0.05, 0.95], axis=0, method="inverted_cdf")
    return teams.assign(
        forecast_rating=tracker.state.mean[places[:, 0]],
        projected_wins=teams["wins"] + expected[0],
        projected_losses=teams["losses"] + expected[1],
        projected_ties=teams["ties"] + expected[2],
        projected_wins_low=teams["wins"] + low,
        projected_wins_high=teams["wins"] + high,
    )


def _teams(season: pd.DataFrame) -> pd.DataFrame:
    margin = (season["home_score"] - season["away_score"]).where(
        season["status"].isin(["final", "forfeit"])
    )
    names = ["team_id", "team", "division", "conference"]
    sides = [
        season[[f"{side}_{name}" for name in names]]
        .set_axis(names, axis=1)
        .assign(wins=own > 0, losses=own < 0, ties=own == 0, day=season["game_date"])
        for side, own in (("home", margin), ("away", -margin))
    ]
    how = dict.fromkeys(names[1:], "last") | dict.fromkeys(["wins", "losses", "ties"], "sum")
    return (
        pd.concat(sides).sort_values("day", kind="stable").groupby("team_id").agg(how).reset_index()
    )
