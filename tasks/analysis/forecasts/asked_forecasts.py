"""Forecasts that are not stored: of any pairing, on a past day, or with a user's adjustments."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any, cast

import pandas as pd

from config.errors import RamsError
from rams_core.competition.table.membership import links_of
from rams_core.forecasts.forecaster import Forecaster
from rams_core.forecasts.league import pairing_of
from rams_core.forecasts.projection import teams_and_records
from rams_core.games import LISTED, is_played_by
from tasks.analysis.answers import as_rows
from tasks.analysis.competition.chances import BEST_FIRST
from tasks.analysis.competition.timeline import Timeline
from tasks.analysis.forecasts.predict import Outlook, stored_outlook
from tasks.analysis.forecasts.projections import projected
from tasks.analysis.question import Question
from tasks.analysis.source import LeagueSource
from tasks.analysis.teams import find_team
from warehouse.forecasts import required_set
from warehouse.rows import Forecast, ForecastSet, Team

ABOUT_A_GAME = [
    *("season", "week", "game_id", "game_date"),
    *("home_team_id", "home_team", "away_team_id", "away_team", "is_neutral"),
]


def fresh_outlook(
    source: LeagueSource, asked: Question, pair: Sequence[str], is_neutral: bool
) -> Outlook:
    """Returns the coming games, or else `pair` with the first at home, by the stored settings."""
    db, league, history = source.archive_for("predict"), source.name, source.timeline
    as_of, adjustments = asked.as_of, asked.adjustments
    season = source.season_of_forecast(Question(as_of=as_of or history.last_day))
    forecaster, where = history.forecaster(season).through(as_of or date.max), f"{league} {season}"
    games, notices = forecaster.ordered, list[str]()
    if adjustments:
        listed = games[(games["season"] == season) & games["status"].isin(LISTED)]
        teams = pd.concat([teams_and_records(listed), history.entrants(season)], ignore_index=True)
        notices.append(adjustments.apply(forecaster, season, teams, where))
    if as_of or adjustments:
        made, coming, teams = projected(history, forecaster, as_of)
        read = games["game_date"][made.walked.index]
        key = {"league": league, "as_of": read.max().date() if len(read) else None}
        ahead = coming[~(coming["game_date"] < read.max())]
        shown = teams[teams["season"].isin([teams["season"].max(), *ahead["season"]])]
        shown = shown.sort_values(["season", *BEST_FIRST], ascending=[True, False, False, False])
        rows = history.games[ABOUT_A_GAME].merge(
            ahead[["season", "game_id", *coming.columns.difference(ABOUT_A_GAME, sort=False)]]
        )
        rows["expected_total"] = rows["expected_home_score"] + rows["expected_away_score"]
        game_rows, team_rows = ([key | row for row in as_rows(frame)] for frame in (rows, shown))
        about = cast(ForecastSet, required_set(db, league) | key)
        outlook = Outlook(about, game_rows, team_rows, len(coming) - len(ahead), notices, False)
    else:
        outlook = stored_outlook(db, league)
    return (
        _pairing(outlook, history, season, forecaster, pair, is_neutral, as_of) if pair else outlook
    )


def _pairing(
    outlook: Outlook,
    history: Timeline,
    season: int,
    forecaster: Forecaster,
    pair: Sequence[str],
    is_neutral: bool,
    as_of: date | None,
) -> Outlook:
    teams: list[Any] = [*as_rows(history.entrants(season).assign(season=season)), *outlook.teams]
    known, games = list({team["team_id"]: team for team in teams}.values()), forecaster.ordered
    if history.wider:  # whose games link teams too
        games = pd.concat([games, history.wider.games], ignore_index=True)
    home, away = (find_team(known, name, f"{history.league} {season}") for name in pair)
    notices = [
        *outlook.notices,
        *_if_unlinked(games[is_played_by(games, as_of)], known, home, away),
    ]
    meeting = home["team_id"], away["team_id"], is_neutral
    chances = pairing_of(forecaster, pd.DataFrame(teams), *meeting)
    fixtures = (
        game
        for game in outlook.games
        if (game["home_team_id"], game["away_team_id"], game["is_neutral"]) == meeting
    )
    if listed := next(fixtures, None):
        chances = {name: listed.get(name) for name in chances}
        notices.append(f"This is the forecast of their game on {listed['game_date']}.")
    game = {
        "league": outlook.made["league"],
        "as_of": outlook.made["as_of"],
        "home_team_id": home["team_id"],
        "home_team": home["team"],
        "away_team_id": away["team_id"],
        "away_team": away["team"],
        "is_neutral": is_neutral,
        **chances,
    }
    return replace(outlook, games=[cast(Forecast, game)], notices=notices, is_stored=False)


def _if_unlinked(played: pd.DataFrame, teams: list[Team], home: Team, away: Team) -> list[str]:
    links, ids = links_of(played, [team["team_id"] for team in teams])
    first, second = links.component[ids.get_indexer(pd.Index([home["team_id"], away["team_id"]]))]
    apart = f"No chain of games links {home['team']} and {away['team']}"
    if first != second and not links.is_early:
        raise RamsError(f"{apart}, so nothing tells which is the better.")
    return (
        [f"{apart} yet, so this forecast is little more than a guess."] if first != second else []
    )
