import json
import shutil
from dataclasses import replace
from datetime import date
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pytest

from config.corrections import Corrections
from config.feeds import FEEDS
from config.models import League, Reading
from config.settings import built_in_leagues, load_settings, select_leagues
from tasks.ingest.reconcile.corrections import Corrector
from tasks.steps.fetch import fetch
from tasks.steps.load import load
from tests import real_data
from tests.feed_server import FeedServer, answer
from tests.flows.espn_server import Scoreboard, event
from tests.support import parsed
from warehouse.publishing import publish

pytestmark = pytest.mark.steps("load", "rate")

DAYS = [f"2024-11-{day:02}" for day in range(1, 29, 3)]


@pytest.fixture
def league(rams, server, monkeypatch):
    """Point a built-in league at a scoreboard, on a given day."""

    def start(name, board, today, settings="", pause=0):
        server.files["/scoreboard"] = board
        rams.configure(f'[leagues.{name}]\nurl = "{server.url}/scoreboard"\n{settings}')
        with Path("rams.toml").open("a") as file:
            file.write(f"pause_seconds = {pause}")
        monkeypatch.setattr(League, "today", lambda _: date.fromisoformat(today))
        board.asked.clear()

    return start


def season(played=10):
    """Two games on each of ten days."""
    return [
        event(
            f"{n}{home}",
            day,
            home,
            away,
            (90 + n, 95),
            2025,
            "final" if n < played else "scheduled",
        )
        for n, day in enumerate(DAYS)
        for home, away in (("A", "B"), ("C", "D"))
    ]


def statuses(rams):
    return dict(rams.sql("SELECT status, count(*) FROM games GROUP BY ALL"))


def test_a_first_run_takes_the_current_season_and_only_games_that_count(rams, league, server):
    board = Scoreboard(
        [
            *season(played=5),
            event("pre", "2024-10-20", "A", "B", (1, 2), 2025, kind=1),
            event(
                "stars", DAYS[1], "East", "West", (190, 200), 2025, type={"abbreviation": "ALLSTAR"}
            ),
            event("tbd", DAYS[9], "-1", "-2", (0, 0), 2025, "scheduled", kind=3),
            event("live", DAYS[4], "A", "C", (50, 40), 2025, "live"),
            event("off", DAYS[3], "A", "D", (0, 0), 2025, "postponed"),
            event("playoff", DAYS[2], "A", "D", (99, 80), 2025, kind=3, neutralSite=True),
        ]
    )
    league("nba", board, "2024-11-13", pause=0.005)
    rams("run")
    assert statuses(rams) == {"final": 11, "scheduled": 11, "postponed": 1}
    playoff = (
        "SELECT season, game_date, home_team, home_score, is_neutral FROM games WHERE is_postseason"
    )
    assert rams.sql(playoff) == [(2025, DAYS[2], "A", 99, True)]
    assert len(board.asked) == len(set(board.asked)) == 273  # October to June
    assert min(b.arrived - a.arrived for a, b in pairwise(server.requests)) >= 0.005


def test_a_nightly_run_rereads_recent_and_unfinished_days_alone(rams, league):
    board = Scoreboard(
        [*season(played=8), event("off", DAYS[0], "A", "D", (0, 0), 2025, "postponed")]
    )
    league("nba", board, "2024-11-23")
    rams("run")
    board.events = [*season(), event("off", DAYS[9], "A", "D", (70, 71), 2025)]
    league("nba", board, "2024-12-05")
    rams("run")
    since = [f"{day:%Y%m%d}" for day in pd.date_range("2024-11-20", "2024-12-08")]
    assert board.asked == ["20250129", "20241101", *since]
    assert statuses(rams) == {"final": 21}

    league("nba", board, "2024-12-06")
    assert "nothing changed" in rams("run").out
    assert board.asked == ["20250129", *since[-7:], "20241209"]
    rams("run", "--refresh")
    assert len(set(board.asked)) == 273


@pytest.mark.parametrize(
    "fault",
    [answer(500), answer(200, b'{"events": ['), answer(200, b"{}"), answer(200, b'{"events": []}')],
)
def test_a_day_that_failed_never_reads_as_withdrawn_games(rams, league, fault):
    board = Scoreboard(season(played=9))
    league("nba", board, "2024-11-26")
    rams("run")
    board.events, board.faults = season(), {"20241125": fault}
    league("nba", board, "2024-12-30")
    assert "The scoreboard of 2024-11-25" in rams.error("run")
    assert statuses(rams) == {"final": 20}
    board.faults = {}
    board.asked.clear()
    rams("run")
    assert "20241125" in board.asked


def test_nor_does_it_when_the_earlier_answers_are_lost(rams, league):
    board = Scoreboard(season())
    league("nba", board, "2024-12-30")
    rams("run")
    shutil.rmtree("rams-data/answers")
    board.faults = {"20241125": answer(503)}
    rams.error("run")
    assert statuses(rams) == {"final": 20}


def test_a_truncated_answer_is_detected(rams, league):
    board = Scoreboard([event(n, DAYS[0], f"H{n}", f"A{n}", (2, 1), 2025) for n in range(40)])
    board.largest_limit = 300
    league("nba", board, "2024-12-30")
    rams("run")
    assert statuses(rams) == {"final": 40}
    board.events = [event(n, DAYS[0], f"H{n}", f"A{n}", (2, 1), 2025) for n in range(600)]
    assert "stopped at its limit" in rams.error("run", "--refresh")


def test_with_no_calendar_every_day_is_read_and_a_refusal_stops_the_run(rams, league, server):
    board = Scoreboard(season())
    board.has_calendar = False
    league("nba", board, "2024-11-28")
    rams("run")
    assert statuses(rams) == {"final": 20}
    server.files["/scoreboard"], server.requests = answer(403), []
    assert "403" in rams.error("run", "--refresh")
    assert len(server.requests) == 1


def test_a_college_league_ranks_its_own_division_and_has_its_tournament(rams, league):
    a, b = ("A", "2"), ("B", "2")
    events = [
        event(n, day, a, b, (70, 60 + n), 2025, groups={"shortName": "Big Two"})
        for n, day in enumerate(DAYS)
    ]
    events += [
        event("visitor", DAYS[0], a, "Small College", (99, 40), 2025),
        event("other", DAYS[1], b, ("Lower Tech", "77"), (99, 40), 2025),
        event("final", "2025-03-20", a, b, (80, 70), 2025, kind=3, group=100),
    ]
    league("mbb", Scoreboard(events, is_college=True), "2025-06-01")
    rams("run")
    ranked = "SELECT team, conference, wins FROM current_rankings WHERE rams_rank > 0 ORDER BY team"
    assert rams.sql(ranked) == [("A", "Big Two", 12), ("B", "Big Two", 1)]


def test_a_suspended_game_is_not_awaited_and_a_forfeits_note_overrules_the_flag(rams, league):
    note = [{"headline": "A wins due to C Forfeit."}]
    board = Scoreboard(
        [
            *season(),
            event("halted", DAYS[0], "A", "D", (19, 21), 2025, "suspended"),
            event("plain", DAYS[1], "B", "D", (0, 2), 2025, "forfeit"),
            event("overturned", DAYS[2], "A", "C", (69, 76), 2025, "forfeit", notes=note),
        ]
    )
    league("nba", board, "2024-12-30")
    assert "is a forfeit to A, as its note says" in rams("run").err
    odd = """SELECT status, home_score, away_score FROM games
        WHERE status != 'final' ORDER BY game_date"""
    assert rams.sql(odd) == [("postponed", None, None), ("forfeit", 0, 1), ("forfeit", 1, 0)]
    assert "past their date with no result: 0" in rams("status").out


def test_answers_that_were_held_back_are_asked_for_again(rams, league):
    board = Scoreboard(season())
    league("nba", board, "2024-12-30")
    rams("run")
    board.events = json.loads(json.dumps(season()).replace('"95"', '"2"'))
    assert "changes the result of 20" in rams.error("run", "--refresh")
    board.events = season()
    assert "nothing changed" in rams("run").out


def test_days_that_were_settled_before_are_not(rams, league):
    board = Scoreboard(season(played=5))
    league("nba", board, "2024-11-20")
    rams("run")
    board.events = season(played=5)[:10] + [
        event(f"{n}{home}", day, home, away, (900 + n, 95), 2025)
        for n, day in list(enumerate(DAYS))[5:]
        for home, away in (("A", "B"), ("C", "D"))
    ]
    league("nba", board, "2024-12-30")
    assert "far outside" in rams.error("run")
    board.events = season()
    board.asked.clear()
    rams("run")
    assert statuses(rams) == {"final": 20}
    assert "20241101" not in board.asked


@pytest.mark.parametrize(("year", "finals", "forfeits"), [(2024, 5898, 10), (2025, 5631, 3)])
def test_the_real_statuses_and_forfeits_of_two_womens_seasons(shared, year, finals, forfeits):
    rows = pd.read_csv(
        shared / f"data/sportsdataverse/wbb_schedule_{year}.csv.gz", low_memory=False
    )
    events = []
    for row in rows.fillna({"notes_headline": ""}).to_dict("records"):
        scores = row["home_score"], row["away_score"]
        names = row["home_location"], row["away_location"]
        one = event(
            row["id"],
            row["game_date"],
            *names,
            scores,
            year,
            notes=[{"headline": row["notes_headline"]}],
        )
        one["competitions"][0]["status"]["type"] = {
            key: row[f"status_type_{key}"] for key in ("name", "state", "completed")
        }
        events.append(one)
    games = parsed(json.dumps({"events": events}), feed="espn").games
    counts = games["status"].value_counts()
    assert (counts["final"], counts["forfeit"], "scheduled" in counts) == (finals, forfeits, False)
    notes = rows.set_index(rows["id"].astype(str))["notes_headline"]
    for game in games[games["status"] == "forfeit"].itertuples():
        winner = game.home_team if game.home_score else game.away_team
        assert notes[game.game_id].startswith(f"{winner} wins")


@pytest.mark.parametrize("name", ["nba", "mbb"])
def test_a_whole_real_season_loads_complete(rams, league, shared, name):
    is_college, year = name == "mbb", 2018 if name == "mbb" else 2025
    games = real_data.massey("mbb", year) if is_college else real_data.sports_reference("nba_2025")
    columns = ["game_date", "home_team", "away_team", "home_score", "away_score"]
    rows = [(f"{day:%F}", *rest) for day, *rest in games[columns].to_numpy().tolist()]
    events = [
        event(
            n,
            day,
            (home, "1"),
            (away, "1"),
            scores,
            year,
            group=100 if is_college and day > "2018-03-12" else 50,
        )
        for n, (day, home, away, *scores) in enumerate(rows)
    ]
    league(name, Scoreboard(events, is_college), "2026-12-31", f"seasons = [{year}]")
    settings = select_leagues(load_settings(), [name])
    (file,) = fetch(settings, name, Reading()).files
    load(settings, name, file, Corrector(Corrections(), settings.leagues[name]), Reading())
    publish(settings.data_dir)
    assert sorted(
        rams.sql(f"SELECT {', '.join(columns)} FROM games WHERE status = 'final'")
    ) == sorted(rows)


def test_a_variable_in_a_scoreboards_address_is_filled_in(rams, league, server, monkeypatch):
    league("nba", Scoreboard(season(played=1)), "2024-11-02")
    settings = Path("rams.toml")
    settings.write_text(settings.read_text().replace("/scoreboard", "/${BOARD}?key=${FEED_KEY}"))
    monkeypatch.setenv("BOARD", "scoreboard")
    monkeypatch.setenv("FEED_KEY", "sesame")
    rams("run")
    assert statuses(rams)["final"] == 2
    assert all(request.path.startswith("/scoreboard?key=sesame&") for request in server.requests)


def test_the_built_in_leagues_ask_the_host_that_serves_data_centres():
    leagues = [real_data.preset(name) for name in built_in_leagues()]
    sources = [source for league in leagues for source in (league, league.second) if source]
    urls = [source.url_for(None) for source in sources if source.feed == "espn"]
    assert {url.split("/")[2] for url in urls} == {"site.web.api.espn.com"}
    assert {*FEEDS["espn"].mirrors} == {"site.web.api.espn.com", "site.api.espn.com"}


@pytest.mark.parametrize("order", [1, -1])
def test_a_change_of_host_keeps_the_days_that_were_read(rams, league, server, monkeypatch, order):
    board, settings = Scoreboard(season()), Path("rams.toml")
    league("nba", board, "2024-12-05")
    rams("run")
    with FeedServer() as mirror:
        hosts = [url.removeprefix("http://") for url in (server.url, mirror.url)][::order]
        monkeypatch.setitem(FEEDS, "espn", replace(FEEDS["espn"], mirrors=hosts))
        # Were the season not known as begun, this archive would be asked for it.
        history = f'history_url = "{mirror.url}/{{season}}.csv"\nhistory_from = 2025'
        league("nba", board, "2024-12-05", history)
        settings.write_text(settings.read_text().replace(server.url, mirror.url))
        server.files["/scoreboard"], mirror.files["/scoreboard"] = answer(403), board
        assert "nothing changed" in rams("run").out
        assert board.asked == ["20250129", *(f"202412{day:02}" for day in range(2, 9))]

        monkeypatch.setattr(League, "today", lambda _: date(2025, 10, 2))
        rams("run")
        assert not any("2025.csv" in request.path for request in mirror.requests)
        assert not any(day.startswith("202411") for day in board.asked)
    assert rams.sql("SELECT max(version) FROM snapshots") == [(1,)]


def test_a_refusal_is_explained_and_ends_the_asking(rams, league, server):
    league("mlb", Scoreboard([]), "2024-06-01")
    server.files["/scoreboard"] = answer(403)
    assert "turns some networks away" in " ".join(rams.error("run").split())
    assert len(server.requests) == 1
