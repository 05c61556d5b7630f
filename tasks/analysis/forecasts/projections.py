"""Coming games and final records, by the league's own idea of its regular season."""

from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from rams_core.competition.format import PLAYOFFS, REGULAR, SPLIT
from rams_core.competition.season import SeasonState
from rams_core.competition.table.owed import as_fixtures
from rams_core.forecasts.forecaster import Forecaster
from rams_core.forecasts.league import Forecasts, forecasts_by
from rams_core.forecasts.ordering import in_order_of_play
from rams_core.forecasts.projection import teams_and_records
from rams_core.games import OPEN, PLAYED, is_between, is_played_by
from tasks.analysis.competition.timeline import Timeline

GAME_KEY = ["season", "game_id", "game_date", "home_team_id", "away_team_id"]


class Projected(NamedTuple):
    made: Forecasts
    coming: pd.DataFrame  # rows of game_forecasts
    teams: pd.DataFrame  # rows of team_forecasts


def projected(history: Timeline, forecaster: Forecaster, as_of: date | None = None) -> Projected:
    """Returns the coming games and the projected records.

    The forecaster must have walked through the day, which by default is the last.
    """
    current = history.season_at(as_of or history.last_day)
    games, points_now = history.remembered(history.games, current), dict[tuple[int, str], float]()
    points = history.setups[current].rules.table.points if current in history.setups else None
    last = current if as_of else max(history.setups, default=current)
    open_seasons = [season for season in history.setups if current <= season <= last]
    others = games[
        ~games["season"].isin(open_seasons) & (games["season"] >= forecaster.last_season)
    ]
    parts = [others[is_played_by(others, as_of)] if as_of else others]
    for season in open_seasons:
        now, _ = history.asked(season, as_of)
        parts.append(_as_forecast(now))
        if points and now.teams["is_listed"].any() and not now.setup.refusal:
            own = now.table().teams.set_index("team_id")["table_points"]
            points_now |= {(season, str(team)): so_far for team, so_far in own.items()}

    games = pd.concat(parts, ignore_index=True)
    made = forecasts_by(forecaster, in_order_of_play(games, forecaster.scores_only), points)
    coming = made.coming.drop(columns="expected_total").join(games[GAME_KEY])
    keys = zip(made.teams["season"], made.teams["team_id"], strict=True)
    so_far = np.array([points_now.get(key, np.nan) for key in keys])
    teams = made.teams.assign(projected_points=so_far + made.teams["points_to_come"])
    setup = history.setups.get(current)
    if window := setup and not points and setup.rating_settings.get("window_days"):
        teams = _over_the_window(teams, history.games[is_played_by(history.games, as_of)], window)
    return Projected(made, coming[coming["game_id"].notna()], teams.drop(columns="points_to_come"))


def _over_the_window(teams: pd.DataFrame, results: pd.DataFrame, days: int) -> pd.DataFrame:
    """Returns the records with the earlier seasons' results that a window of days still rates."""
    rated = results[results["game_date"] > results["game_date"].max() - pd.Timedelta(days=days)]
    teams = teams.copy()
    for season, own in teams.groupby("season"):
        earlier = teams_and_records(rated[rated["season"] < season].assign(is_postseason=False))
        for kind in ("wins", "losses", "ties"):
            more = earlier.set_index("team_id")[kind].reindex(own["team_id"], fill_value=0)
            for column in own.filter(regex=f"^(projected_)?{kind}").columns:
                teams.loc[own.index, column] += more.to_numpy(int)
    return teams


def _as_forecast(now: SeasonState) -> pd.DataFrame:
    """Returns the games as the forecast takes them.

    To the projections, any game that does not count in the table is as a playoff game.
    """
    games, made = now.games, now.owed.fixtures[now.owed.fixtures["game_id"].isna()]
    is_later = games["status"].isin(PLAYED) & ~is_played_by(games, now.day)
    owed = now.owed_ids
    if is_later.any():  # on a past day, a playoff game was known only as the next of a known tie
        late = games[is_later & (games["stage"] == PLAYOFFS)]
        ties = [late["game_id"][is_between(late, *tie.known_teams)] for tie in now.open_pairings]
        owed = [*now.coming["game_id"].dropna(), *(one for own in ties for one in own[:1])]
    is_owed = games["game_id"].isin(owed)
    known = games[(is_owed | ~games["status"].isin(OPEN)) & ~is_later]
    games = pd.concat([known, as_fixtures(games[is_later & is_owed])]).sort_index()
    games = games.assign(
        status=games["status"].mask(is_owed, "scheduled"),
        is_postseason=~games["stage"].isin([REGULAR, SPLIT]),
    )
    return pd.concat([games, made]) if len(made) else games
