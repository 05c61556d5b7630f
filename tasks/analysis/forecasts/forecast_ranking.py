"""The forecast's own ratings as a list, on any day: before a season too."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import pandas as pd

from config.errors import RamsError
from rams_core.forecasts.projection import teams_and_records
from rams_core.games import is_played_by
from rams_core.ranks import rank_by
from rams_core.season_names import named_years, season_name
from tasks.analysis.answers import Answer, as_rows
from tasks.analysis.question import Question
from tasks.analysis.ratings.orderings import FORECAST_RATING
from tasks.analysis.source import LeagueSource
from warehouse.queries import Row

ABOUT_A_TEAM = ["team_id", "team", "division", "conference", "group_name"]
RECORD = ["wins", "losses", "ties"]


@dataclass(frozen=True, repr=False)
class ForecastRanking(Answer):
    title: str
    sport: str | None
    rows: list[Row]
    notices: Sequence[str]

    printed = ("forecast_rank", "team", "wins", "losses", "ties", FORECAST_RATING)


def ask_forecast_ranking(source: LeagueSource, asked: Question) -> ForecastRanking:
    of_a_snapshot = "version", "published_at", "official", "what_if", "poll"
    asked.refuse(f"{FORECAST_RATING} is not stored in versions", *of_a_snapshot)
    if asked.week is not None:
        # Only its day is wanted, and the usual table is the quickest to make.
        usual = Question(**asked.when, by="rams_rank", format="table")
        day = source.listing(usual).ranking.snapshot
        asked = asked.model_copy(update={"season": day["season"], "as_of": day["as_of"]})
    history, season, as_of = source.timeline, source.season_of_forecast(asked), asked.as_of
    games = history.games[history.games["season"] == season]
    if games.empty or (season in history.setups and not games["is_postseason"].all()):
        now, through = history.asked(season, as_of)
        teams, every = now.teams[now.teams["is_in"]], now.teams
        if teams.empty:
            raise RamsError(f"{history.league} has no team that is eligible and has enough games.")
    else:  # a knockout, or several leagues combined
        teams = every = pd.concat(
            [teams_and_records(games), history.entrants(season)], ignore_index=True
        ).assign(group_name=None)
        eve = games["game_date"].min() - pd.Timedelta(days=1)
        last = max([eve, *games["game_date"][is_played_by(games, as_of)]])
        through = min(last.date(), as_of or date.max)
    rating = history.forecaster(season).through(through).rater(season, every)()
    # As in every ranking, a record has each result by the day, and so those of the playoffs.
    records = teams_and_records(games.assign(is_postseason=~is_played_by(games, through)))
    records = records.set_index("team_id")[RECORD].reindex(teams["team_id"], fill_value=0)
    teams = teams[ABOUT_A_TEAM].join(records, "team_id")
    teams[FORECAST_RATING] = teams["team_id"].map(pd.Series(rating, every["team_id"]))
    teams.insert(0, "forecast_rank", rank_by(teams[FORECAST_RATING].to_numpy()).astype(int))
    key = {"league": history.league, "season": season, "as_of": through}
    rows = asked.part.among(as_rows(teams.sort_values(["forecast_rank", "team_id"])))[: asked.top]
    sport = history.forecast_settings["sport"]
    name = season_name(season, named_years(games["game_date"], ~games["is_postseason"]), sport)
    when = f"through {through}" if is_played_by(games, through).any() else "before the first game"
    return ForecastRanking(
        f"{history.league}, season {name}, {when}, by forecast rating",
        sport,
        [key | team for team in rows],
        history.wider.notices if history.wider else (),
    )
