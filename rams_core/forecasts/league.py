"""The calls that forecast a league's games and fit its constants."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rams_core.errors import GamesError
from rams_core.forecasts.days import days_of
from rams_core.forecasts.forecaster import Forecaster
from rams_core.forecasts.ordering import in_order_of_play
from rams_core.forecasts.projection import season_outlook, teams_and_records
from rams_core.forecasts.scores import with_scorelines
from rams_core.forecasts.tracker import Tracker
from rams_core.forecasts.tuning import tuned
from rams_core.forecasts.walk import Constants, Walker, ln_likelihoods, walk
from rams_core.games import LISTED, SIDES
from rams_core.season import check_division, is_of_division


@dataclass(frozen=True, eq=False)
class Forecasts:
    """`past` and `coming` have one row per game, under the labels of the games frame."""

    coming: pd.DataFrame  # each scheduled game, from the last season with a result on
    teams: pd.DataFrame  # per team of those seasons, its rating and projected regular season
    walked: pd.DataFrame  # `past`, less the scorelines, which are slow
    _forecaster: Forecaster = field(repr=False)

    @cached_property
    def past(self) -> pd.DataFrame:
        """Returns each final game, as forecast from earlier days."""
        return with_scorelines(self.walked, self._forecaster.sport)

    def __repr__(self) -> str:
        teams = self.teams.sort_values(["season", "forecast_rating"], ascending=[True, False])
        shown = teams[["season", "team", "forecast_rating", "wins", "losses", "projected_wins"]]
        counts = f"{len(self.walked):,} past and {len(self.coming):,} coming games"
        return f"Forecasts of {counts}\n{shown}"

    def pairing(self, home: Hashable, away: Hashable, neutral: bool = False) -> dict[str, Any]:
        """Returns the forecast if two of `teams`, given by id, met now, equally rested."""
        return pairing_of(self._forecaster, self.teams, home, away, neutral)


def pairing_of(
    forecaster: Forecaster, teams: pd.DataFrame, home: Hashable, away: Hashable, is_neutral: bool
) -> dict[str, Any]:
    """Returns the forecast of two of the `teams` of some `Forecasts`."""
    season = int(teams["season"].max())
    teams = teams.drop_duplicates("team_id", keep="last").set_index("team_id", drop=False)
    if home == away or not {home, away} <= set(teams.index):
        raise GamesError("A pairing needs two different teams of the current season.")
    made = forecaster.pairing(season, teams.loc[[home, away]], is_neutral)
    row = with_scorelines(made, forecaster.sport).astype(object).iloc[0]
    return {str(name): value for name, value in row.where(row.notna(), None).items()}


def forecast(
    games: pd.DataFrame,
    *,
    sport: str | None = None,
    ranked_division: str | None = None,
    constants: Constants = None,
    scores_only: bool = False,
    points: Mapping[Any, float] | None = None,
    adjust: Mapping[Any, float] | None = None,
    ratings: Mapping[Any, float] | None = None,
) -> Forecasts:
    """Returns the forecasts of a league's games, each from earlier days alone.

    `games` is as for `rate`, with dates, and with a `season` column if it spans several. Unless
    `scores_only`, it also learns from any `spread_line`, `total_line` and `draw_odds`, and from
    `home_` and `away_` columns for `odds`, `shots` and `starter`.
    `constants` is what `tune` returned, or the name of a fitted set, such as nfl or epl.
    Without it, each day takes the set that has forecast this league best so far.
    Projections leave out games that are `is_postseason`, and count table `points` if given them.
    For the games to come, `ratings` replaces the ratings of the teams whose ids it has, and
    `adjust` adds to them. Both are in points of the score, and an average team is rated 0.

    The result has the frames `past`, `coming` and `teams`, and the method `pairing`. The first two
    have the labels of `games`: for names and dates, use `games.join(result.coming, how="inner")`.
    """
    forecaster = Forecaster(games, sport, ranked_division, constants, scores_only).through()
    if adjust is not None or ratings is not None:
        last = _current(forecaster, forecaster.ordered).query("season == season.max()")
        own = (dict({} if one is None else one) for one in (adjust, ratings))
        forecaster.adjust(int(last["season"].max()), teams_and_records(last), *own)
    return forecasts_by(forecaster, forecaster.ordered, points)


def _current(forecaster: Forecaster, ordered: pd.DataFrame) -> pd.DataFrame:
    """Returns the games that count, from the last season with a result on."""
    current = ordered[ordered["status"].isin(LISTED)]
    current = current[~(current["season"] < forecaster.last_season)]
    if current.empty:
        raise GamesError("No game is played or scheduled, so there is nothing to forecast.")
    return current


def forecasts_by(
    forecaster: Forecaster, ordered: pd.DataFrame, points: Mapping[Any, float] | None
) -> Forecasts:
    """Returns those of the games `in_order_of_play`, whose results the forecaster has read."""
    current = _current(forecaster, ordered)
    seasons = [season_outlook(forecaster, own, points) for _, own in current.groupby("season")]
    coming, teams = zip(*seasons, strict=True)
    return Forecasts(
        with_scorelines(pd.concat(coming), forecaster.sport),
        pd.concat(teams, ignore_index=True),
        forecaster.past,
        forecaster,
    )


def tune(
    games: pd.DataFrame,
    *,
    sport: str | None = None,
    ranked_division: str | None = None,
    constants: Constants = None,
    on_round: Callable[[], None] = lambda: None,
) -> dict[str, float]:
    """Returns the constants that would have forecast these margins best, from scores alone.

    They start from those in use. With `ranked_division`, only games within it are scored.
    """
    played = in_order_of_play(games, scores_only=True).query("status == 'final'")
    check_division(games, ranked_division)
    if played.empty:
        raise GamesError("No game has a final score, so there is nothing to fit.")
    days, is_scored = days_of(played), is_within(played, ranked_division)
    walker, margin = Walker(sport, constants), np.concatenate([d.margin.score for d in days])
    walker.over(days)
    start = walker.margins

    def ln_likelihood(trial: dict[str, float]) -> float:
        made = walk(days, Tracker(start.constants._replace(**trial), start.readings, sport))
        return float(ln_likelihoods(made, margin)[is_scored].sum())

    return tuned(ln_likelihood, start.constants._asdict(), on_round)


def is_within(games: pd.DataFrame, division: str | None) -> np.ndarray:
    home, away = (is_of_division(games[f"{side}_division"], division) for side in SIDES)
    return home & away
