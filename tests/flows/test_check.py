"""`rams check`, with every feed on loopback."""

import csv
import io
import re
from datetime import date
from pathlib import Path

import pandas as pd
import pytest

from config import settings
from config.models import League
from tests.feed_server import answer
from tests.flows.archives import schedule
from tests.flows.espn_server import Scoreboard, event
from tests.support import cfbfastr_csv, nflverse_csv

EXTRAS = dict.fromkeys(["overtime", "spread_line", "total_line", "home_qb_id", "away_qb_id"], 1)
EXTRAS |= {"home_moneyline": 100, "away_moneyline": -120}
UNPLAYED = {"gameday": "2020-09-20", "week": 2, "home_score": "", "away_score": ""}


def checked(rams, *leagues):
    finished = rams.attempt("check", *leagues, "--format", "csv")
    return finished.status, list(csv.DictReader(io.StringIO(finished.out)))


def test_it_describes_the_newest_season_and_stores_nothing(rams, server):
    server.files["/games.csv"] = nflverse_csv(
        EXTRAS | {"season": 2019, "gameday": "2019-09-08"}, EXTRAS, EXTRAS | UNPLAYED
    )
    rams.configure(
        f'[leagues.nfl]\nurl = "{server.url.replace("//", "//ann:hunter2@")}/games.csv?key=hunter2"'
    )
    status, (row,) = checked(rams)
    assert (status, [*row.values()][:6]) == (
        0,
        ["nfl", "nflverse", f"{server.url}/games.csv", "True", "2", "2020-09-13"],
    )
    assert [*row][:6] == ["league", "source", "address", "is_ok", "games", "last_result_date"]
    said = rams("check").out
    assert "Season 2020. Games: 2. Last result: 2020-09-13." in said
    assert "past their date with no result: 1." in said
    assert "hunter2" not in said
    assert [path.name for path in Path().iterdir()] == ["rams.toml"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (answer(403), "answered 403 Forbidden. Check the url, and that you may read"),
        (b"error,bad key hunter2\nsee,our manual", "bad key ..."),
        (b"<!doctype html><html></html>", "HTML"),
        (nflverse_csv({"location": "Home"}).replace(b"location", b"site"), "no column location"),
        (nflverse_csv(EXTRAS).replace(b"spread_line", b"spread"), "no column spread_line"),
    ],
)
def test_a_source_that_fails_says_why_with_no_secret(rams, server, body, words):
    server.files = {"/bad": body, "/good": nflverse_csv(EXTRAS)}
    rams.configure(
        f'[leagues.nfl]\nurl = "{server.url}/bad?key=hunter2"\n'
        f'[leagues.good]\nurl = "{server.url}/good"\nfeed = "nflverse"'
    )
    finished = rams.attempt("check")
    said = " ".join((finished.out + finished.err).split())
    assert (finished.status, words in said, "hunter2" in said) == (1, True, False)
    assert "good, from nflverse: ok" in said and "1 of 2 sources failed, for nfl." in said


def test_a_key_is_taken_from_the_environment(rams, server, monkeypatch):
    server.files["/games"] = nflverse_csv(EXTRAS)
    rams.configure(f'[leagues.nfl]\nurl = "{server.url}/games?key=${{FEED_KEY}}"')
    assert "needs the variable FEED_KEY" in rams.attempt("check").out
    monkeypatch.setenv("FEED_KEY", "hunter2")
    assert "hunter2" not in rams("check").out
    assert server.requests[-1].path == "/games?key=hunter2"
    rams("init", "--github")
    assert "FEED_KEY: ${{ secrets.FEED_KEY }}" in Path(".github/workflows/ratings.yml").read_text()
    assert "/rams-data/" in Path(".gitignore").read_text().split()


@pytest.mark.steps("load")
def test_a_lost_column_of_ones_own_is_posted_once(rams, server, monkeypatch):
    server.files["/hook"] = answer(200)
    monkeypatch.setenv("RAMS_WEBHOOK_URL", f"{server.url}/hook")
    rams.configure('[leagues.pub]\nurl = "pub.csv"')
    games = [f"2025-03-0{day},Ash,Elm,{day}-1" for day in (1, 2, 3)]
    with_sites = ["date,home,away,score,neutral", *(f"{game},yes" for game in games)]
    for lines in (
        with_sites,
        ["date,home,away,score", *games],
        ["date,home,away,score", *games, ""],
    ):
        Path("pub.csv").write_text("\n".join(lines))
        rams("run")
    (post,) = server.requests
    assert b"has lost the column neutral, and the neutral sites of season 2025" in post.body


@pytest.mark.steps("load")
def test_a_column_that_the_last_run_read_is_missed(rams, server):
    server.files["/2019.csv"] = cfbfastr_csv({"conference_game": "TRUE"})
    rams.configure(f'[leagues.cfb]\nurl = "{server.url}/{{season}}.csv"\nfirst_season = 2019')
    rams("run")
    files = {path: path.stat().st_mtime_ns for path in Path().rglob("*")}
    server.files["/2019.csv"], server.requests[:] = cfbfastr_csv({}), []
    status, (row,) = checked(rams)
    assert (status, row["is_ok"], row["season"]) == (1, "False", "2019")
    assert row["message"].startswith("It has lost the column conference_game.")
    assert len(server.requests) <= 5
    assert {path: path.stat().st_mtime_ns for path in Path().rglob("*")} == files


def test_a_scoreboard_is_asked_for_a_day_that_its_archive_has(rams, server, monkeypatch):
    events = [event(1, "2025-06-11", "A", "B", (90, 95), 2025)]
    server.files["/scoreboard"] = board = Scoreboard(events)
    usual = {"neutral_site": False, "notes_headline": ""}
    file = pd.read_csv(io.BytesIO(schedule(events))).assign(**usual)
    server.files["/2025.csv"] = file.to_csv(index=False).encode()
    monkeypatch.setattr(League, "today", lambda _: date(2025, 8, 6))
    rams.configure(
        f'[leagues.nba]\nurl = "{server.url}/scoreboard"\n'
        f'history_url = "{server.url}/{{season}}.csv"'
    )
    with Path("rams.toml").open("a") as text:
        text.write("pause_seconds = 0")
    status, rows = checked(rams)
    assert (status, [(row["source"], row["last_result_date"]) for row in rows]) == (
        0,
        [("espn", "2025-06-11"), ("sportsdataverse", "2025-06-11")],
    )
    assert board.asked == ["20250805", "20250802", "20250611"]

    server.files["/scoreboard"] = answer(403)
    status, (espn, archive) = checked(rams)
    assert (status, espn["is_ok"], archive["is_ok"]) == (1, "False", "True")
    assert "try from another" in espn["message"]


def test_with_no_settings_every_built_in_league_is_tried_in_a_few_requests(
    rams, server, monkeypatch
):
    on_loopback = {
        name: {
            key: re.sub("^https://[^/]*", f"{server.url}/{name}", value)
            if key.endswith("url")
            else value
            for key, value in preset.items()
        }
        for name, preset in settings._presets().items()
    }
    monkeypatch.setattr(settings, "_presets", lambda: on_loopback)
    monkeypatch.delenv("CFBD_API_KEY", raising=False)
    rams.configure("")
    with Path("rams.toml").open("a") as text:
        text.write("pause_seconds = 0")
    status, rows = checked(rams)
    assert (status, {row["league"] for row in rows}) == (1, on_loopback.keys() - {"europe"})
    assert all(row["address"].startswith(server.url) for row in rows)
    assert [(row["league"], row["is_ok"]) for row in rows if row["is_ok"] != "False"] == [
        ("cfbd", "")
    ]
    assert len(rows) < len(server.requests) <= 5 * len(rows)
    assert "CFBD_API_KEY" in checked(rams, "cfbd")[1][0]["message"]
