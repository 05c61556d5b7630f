"""College football games from cfbfastR (CC BY 4.0): one Parquet or CSV file per season."""

import re

import pandas as pd

from config.models import League
from rams_core.games import PLAYED, pair_keys
from tasks.ingest.cells import read_cells
from tasks.ingest.checks.impossible import non_conference
from tasks.ingest.dates import game_day, instant, week_number
from tasks.ingest.feeds.college import OF_A_LOWER_DIVISION, note_seeds, with_rounds
from tasks.ingest.feeds.espn import STATUSES
from tasks.ingest.headers import named
from tasks.ingest.rows import (
    Rows,
    flag,
    label,
    name,
    numeric_id,
    score,
    small_number,
)
from tasks.ingest.spreadsheets.results import FINAL_WITHOUT_SCORE

REQUIRED = (
    "game_id",
    "season",
    "week",
    "season_type",
    "start_date",
    "home_id",
    "home_team",
    "home_points",
    "away_id",
    "away_team",
    "away_points",
    "completed",
)
OPTIONAL = (
    "start_time_tbd",
    "neutral_site",
    "conference_game",
    "status",
    "notes",
    "home_line_scores",
    "home_division",
    "home_conference",
    "away_division",
    "away_conference",
    "playoff_round_name",
    "playoff_home_seed",
    "playoff_away_seed",
)

QUARTERS = 4
EXHIBITIONS = ("offseason", "preseason", "allstar")
SEASON_TYPES = ("regular", "postseason", "spring_regular", "spring_postseason", *EXHIBITIONS)


def read(body: bytes, league: League) -> pd.DataFrame:
    return read_cells(body, named(REQUIRED, OPTIONAL), league)


def parse(rows: Rows, league: League, season: int | None) -> pd.DataFrame:
    season_type = rows.read("season_type", _season_type)
    kickoffs = zip(rows.read("start_date", instant), rows.read("start_time_tbd", flag), strict=True)
    games = pd.DataFrame(
        {
            "game_id": rows.read("game_id", numeric_id),
            "season": rows.read("season", small_number),
            "week": rows.read("week", small_number),
            "game_date": [at and game_day(at, is_tbd, league.timezone) for at, is_tbd in kickoffs],
            "is_neutral": rows.read("neutral_site", flag),
            "is_postseason": season_type.isin(["postseason", "spring_postseason"]),
            "decided_in": rows.read("home_line_scores", _decided_in),
            **rows.read_sides(
                team_id=("{}_id", numeric_id),
                team=("{}_team", name),
                division=("{}_division", lambda text: label(text.lower())),
                conference=("{}_conference", label),
                score=("{}_points", score),
            ),
        }
    )
    games["status"] = _status(rows, games)
    games["is_non_conference"] = non_conference(games, rows, "conference_game")
    notes = rows.read("notes", lambda text: label(text) or "").astype("str")
    rounds = rows.read("playoff_round_name", label).astype("str")
    notes = notes.mask(rounds.notna() & ~notes.str.contains(OF_A_LOWER_DIVISION), "CFP " + rounds)
    games = with_rounds(games, notes, notes.str.contains("(?i)championship"), "football")
    note_seeds(games[rows.problem.isna()], rows, "playoff_{}_seed")

    is_undecided = (games[["home_team", "away_team"]] == "TBD").any(axis=1)
    games = games[~season_type.isin(EXHIBITIONS) & ~is_undecided]
    is_readable = rows.problem[games.index].isna()
    readable = _count_weeks_on(_drop_twins(games[is_readable]), season_type == "regular")
    rows.note(is_readable & ~games.index.isin(readable.index), "These repeat a game of another id")
    return pd.concat([readable, games[~is_readable]])


def _status(rows: Rows, games: pd.DataFrame) -> pd.Series:
    is_completed = rows.read("completed", flag).astype(bool)
    called_off = rows.read("status", lambda text: STATUSES.get(text.upper()))
    home, away = games["home_score"].astype(float), games["away_score"].astype(float)
    has_no_score, has_winner = home.isna() & away.isna(), (home - away).abs() > 0
    called_off = called_off.mask((called_off == "forfeit") & ~has_winner, "canceled")
    rows.note(is_completed & has_no_score & called_off.isna(), FINAL_WITHOUT_SCORE)
    return pd.Series("final", index=games.index).case_when(
        [
            (called_off.notna(), called_off),
            # A game in progress has points and is not completed.
            (~is_completed | has_no_score, "scheduled"),
            # College games cannot end level. The feed marks some unplayed ones completed at 0-0.
            (home + away == 0, "canceled"),
            ((home + away <= 2) & ((home == 0) | (away == 0)), "forfeit"),
        ]
    )


def _drop_twins(games: pd.DataFrame) -> pd.DataFrame:
    """Returns the games with one row for any that stands under two ids, since no two teams meet
    twice in a day.

    A row with a result wins, then one that is not flagged neutral, as the false twins are.
    """
    rivals = games.assign(is_unplayed=~games["status"].isin(PLAYED), pair=pair_keys(games))
    rivals = rivals.sort_values(["is_unplayed", "is_neutral", "game_id"])
    return games.drop(rivals.index[rivals.duplicated(["game_date", "pair"])])


def _count_weeks_on(games: pd.DataFrame, is_regular: pd.Series) -> pd.DataFrame:
    """Returns the games with bowls and spring games numbered by the calendar, since the feed's
    weeks restart for those."""
    seasons, calendar = games["season"], games["game_date"].map(week_number).astype(float)
    weeks = games["week"].astype(float).where(is_regular)
    last_week = weeks.groupby(seasons).transform("max")
    origin = (
        calendar.where(weeks == last_week).groupby(seasons).transform("quantile", 0.5, "higher")
    )
    # The first bowls share a weekend with the last regular games.
    counted = (last_week + (calendar - origin).replace(0, 1)).where(weeks.isna())
    return games.assign(week=counted.fillna(games["week"].astype(float)))


def _decided_in(line_scores: str) -> str | None:
    periods = len(re.findall(r"\d+", line_scores))
    return None if periods < QUARTERS else "regulation" if periods == QUARTERS else "overtime"


def _season_type(text: str) -> str:
    if text.lower() not in SEASON_TYPES:
        raise ValueError("is not a known kind of season")
    return text.lower()
