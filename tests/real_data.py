"""Real seasons from ../shared/data, as frames that `rams_core.rate` takes."""

import gzip
from functools import cache
from pathlib import Path

import pandas as pd

from config.models import League
from config.settings import load_settings, select_leagues
from tasks.ingest.feeds.lines import with_lines
from tasks.ingest.fetch.companions import read_companions
from tasks.ingest.parsing import parse_file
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


def any_file(path, **settings):
    """As `rams rate` would read it."""
    league, body = League(url=str(DATA / path), **settings), (DATA / path).read_bytes()
    body = gzip.decompress(body) if path.endswith(".gz") else body
    companion, _ = read_companions(league, None, body, lambda beside: Path(beside).read_bytes())
    return parse_file(body, path, league, companion=companion)


def massey(league, season):
    return any_file(f"massey/{league}/{season}games.txt").games


def premier_league(season):
    return any_file(f"football-data/{season % 100:02}{(season + 1) % 100:02}/E0.csv").games


def retrosheet(season):
    return any_file(f"retrosheet/gl{season}.txt").games


@cache
def internationals():
    return _read("internationals/results.csv", "internationals")


def women(season):
    body = gzip.decompress((DATA / f"sportsdataverse/wbb_schedule_{season}.csv.gz").read_bytes())
    league = preset("wbb").history
    return parse_file(body, "wbb", league).games


def sports_reference(name):
    return any_file(f"sports-reference/{name}.csv").games


OPENFOOTBALL = {
    **{"epl": "en.1.json", "championship": "en.2.json", "bundesliga": "de.1.json"},
    **{"laliga": "es.1.json", "seriea": "it.1.json", "ligue1": "fr.1.json"},
    **{"eredivisie": "nl.1.json", "primeira": "pt.1.json", "ucl": "cl.txt"},
}


@cache
def clubs(league):
    """Every season from 2018-19 to 2024-25."""
    paths = [f"openfootball/{y}-{y - 1999}/{OPENFOOTBALL[league]}" for y in range(2018, 2025)]
    return pd.concat([_read(path, league) for path in paths], ignore_index=True)


@cache
def ncaa(who):
    """Of the men or the women."""
    return any_file(f"ncaa/{who}_games.csv.gz", sport="basketball")


@cache
def college_football():
    """From 2001 to 2021, with the lines of 2006 to 2019."""
    lines = (DATA / "cfbfastr/cfb_line_odds.parquet").read_bytes()
    return pd.concat(
        [with_lines(cfb(year), lines) for year in range(2001, 2022)], ignore_index=True
    )
