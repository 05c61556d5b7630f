"""A season's past as the forecast saw it: each game from earlier days, and the ratings by day."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd

from rams_core.forecasts.forecaster import Forecaster
from rams_core.forecasts.projection import teams_and_records
from rams_core.games import LISTED, PLAYED, SIDES
from rams_core.recipe import Recipe


@dataclass(frozen=True, eq=False)
class ReplayRecipe(Recipe):
    season: int
    days: Sequence[date]  # on which the ratings are kept
    team_ids: Set[str] | None  # None where anyone may turn up, as with `window_days`
    forecast: str  # `Timeline.forecast_fingerprint`, through the season's last result


class Replay(NamedTuple):
    games: pd.DataFrame  # the forecast, and both teams' ratings, under the games' own labels
    teams: pd.DataFrame  # as_of, team_id and forecast_rating


class _Watch:
    """Takes one season's ratings whenever the forecaster stops at one of its days."""

    def __init__(self, forecaster: Forecaster, recipe: ReplayRecipe) -> None:
        season, has_seasons = recipe.season, recipe.team_ids is not None
        # Where anyone may turn up later in the year, zero is set by those who have played lately.
        first = season if has_seasons else season - 1
        games = forecaster.ordered[forecaster.ordered["season"].between(first, season)]
        teams = teams_and_records(games[games["status"].isin(LISTED)])
        self.recipe, self.rate = recipe, forecaster.rater(season, teams)
        self.ids, self.has_seasons = pd.Index(teams["team_id"]), has_seasons
        self.played = games[games["status"].isin(PLAYED)]
        self.sides = np.array([self.ids.get_indexer(self.played[f"{s}_team_id"]) for s in SIDES])
        self.eves = (self.played["game_date"] - timedelta(1)).to_numpy("datetime64[D]")
        self.is_own = (self.played["season"] == season).to_numpy()
        self.stops: set[date] = {*self.recipe.days, *self.eves[self.is_own].tolist()}
        self.before, self.after = np.full(self.sides.shape, np.nan), dict[date, pd.Series]()

    def take(self, day: date) -> None:
        is_next, eve = self.eves == np.datetime64(day), np.datetime64(day)
        is_wanted, has_played = np.zeros((2, len(self.ids)), bool)
        is_wanted[self.sides[:, self.eves <= eve]] = has_played[self.sides[:, self.eves < eve]] = (
            True
        )
        rating = self.rate(is_wanted, has_played | (self.has_seasons or not has_played.any()))
        self.before[:, is_next] = rating[self.sides[:, is_next]]
        if day in self.recipe.days:
            self.after[day] = pd.Series(rating, self.ids)[has_played]

    def replay(self, past: pd.DataFrame) -> Replay:
        columns = [f"{side}_forecast_rating" for side in SIDES]
        games = pd.DataFrame(self.before.T, self.played.index, columns)[self.is_own]
        rows = [(day, *team) for day, ratings in self.after.items() for team in ratings.items()]
        teams = pd.DataFrame(rows, columns=["as_of", "team_id", "forecast_rating"])
        return Replay(games.join(past, how="inner"), teams)


def replays(
    forecaster: Forecaster, recipes: Sequence[ReplayRecipe]
) -> list[tuple[ReplayRecipe, Replay]]:
    """Returns each season's replay, from one walk of a new forecaster through them all."""
    watches = [_Watch(forecaster, recipe) for recipe in recipes]
    for day, at in sorted((day, at) for at, watch in enumerate(watches) for day in watch.stops):
        forecaster.through(day)
        watches[at].take(day)
    last = max(day for watch in watches for day in watch.stops)
    past = forecaster.through(last + timedelta(1)).past
    return [(watch.recipe, watch.replay(past)) for watch in watches]
