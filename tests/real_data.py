"""Real seasons from ../shared/data, as frames that `rams_core.rate` takes."""

from functools import cache

import pandas as pd

from config.settings import load_settings, select_leagues
from tasks.feeds import parse_file
from tests.support import SHARED

DATA = SHARED / "data"


def preset(name):
    return select_leagues(load_settings(), [name]).leagues[name]


def _read(path, league):
    return parse_file((DATA / path).read_bytes(), path, preset(league)).games


@cache
def nfl():
    return _read("nflverse/2026-02-08/games.csv", "nfl")


@cache
def cfb(season, suffix="csv"):
    return _read(f"cfbfastr/cfb_schedules_{season}.{suffix}", "cfb")


def season_of(league, season):
    """The final games, and the built-in league's settings."""
    games = nfl() if league == "nfl" else cfb(season)
    games = games[(games["season"] == season) & (games["status"] == "final")]
    return games, preset(league).rating_settings


def massey(league, season):
    columns = ["day", "date", "team", "site", "score", "other", "other_site", "other_score"]
    games = pd.read_csv(DATA / f"massey/{league}/{season}games.txt", names=columns)
    is_away = games["site"] < 0
    return pd.DataFrame(
        {
            "game_date": pd.to_datetime(games["date"].astype(str), format="%Y%m%d"),
            "home_team": games["team"].mask(is_away, games["other"]),
            "away_team": games["other"].mask(is_away, games["team"]),
            "home_score": games["score"].mask(is_away, games["other_score"]),
            "away_score": games["other_score"].mask(is_away, games["score"]),
            "is_neutral": games["site"] == 0,
        }
    )


def premier_league(season):
    path = DATA / f"football-data/{season % 100:02}{(season + 1) % 100:02}/E0.csv"
    names = {"HomeTeam": "home_team", "AwayTeam": "away_team"}
    names |= {"FTHG": "home_score", "FTAG": "away_score", "Date": "game_date"}
    games = (
        pd.read_csv(path, usecols=list(names), encoding="latin-1").dropna().rename(columns=names)
    )
    return games.assign(game_date=pd.to_datetime(games["game_date"], format="mixed", dayfirst=True))


def nhl():
    games = pd.read_csv(DATA / "sports-reference/nhl_2025.csv")
    names = {"Home": "home_team", "Visitor": "away_team", "G.1": "home_score", "G": "away_score"}
    return games.rename(columns=names).assign(game_date=pd.to_datetime(games["Date"]))
