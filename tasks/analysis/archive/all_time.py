"""The best seasons of all time, one franchise's seasons, and the greatest upsets."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal

from duckdb import DuckDBPyConnection

from config.errors import RamsError, in_runs
from rams_core.grouping import grouped
from rams_core.methods.catalogue import COLUMNS
from rams_core.names import folded, some_of
from rams_core.season_names import season_name
from tasks.analysis.answers import USUAL_TOP, Answer
from tasks.analysis.question import Question
from tasks.analysis.ratings.orderings import ordering_by
from tasks.analysis.ratings.ranking import how_to_fill_in, own_ranking
from tasks.analysis.source import LeagueSource
from tasks.analysis.teams import find_team
from warehouse import history
from warehouse.games import named_years
from warehouse.queries import Row, unknown_league
from warehouse.site import final_ratings

SLACK = 60  # days by which two windows may overlap, since a year's last game is on no fixed day


@dataclass(frozen=True, repr=False)
class AllTime(Answer):
    kind: Literal["seasons", "team", "upsets"]
    sport: str | None
    title: str
    rows: list[Any]  # of `team_seasons`, or else of `upsets`
    notices: Sequence[str] = ()
    window_days: int | None = None  # if so, each row is of the days up to its as_of
    rating: str = "strength"  # that dominance is of
    season_names: Mapping[int, str] = field(default_factory=dict)

    printed = (
        *("all_time_rank", "season", "team", "wins", "losses", "dominance"),
        *("game_date", "home_team", "away_team", "home_score", "away_score", "p_winner"),
    )


def all_time(
    source: LeagueSource, asked: Question, team: str | None, upsets: bool, own_rank: str = ""
) -> AllTime:
    """Returns one of the lists. Each season's `rank` is by `by`, or the league's own ranking."""
    db, league, top = source.archive_for("history"), source.name, asked.top
    settings = history.rated_with(db, league)
    sport, window = settings.get("sport"), settings.get("window_days")
    rating = ordering_by(asked.by or "strength").rating
    if upsets:
        asked.refuse("An upset's chance is by strength", "by")
    if not (every := ranked_seasons(db, league, window, rating)):
        raise unknown_league(db, league)
    seasons = sorted({row["season"] for row in every})
    years = named_years(db, league, *seasons)
    season_names = {season: season_name(season, years.get(season), sport) for season in seasons}
    notices = []
    if lacking := [season_names[season] for season in _seasons_without(every, rating)]:
        remedy = how_to_fill_in(COLUMNS[rating].method)
        words = f"{league} has no {rating} for {some_of(lacking)}. {remedy}"
        if upsets and len(lacking) == len(seasons):
            raise RamsError(f"An upset's chance is by strength, and {words}")
        if asked.by and (rating == "strength" or len(lacking) == len(seasons)):
            raise RamsError(words)
        if upsets or asked.by:
            notices.append(words)
        else:
            rating = "point_rating"  # which `team_seasons` has gone by
    order = ordering_by(asked.by or own_rank or own_ranking(db, source.settings, league))
    ends = final_ratings(db, league, order.rank) if team or not upsets else []  # it is slow
    ranks = {(row["season"], row["team_id"]): row["rank"] for row in ends}
    if asked.by and not order.goes_by_rank:
        ranks = _ranks_by_dominance(every)
    every = [row | {"rank": ranks.get((row["season"], row["team_id"]))} for row in every]
    span = f"{league}, {in_runs(seasons)}"
    franchise = _franchise(every, ends, team, league) if team else []
    if upsets:
        whose = f" in the games of {franchise[-1]['team']}" if franchise else ""
        team_id = franchise[0]["team_id"] if franchise else None
        games = history.upsets(db, league, team_id, top or USUAL_TOP)
        return AllTime("upsets", sport, f"{span}: the greatest upsets{whose}", games, notices)
    if franchise:
        names = [
            f"{name} ({in_runs([row['season'] for row in rows])})"
            for name, rows in groupby(franchise, itemgetter("team"))
        ]
        chosen = (
            sorted(franchise, key=lambda row: -(row["dominance"] or 0))[:top] if top else franchise
        )
        return AllTime(
            "team",
            sport,
            f"{league}: {', then '.join(names)}",
            chosen,
            notices,
            window,
            rating,
            season_names,
        )
    best = [row for row in every if row["all_time_rank"]]
    notices += left_out(every, window, season_names) if best else []
    best = (best or [row for row in every if row["component"] == 1])[: top or USUAL_TOP]
    return AllTime(
        "seasons",
        sport,
        f"{span}: the best {unit_of(window)}",
        best,
        notices,
        window,
        rating,
        season_names,
    )


def ranked_seasons(
    db: DuckDBPyConnection, league: str, window_days: int | None, rating: str
) -> list[Row]:
    """Returns the rows of `team_seasons`, the best first, each with its `all_time_rank` or None.

    Only a season's main set of teams is ranked, and of a team's windows that overlap, the best.
    """
    rows, ranked = history.team_seasons(db, league, rating), list[Row]()
    spans, least_apart = defaultdict[str, list[date]](list), (window_days or 0) - SLACK
    for row in rows:
        row["all_time_rank"], ends = None, spans[row["team_id"]]
        overlaps = any(abs((row["as_of"] - day).days) < least_apart for day in ends)
        is_rated = rating == "strength" or row[rating] is not None
        if is_rated and row["is_finished"] and row["component"] == 1 and not overlaps:
            is_level = ranked and ranked[-1]["dominance"] == row["dominance"]
            row["all_time_rank"] = ranked[-1]["all_time_rank"] if is_level else len(ranked) + 1
            ends.append(row["as_of"])
            ranked.append(row)
    return rows


def _seasons_without(rows: Sequence[Row], rating: str) -> list[int]:
    """Returns the seasons that lack a rating. One with no scores has a stand-in for strength."""
    due = {row["season"] for row in rows if rating != "strength" or row["point_rating"] is not None}
    return sorted(due - {row["season"] for row in rows if row[rating] is not None})


def _ranks_by_dominance(rows: Sequence[Row]) -> dict[tuple[int, str], int]:
    """Returns each team's rank within its season and set."""
    import numpy as np

    from rams_core.ranks import rank_by  # it needs SciPy, which the usual lists do not wait for

    rated = (row for row in rows if row["dominance"] is not None)
    return {
        (row["season"], row["team_id"]): int(rank)
        for teams in grouped(((row["season"], row["component"]), row) for row in rated).values()
        for row, rank in zip(teams, rank_by(np.array([t["dominance"] for t in teams])), strict=True)
    }


def unit_of(window_days: int | None) -> str:
    return f"spans of {window_days:,} days" if window_days else "seasons"


def left_out(rows: Sequence[Row], window_days: int | None, names: Mapping[int, str]) -> list[str]:
    """Returns what a list of the best leaves out or cannot vouch for, in words."""
    seasons_by_words = {
        "Season {} is still being played, and is not ranked.": {
            row["season"] for row in rows if not row["is_finished"]
        },
        "Teams that no games link to the largest set are not ranked, in {}.": {
            row["season"] for row in rows if row["component"] > 1
        },
        "Season {} is incomplete, since it lacks some results.": {
            row["season"] for row in rows if row["missing_games"]
        },
    }
    notices = [
        words.format(names[min(seasons)] if len(seasons) == 1 else in_runs(sorted(seasons)))
        for words, seasons in seasons_by_words.items()
        if seasons
    ]
    if window_days and window_days - SLACK > 365:
        notices.append("Where a team's spans overlap, only the best is ranked.")
    return notices


def rank_in_words(rank: int | None, component: int | None) -> str:
    """Returns a season's rank, with its set where that is not the largest."""
    return f"{rank} in set {component}" if rank and (component or 1) > 1 else str(rank or "")


def _franchise(seasons: Sequence[Row], ends: Sequence[Row], text: str, league: str) -> list[Row]:
    """Returns the seasons of the team that is meant, in order.

    It is known by its id or today's name, or else by any name that it has had. `ends` also has the
    teams that had no rank.
    """
    ordered = sorted(seasons, key=itemgetter("season"))
    last = {row["team_id"]: row for row in ordered}
    rated = [row for row in ends if folded(text) == folded(row["team"])]
    if rated and not any(row["team_id"] in last for row in rated):
        raise RamsError(f"{rated[0]['team']} has had no rank in any season of {league}.")
    so_called = [row for row in ordered if folded(text) == folded(row["team"])]
    today = [row for row in so_called if row["season"] == ordered[-1]["season"]]
    named = {row["team_id"]: row for row in today or so_called if text not in last}
    team_id = find_team(list((named or last).values()), text, league)["team_id"]
    return [row for row in ordered if row["team_id"] == team_id]
