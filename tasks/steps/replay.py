"""Store what the forecast made of past games, for the seasons in which that has changed."""

from collections import defaultdict
from pathlib import Path

from config.models import League
from rams_core.games import LISTED, PLAYED
from tasks.analysis.competition.timeline import Timeline
from tasks.analysis.forecasts.replay import ReplayRecipe, replays
from warehouse.files import open_master
from warehouse.replays import add_replay, replayed_seasons, stored_days

KEY = ["game_id", "game_date", "home_team_id", "away_team_id"]


def store_replays(data_dir: Path, league: League, history: Timeline, every_day: bool) -> None:
    """Replays and stores each season whose recipe has changed.

    A season that today's forecast does not walk through is first replayed by a backfill.
    """
    with open_master(data_dir) as db:
        stored, days = replayed_seasons(db, history.league), stored_days(db, history.league)
    games, start_now = history.games, history.first_remembered(history.season_at(history.last_day))
    due = defaultdict[int, list[ReplayRecipe]](list)  # by the season in which their walk starts
    for number, listed in games[games["status"].isin(LISTED)].groupby("season"):
        season, played = int(str(number)), listed["game_date"][listed["status"].isin(PLAYED)]
        start = history.first_remembered(season)
        is_wanted = every_day or start == start_now or season in stored
        if played.empty or not is_wanted or season not in (league.seasons or [season]):
            continue
        teams = None if league.window_days else {*listed["home_team_id"], *listed["away_team_id"]}
        forecast = history.forecast_fingerprint(season, played.max().date())
        recipe = ReplayRecipe(season, days[season], teams, forecast)
        if recipe.fingerprint != stored.get(season):
            due[start].append(recipe)

    for start, recipes in due.items():
        forecaster = history.forecaster(recipes[0].season, keeps=start == start_now)
        made = replays(forecaster, recipes)
        with open_master(data_dir) as db:
            for recipe, replay in made:
                rows = replay.games.join(games[KEY]), replay.teams
                add_replay(db, history.league, recipe.season, recipe.fingerprint, *rows)
