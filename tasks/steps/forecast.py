"""Forecast a league's scheduled games, whenever its games or settings have changed."""

import json
import logging
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import pandas as pd
from duckdb import DuckDBPyConnection

import rams_core
from config.models import Settings
from rams_core.competition import TABLE_VERSION
from rams_core.forecasts.forecaster import Forecaster
from rams_core.forecasts.scoring import calibration_bins
from rams_core.recipe import Recipe
from tasks.analysis.competition.histories import stored_history
from tasks.analysis.competition.timeline import Timeline
from tasks.analysis.forecasts.projections import projected
from tasks.analysis.forecasts.track_record import track_record
from tasks.analysis.forecasts.wider import sources_of
from tasks.ingest.reconcile import matcher
from tasks.steps.replay import store_replays
from warehouse.appending import append, append_set
from warehouse.files import open_master
from warehouse.forecasts import last_load, made_ahead, newest_set, stranded_games
from warehouse.games import stored_games

log = logging.getLogger("rams")


@dataclass(frozen=True, eq=False)
class ForecastRecipe(Recipe):
    history: Timeline
    made_ahead: pd.DataFrame  # the stored forecasts of the games that have since been played
    settings: str  # as they are stored, with the forecast's version
    load_id: int | None  # by which the odds know that the newest games were forecast
    table_version: int = TABLE_VERSION


class MadeForecasts(NamedTuple):
    as_of: date | None
    scores: tuple[str, str]  # the calibration and the track record, in JSON
    coming: pd.DataFrame
    teams: pd.DataFrame


def make_forecasts(recipe: ForecastRecipe) -> MadeForecasts:
    history = recipe.history
    made, coming, teams = projected(history, _walked(history))
    past = history.games.join(made.walked, how="inner")
    as_of = past["game_date"].max().date() if len(past) else None
    bins = calibration_bins(past["p_home_win"], past["home_score"] - past["away_score"])
    record = track_record(past, recipe.made_ahead, history.forecast_settings["ranked_division"])
    return MadeForecasts(as_of, (bins.to_json(orient="records"), json.dumps(record)), coming, teams)


def forecast_league(settings: Settings, recipe: ForecastRecipe, every_day: bool) -> list[str]:
    """Returns why there are no forecasts, if that is so, or what they go without."""
    history, fingerprint = recipe.history, recipe.fingerprint
    if history.games.empty:
        return []
    with open_master(settings.data_dir) as db:
        last = newest_set(db, history.league)
    try:
        store_replays(settings.data_dir, settings.leagues[history.league], history, every_day)
        if last and last["fingerprint"] == fingerprint:
            _walked(history)  # since a new release has kept no state yet
            return []
        log.info("%s: forecasting", history.league)
        made = make_forecasts(recipe)
    except rams_core.GamesError as error:
        return [f"no forecasts were made. {error}"]
    with open_master(settings.data_dir) as db:
        append_set(
            db,
            "forecast_sets",
            {"game_forecasts": made.coming, "team_forecasts": made.teams},
            league=history.league,
            as_of=made.as_of,
            load_id=recipe.load_id,
            settings=recipe.settings,
            fingerprint=fingerprint,
            calibration=json.loads(made.scores[0]),
            track_record=made.scores[1],
        )
    return list(history.wider.notices) if history.wider else []


def forecast_recipe(settings: Settings, name: str) -> ForecastRecipe:
    league = settings.leagues[name]
    described = league.forecast_settings | {"version": rams_core.FORECAST_VERSION}
    if sources := sources_of(settings, name, league):
        described["wider"] = sources
    with open_master(settings.data_dir) as db:
        _follow_games(db, name)
        return ForecastRecipe(
            stored_history(db, name, described),
            made_ahead(db, name),
            json.dumps(described),
            last_load(db, name),
        )


def _walked(history: Timeline) -> Forecaster:
    """Returns a forecaster that has read every result, and has kept its states on the way."""
    return history.forecaster(history.season_at(history.last_day), keeps=True).through()


def _follow_games(db: DuckDBPyConnection, name: str) -> None:
    """Keep forecasts with their games, where a new date or name has given those another key."""
    key = matcher.GAME_KEY
    new_key = [f"new_{column}" for column in key]
    for load_id, stranded in stranded_games(db, name).groupby("ended_by"):
        seasons = sorted(set(stranded["new_season"].tolist()))
        old, new = (stored_games(db, name, seasons, before) for before in (int(str(load_id)), None))
        heirs = matcher.heirs(old, new)
        steps = old.loc[heirs.index, key].set_axis(new_key, axis=1).join(heirs)
        moved = stranded.merge(steps, on=new_key, suffixes=("", "_again"))
        moved[new_key] = new.loc[moved["heir"], key].set_axis(moved.index)
        moved["is_turned"] ^= moved["is_turned_again"]
        moves = moved[[*key, *new_key, "is_turned"]]
        append(db, "game_moves", moves, league=name, load_id=last_load(db, name))
