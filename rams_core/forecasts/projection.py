"""A season's coming games, and its final records."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rams_core.forecasts.forecaster import Forecaster
from rams_core.forecasts.prospects import Prospects
from rams_core.forecasts.scores import with_scores
from rams_core.games import PLAYED
from rams_core.schedule import Floats

BATCHES, SEASONS_AT_ONCE, SEED = 8, 500, 0


def season_outlook(
    forecaster: Forecaster, season: pd.DataFrame, points: Mapping[Any, float] | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Returns the scheduled games' forecasts; and per team, its rating, record and projected
    record."""
    teams, number = teams_and_records(season), int(season["season"].iloc[0])
    scheduled = season[season["status"] == "scheduled"]
    whole = forecaster.prospects(number, teams, scheduled)
    regular = whole.of_fixtures(~scheduled["is_postseason"].to_numpy(bool))
    low, high = np.quantile(_wins(regular), [0.05, 0.95], axis=1, method="inverted_cdf")
    ends = projected_records(teams, regular, points).drop(
        columns=["games_left", "remaining_schedule"]
    )
    ranges = {
        "projected_wins_low": teams["wins"] + low,
        "projected_wins_high": teams["wins"] + high,
    }
    to_come = ends.pop("points_to_come")
    teams = teams.assign(season=number).join(ends).assign(**ranges, points_to_come=to_come)
    return with_scores(whole.made, scheduled.index), teams


def projected_records(
    so_far: pd.DataFrame,
    prospects: Prospects,
    points: Mapping[Any, float] | None,
    weight: Floats | float = 1,
) -> pd.DataFrame:
    """Returns each team's rating and final record, from its `wins`, `losses` and `ties` so far."""
    to_come = prospects.projected(points, weight)
    ends = {
        f"projected_{one}": so_far[one] + to_come.pop(one) for one in ("wins", "losses", "ties")
    }
    found = pd.DataFrame({"forecast_rating": prospects.rating, **ends})
    return found.join(to_come.rename(columns={"points": "points_to_come"}))


def _wins(prospects: Prospects) -> np.ndarray:
    rng = np.random.default_rng(SEED)
    won = np.zeros((BATCHES, len(prospects.rating), SEASONS_AT_ONCE), np.int32)
    for batch in won:
        leads = prospects.leads(rng, prospects.strengths(rng, SEASONS_AT_ONCE))
        for teams, own in ((prospects.home, leads), (prospects.away, -leads)):
            for team, is_won in zip(teams, own > prospects.tie_width, strict=True):
                batch[team] += is_won
    return np.hstack(list(won))


def teams_and_records(season: pd.DataFrame) -> pd.DataFrame:
    """Returns the teams, with their records in the regular season."""
    is_counted = season["status"].isin(PLAYED) & ~season["is_postseason"].astype(bool)
    margin = (season["home_score"] - season["away_score"]).where(is_counted)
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
