import io
import json
import zipfile
from datetime import date
from itertools import permutations
from pathlib import Path

import pandas as pd
import pytest

from config.errors import RamsError
from config.models import Fetch, League
from config.settings import load_settings
from tasks.ingest.results_file import ResultsFile
from tests import real_data
from tests.flows.archives import game_log, hockey, schedule
from tests.flows.espn_server import Scoreboard, event
from tests.support import parsed

pytestmark = pytest.mark.steps("load", "rate", "tables")

CODES = {"BAL": "1", "BOS": "2", "DET": "6", "NYA": "10"}
GAMES = [
    (f"2023-04-{n + 1:02}", home, away, 3 + n % 4, 1 + n * 3 % 7 + (3 + n % 4 == 1 + n * 3 % 7))
    for n, (home, away) in enumerate(permutations(CODES, 2))
]
STORED = "SELECT * FROM game_revisions WHERE season = 2023 ORDER BY ALL"
VERSIONS = "SELECT count(*), max(version) FROM snapshots WHERE season = 2023"


def events(played, year=2023):
    return [
        event(
            n,
            f"{year}{day[4:]}",
            CODES[a],
            CODES[b],
            scores,
            year,
            "final" if n < played else "scheduled",
        )
        for n, (day, a, b, *scores) in enumerate(GAMES)
    ]


@pytest.fixture
def today(monkeypatch):
    def set_to(day):
        monkeypatch.setattr(League, "today", lambda _: date.fromisoformat(day))

    return set_to


@pytest.fixture
def mlb(rams, server):
    def configure(lines):
        rams.configure(f'[leagues.mlb]\nrules = ""\n{lines}'.replace("HOST", server.url))
        with Path("rams.toml").open("a") as file:
            file.write("pause_seconds = 0\n")

    return configure


def board(server, games):
    scoreboard = Scoreboard(games)
    scoreboard.has_calendar = False
    server.files["/board"] = scoreboard
    return scoreboard


BOTH = """url = "HOST/board"
history_url = "HOST/gl{season}.zip"
history_from = 2021
season_start = "03-30"
"""


def test_finished_seasons_come_from_the_archive_and_a_season_keeps_its_source(
    rams, server, mlb, today
):
    for year in (2021, 2022):
        server.files[f"/gl{year}.zip"] = game_log(
            [(f"{year}{g[0][4:]}", *g[1:]) for g in GAMES], year
        )
    scoreboard = board(server, events(12))
    mlb(BOTH)
    today("2023-04-20")
    rams("run")
    assert {day[:4] for day in scoreboard.asked} == {"2023"}
    assert rams.sql("SELECT season, count(*) FROM games GROUP BY 1 ORDER BY 1") == [
        (2021 + n, 12) for n in range(3)
    ]
    assert rams.sql("SELECT count(DISTINCT team_id) FROM teams") == [(4,)]
    before = rams.sql(STORED), rams.sql(VERSIONS)

    server.files["/gl2023.zip"] = game_log(GAMES, 2023)
    scoreboard.events += events(2, 2024)
    today("2024-04-03")
    rams("run")
    assert (rams.sql(STORED), rams.sql(VERSIONS)) == before
    assert rams.sql("SELECT count(home_score) FROM games WHERE season = 2024") == [(2,)]
    rams("report", "--out", "site")
    assert "copyrighted by Retrosheet" in Path("site/mlb/2021/index.html").read_text()


@pytest.mark.parametrize("played", [7, 12])
def test_a_change_of_source_adds_only_the_results_that_were_lacking(
    rams, server, mlb, today, played
):
    # It has the teams and the score of a game that the first source may lack.
    _, home, away, *score = GAMES[9]
    playoff = event(99, "2023-04-15", CODES[home], CODES[away], score, 2023, kind=3)
    board(server, [*events(played), playoff])
    today("2023-04-20")
    mlb('url = "HOST/board"\nseason_start = "03-30"')
    rams("run")
    results = "SELECT * FROM games WHERE home_score IS NOT NULL ORDER BY game_date"
    before = rams.sql(results)

    # The archive dates one game otherwise, and differs on another's score.
    other = [("2023-03-31", *GAMES[0][1:]), (*GAMES[1][:3], 19, 0), *GAMES[2:]]
    server.files["/gl2023.zip"] = game_log(other, 2023)
    mlb('feed = "retrosheet"\nurl = "HOST/gl{season}.zip"\nseasons = [2023]')
    assert "two sources differ" in rams("run").err
    assert set(before) <= set(rams.sql(results))
    assert rams.sql("SELECT count(*), count(home_score) FROM games WHERE NOT is_postseason") == [
        (12, 12)
    ]
    assert rams.sql(VERSIONS)[0][1] == 1 + (played < 12)
    assert "nothing changed" in rams("run", "--refresh").out
    mlb('url = "HOST/board"\nseason_start = "03-30"')
    assert "nothing changed" in rams("run").out


def test_each_season_gets_its_own_lines_of_the_postseason_files(rams, server, mlb):
    server.files["/gl2023.zip"] = game_log(GAMES, 2023)
    late = [("2022-10-20", "BOS", "DET", 1, 0), ("2023-10-20", "DET", "BAL", 9, 2)]
    for part, games in {"wc": late[:1], "dv": late[:1], "lc": late[:1], "ws": late}.items():
        server.files[f"/gl{part}.zip"] = game_log(games, part)
    mlb('feed = "retrosheet"\nurl = "HOST/gl{season}.zip"\nseasons = [2023]')
    rams("run")
    playoffs = "SELECT game_date, home_team, week FROM games WHERE is_postseason"
    assert rams.sql(playoffs) == [("2023-10-20", "Detroit Tigers", 30)]
    assert rams.sql("SELECT DISTINCT played FROM standings") == [(6,)]
    del server.files["/glws.zip"]
    assert "nothing changed" in rams("run", "--refresh").out


def test_basketball_reads_as_the_scoreboard_does():
    games = [*events(10), event(50, "2023-04-20", "1", "2", (0, 2), 2023, "forfeit")]
    games += [event(51, "2023-03-01", "1", "2", (9, 2), 2023, kind=1)]
    ours = parsed(schedule(games), sport="basketball").games
    theirs = parsed(json.dumps({"events": games}), sport="basketball").games
    pd.testing.assert_frame_equal(*(one.reset_index(drop=True) for one in (ours, theirs)))


def test_a_game_log_follows_moves_and_late_endings():
    log = [
        ("1957-05-01", "BRO", "NY1", 2, 1, {14: "19570720,NYC15,1,1,40", 12: 66}),
        ("1957-05-02", "BRO", "XYZ", 9, 1, {15: "V"}),
        ("1957-05-03", "BRO", "NY1", 4, 4, {15: "T"}),
    ]
    games = parsed(zipfile.ZipFile(io.BytesIO(game_log(log, 1957))).read("gl1957.txt")).games
    assert games.iloc[0][["home_team_id", "home_team", "away_team_id"]].tolist() == [
        "19",
        "Brooklyn Dodgers",
        "26",
    ]
    assert (str(games["game_date"].iloc[0].date()), games["decided_in"].iloc[0]) == (
        "1957-07-20",
        "overtime",
    )
    assert games["status"].tolist() == ["final", "forfeit", "canceled"]
    assert games.iloc[1][["away_team", "home_score", "away_score"]].tolist() == ["XYZ", 0, 1]


@pytest.mark.parametrize(
    ("year", "code", "club"),
    [(1882, "BL5", ["BL2", "Baltimore Orioles"]), (1880, "CN4", ["CN4", "Cincinnati Stars"])],
)
def test_clubs_of_one_season_have_their_franchises(year, code, club):
    log = game_log([(f"{year}-05-01", code, "CHN", 2, 1)], year)
    games = parsed(zipfile.ZipFile(io.BytesIO(log)).read(f"gl{year}.txt")).games
    assert games[["home_team_id", "home_team"]].to_numpy().tolist() == [club]


def test_hockey_has_espns_ids_and_local_days_and_refuses_placeholders(rams):
    games = [
        ("2011-01-05T00:30:00Z", "ATL", "PHX", 3, 2),
        ("2011-01-06T18:00:00Z", "PHX", "ATL", 4, 1),
    ]
    first = parsed(hockey(games, 2011)).games.iloc[0]
    assert first[["season", "home_team_id", "home_team"]].tolist() == [
        2011,
        "28",
        "Atlanta Thrashers",
    ]
    assert str(first["game_date"].date()) == "2011-01-04"
    with pytest.raises(RamsError, match="placeholders"):
        parsed(hockey(games[:1] * 120, 2011))
    Path("nhl.csv").write_bytes(hockey(games, 2011))
    assert "which games went to overtime" in rams.error("standings", "nhl.csv", "--rules", "nhl")


def test_a_source_of_ones_own_turns_the_archive_off(rams):
    rams.configure('[leagues.nba]\nurl = "http://127.0.0.1:1/board"\n[leagues.nhl]')
    leagues = load_settings().leagues
    assert (leagues["nba"].history, leagues["nhl"].history.feed) == (None, "nhl")
    assert leagues["nba"].second is None
    assert "copyrighted by Retrosheet" in " ".join(rams("leagues").out.split())


def test_the_shared_files_finals(shared, rams, server):
    for year in range(2020, 2024):
        server.files[f"/{year}"] = (real_data.DATA / f"retrosheet/gl{year}.txt").read_bytes()
    for year in (2024, 2025):
        server.files[f"/{year}"] = (
            real_data.DATA / f"sportsdataverse/wbb_schedule_{year}.csv.gz"
        ).read_bytes()
    url = f'url = "{server.url}/{{season}}"'
    rams.configure(
        f'[leagues.mlb]\nfeed = "retrosheet"\n{url}\nseasons = [2020, 2021, 2022, 2023]\n'
        f'[leagues.wbb]\nfeed = "sportsdataverse"\n{url}\nseasons = [2024, 2025]'
    )
    for name, league in load_settings().leagues.items():
        finals = [
            (ResultsFile(league, year, Fetch()).games["status"] == "final").sum()
            for year in league.seasons
        ]
        assert finals == {"mlb": [898, 2429, 2430, 2430], "wbb": [5898, 5631]}[name]
    assert len(real_data.internationals()) == 44_363
