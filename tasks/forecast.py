"""Forecast a league's scheduled games, whenever its games or settings have changed."""

import json
import logging

from prefect import task
from prefect.cache_policies import NO_CACHE

import rams_core
from config.models import Settings
from rams_core.forecasts.scoring import calibration_bins
from warehouse.files import open_master
from warehouse.forecasts import add_forecasts, last_load, newest_set
from warehouse.games import league_games

log = logging.getLogger("rams")

KEY = ["season", "game_id", "game_date", "home_team_id", "away_team_id"]


@task(cache_policy=NO_CACHE, persist_result=False, task_run_name="forecast {name}")
def forecast(settings: Settings, name: str) -> list[str]:
    """Returns why there are no forecasts, if that is so."""
    league = settings.leagues[name]
    described = json.dumps(league.forecast_settings | {"version": rams_core.FORECAST_VERSION})
    with open_master(settings.data_dir) as db:
        load_id, last = last_load(db, name), newest_set(db, name)
        if not load_id or (last and (last["load_id"], last["settings"]) == (load_id, described)):
            return []
        games = league_games(db, name)

    log.info("%s: forecasting", name)
    if league.feed != "espn":  # which lists a postponed game again under a new id
        games["status"] = games["status"].replace("postponed", "scheduled")
    try:
        made = rams_core.forecast(games, **league.forecast_settings)
    except rams_core.GamesError as error:
        return [f"no forecasts were made. {error}"]
    as_of = games.loc[made.past.index, "game_date"].max().date() if len(made.past) else None
    past = games.join(made.past, how="inner")
    bins = calibration_bins(past["p_home_win"], past["home_score"] - past["away_score"])
    with open_master(settings.data_dir) as db:
        add_forecasts(
            db,
            name,
            as_of,
            described,
            bins.to_json(orient="records"),
            made.coming.join(games[KEY]),
            made.teams,
        )
    return []
