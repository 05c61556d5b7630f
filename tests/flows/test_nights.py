"""A season of nights with its troubles. benchmarks/nights.py plays a real one."""

import configparser
import gzip
import hashlib
import json
import os
import subprocess
import tarfile
from pathlib import Path

import duckdb
import pytest

from flows import league as steps_of_a_league
from rams_core import simulate_league
from tests.feed_server import answer
from tests.flows.test_check import EXTRAS
from tests.flows.test_github import CODES
from tests.support import RAMS, ROOT, nflverse_csv
from tests.test_docs import blocks
from warehouse import publishing

GAMES = simulate_league(teams=4, weeks=6, last_season=2024).games
GAMES = GAMES.replace(dict(zip(sorted(set(GAMES["home_team"])), CODES, strict=True)))
GAMES = GAMES.assign(gameday=GAMES.pop("date").dt.date, **EXTRAS)
SETTINGS = """[leagues.own]
feed = "nflverse"
url = "{}/games.csv"
seasons = [2024]
simulations = 200
table.regular_games = 6
playoffs.places = 2"""
NEWEST = (
    "SELECT * EXCLUDE (snapshot_id, version) FROM current_rankings ORDER BY ALL",
    "FROM standings ORDER BY ALL",
    "FROM odds QUALIFY as_of = max(as_of) OVER () ORDER BY ALL",
)


def file_of(results, without=(), error=0):
    games = GAMES.astype({"home_score": object, "away_score": object})
    games.loc[0, "home_score"] += error
    games.loc[results:, ["home_score", "away_score"]] = ""
    return nflverse_csv(*games.drop(columns=list(without)).to_dict("records"))


def test_troubled_nights_end_as_one_fresh_run_and_each_trouble_is_told_once(
    rams, server, monkeypatch
):
    def night(*results, **troubles):
        server.files["/games.csv"] = file_of(*results, **troubles)
        return rams.attempt("run")

    def interrupt(*_):
        raise KeyboardInterrupt

    rams.configure(SETTINGS.format(server.url) + "\n[status]\noverdue_days = 100_000")
    server.files["/hook"] = answer(200)
    monkeypatch.setenv("RAMS_WEBHOOK_URL", f"{server.url}/hook")
    night(2, error=3)
    assert "1 changed" in night(4).out
    assert [night(results, without=["spread_line"]).status for results in (6, 8)] == [1, 1]
    with monkeypatch.context() as other_process:
        other_process.setattr("warehouse.unfinished._THIS_PROCESS", "killed")
        other_process.setattr(steps_of_a_league, "forecast_league", interrupt)
        assert night(8).status == 130
    assert "the last run was stopped" in night(8).err
    rams.configure(SETTINGS.format(server.url))
    assert all("not up to date" in night(8).out for _ in range(2))
    assert "changed" not in night(12).out

    posts = [
        json.loads(request.body)["content"]
        for request in server.requests
        if request.command == "POST"
    ]
    troubles = (
        "lost the column spread_line",
        "the last run was stopped",
        "no result for the games since",
    )
    assert len(posts) == 3 and all(map(str.__contains__, posts, troubles))
    assert rams.sql("SELECT count(DISTINCT audit), bool_and(is_passed) FROM audits") == [(9, True)]
    by_night = [*map(rams.sql, NEWEST)]
    rams.configure('data_dir = "fresh"\n' + SETTINGS.format(server.url))
    rams("run")
    assert all(by_night) and by_night == [*map(rams.sql, NEWEST)]


@pytest.mark.steps("load", "rate", "export")
def test_nights_take_little_room_and_lose_nothing(rams, server, monkeypatch):
    monkeypatch.setattr("tasks.ingest.fetch.sources.PACK_FROM_BYTES", 1)
    monkeypatch.setattr(publishing, "MOST_FREE_BLOCKS", 0)
    rams.configure('export_dir = "lake"\n' + SETTINGS.format(server.url))
    bodies, stood = [file_of(4, error=9), file_of(4), file_of(6)], []
    for server.files["/games.csv"] in bodies:
        rams("run")
        stood.append(rams.sql("SELECT team, point_rating FROM current_rankings ORDER BY rams_rank"))

    (pack,), (newest,) = Path("rams-data/raw").glob("*.tar.xz"), Path("rams-data/raw").glob("*.gz")
    with tarfile.open(pack) as files:
        kept = {member.name: files.extractfile(member).read() for member in files}
    kept[newest.stem] = gzip.decompress(newest.read_bytes())
    assert kept == {hashlib.sha256(body).hexdigest(): body for body in bodies}
    with duckdb.connect("rams-data/rams.duckdb", read_only=True) as db:
        ((total, free),) = db.sql(
            "SELECT total_blocks, free_blocks FROM pragma_database_size()"
        ).fetchall()
    assert free <= total / 4
    rams("verify")

    entries = json.loads(Path("lake/manifest.json").read_text())["partitions"]
    for path in (Path("lake", entry["path"]) for entry in entries):
        assert path.samefile(Path("lake", *path.parts[2:-1], "data.parquet"))
    sizes = rams.attempt("status").out.partition("On disk: ")[2]
    assert all(f"{part} " in sizes for part in ("rams.duckdb", "private", "raw", "lake"))

    query = blocks("docs/pipeline.md", "sql")[1].replace("'nfl'", "'own'")
    moments = [moment for (moment,) in rams.sql("SELECT published_at FROM publications ORDER BY 1")]
    asked = (query.replace("2024-11-30 12:00", moment) for moment in moments)
    assert [duckdb.connect().execute(query).fetchall() for query in asked] == stood


@pytest.mark.steps("load", "rate")
def test_the_cron_and_systemd_examples_tell_of_a_stall(rams, server):
    unit = configparser.ConfigParser()
    unit.read(ROOT / "config/examples/rams-status.service")
    cron = (ROOT / "config/examples/crontab").read_text().splitlines()[-1].partition("/srv/rams")[2]
    Path(".venv/bin").mkdir(parents=True)
    for name, script in {"rams": f'[ "$1" = run ] || exec {RAMS} "$@"', "mail": "cat"}.items():
        Path(".venv/bin", name).write_text(f"#!/bin/sh\n{script}")
        Path(".venv/bin", name).chmod(0o755)
    environment = os.environ | {"PATH": f".venv/bin:{os.environ['PATH']}"}

    rams.configure(SETTINGS.format(server.url))
    for results, is_stalled in ((8, True), (12, False)):
        server.files["/games.csv"] = file_of(results)
        rams("run")
        for line in (f"true{cron}", unit["Service"]["ExecStart"]):
            mailed = subprocess.run(
                line, shell=True, env=environment, capture_output=True, text=True
            )
            assert (bool(mailed.stdout + mailed.stderr), "no result for" in mailed.stdout) == (
                is_stalled,
                is_stalled,
            )
