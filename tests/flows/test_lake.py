import json
import shutil
from pathlib import Path

import duckdb
import fsspec
import pytest
from moto.server import ThreadedMotoServer

from rams_core import simulate_league
from tasks.report import lake
from tests.support import free_port
from warehouse.files import open_published
from warehouse.partitions import partitioned_views

GAMES = simulate_league(teams=4, seasons=2, weeks=4, unplayed_weeks=1).games
CORRECTED = GAMES.assign(home_score=GAMES["home_score"] + 9 * (GAMES.index == 12))


def export_to(address):
    Path("rams.toml").write_text(f'export_dir = "{address}"\n' + Path("rams.toml").read_text())


def manifest(folder="lake"):
    return json.loads(Path(folder, "manifest.json").read_text())


def times():
    return {path: path.stat().st_mtime_ns for path in Path("lake").rglob("*") if path.is_file()}


def exported(folder="lake", by_manifest=True):
    """Each view's rows, as a reader gets them."""
    found = {}
    for one in manifest(folder)["partitions"]:
        found.setdefault(one["view"], []).append(f"{folder}/{one['path']}")
    if not by_manifest:
        files = [
            path for path in Path(folder).glob("*/*/*/*.parquet") if "league=" in path.parts[-3]
        ]
        found = {path.parts[-4]: f"{folder}/{path.parts[-4]}/*/*/*.parquet" for path in files}
    with duckdb.connect() as db:
        return {
            view: rows_of(db.read_parquet(files, hive_partitioning=True))
            for view, files in found.items()
        }


def published():
    with open_published(Path("rams-data")) as db:
        found = {view: rows_of(db.sql(f"FROM {view}")) for view in partitioned_views(db)}
    return {view: rows for view, rows in found.items() if rows}


def rows_of(rows):
    def rounded(value):
        return round(value, 8) + 0 if isinstance(value, float) else value  # -0.0 + 0 is 0.0

    found = (zip(rows.columns, map(rounded, row), strict=True) for row in rows.fetchall())
    return sorted(repr(sorted(row)) for row in found)


def test_a_season_night_by_night_writes_only_what_changed(rams, county):
    rams.configure(
        Path("rams.toml").read_text().partition("\n[fetch")[0].replace("county", '"a/b =%c"')
    )
    export_to("lake")
    county(GAMES)
    rams("run")
    assert exported() == exported(by_manifest=False) == (first := published())
    assert {"rankings", "games", "game_ratings", "standings", "snapshots"} < first.keys()
    before, last = times(), manifest()
    rams("run")
    assert times() == before

    county(CORRECTED)
    rams("run")
    assert exported() == exported(by_manifest=False) == published() != first
    written = {path: time for path, time in times().items() if time != before.get(path)}
    assert written.pop(Path("lake/manifest.json")) >= max(written.values())
    assert {path.parts[-2] for path in written} == {"season=2025", "publications"}
    assert not any("teams" in path.parts for path in written)
    assert all(Path("lake", one["path"]).exists() for one in last["partitions"])

    county(CORRECTED[CORRECTED["season"] == 2025])
    rams("run", "--accept-withdrawals")
    assert exported() == exported(by_manifest=False) == published()
    assert not list(Path("lake/_versions").glob("games/*/season=2025/1.parquet"))


@pytest.mark.parametrize("writes", [3, 8])
def test_a_run_that_dies_in_the_export_leaves_the_last_whole_and_is_finished(
    rams, stored, county, monkeypatch, writes
):
    stored(GAMES)
    export_to("lake")
    rams("run")
    before, left, write = exported(), iter(range(writes)), lake.Place.write
    county(CORRECTED)
    with monkeypatch.context() as dying:
        dying.setattr(lake.Place, "write", lambda *all: (next(left), write(*all)))
        rams.error("run")
    assert exported() == before != published()
    assert "county: its last run" in rams.error("status")
    next(Path("lake/teams").rglob("*.parquet")).unlink()
    rams("run")
    assert exported() == exported(by_manifest=False) == published()


def test_a_folder_that_is_not_its_own_is_refused_and_the_archive_is_still_published(rams, county):
    county(GAMES)
    export_to("lake")
    Path("lake").mkdir()
    Path("lake/manifest.json").write_text('{"mine": 1}')
    assert "that this archive did not write" in rams.error("run")
    assert (len(times()), manifest()) == (1, {"mine": 1})
    assert rams.sql("SELECT count(*) FROM games") == [(len(GAMES),)]


@pytest.mark.steps("load", "rate", "tables", "export")
def test_damage_is_mended_and_every_command_that_publishes_keeps_it_up_to_date(rams, stored):
    stored(GAMES)
    export_to("lake")
    rams("run")
    cut, flipped = sorted(Path("lake/games").rglob("*.parquet"))
    cut.write_bytes(cut.read_bytes()[:100])
    flipped.write_bytes(flipped.read_bytes()[::-1])
    rams("run")
    assert cut.read_bytes().endswith(b"PAR1")
    rams("run", "--refresh")
    assert exported(by_manifest=False) == (first := published())
    Path("lake/manifest.json").write_text(Path("lake/manifest.json").read_text()[:500])
    rams("run")
    assert exported() == first

    shutil.copyfile("rams-data/rams.duckdb", "backup.duckdb")
    for command, view, is_there in (
        (["freeze", "county", "--label", "Final"], "official_standings", True),
        (["retire", "county"], "current_rankings", False),
        (["restore", "backup.duckdb", "--force"], "official_standings", False),
    ):
        rams(*command)
        assert exported() == exported(by_manifest=False) == published()
        assert (view in exported()) == is_there


@pytest.mark.steps("load", "rate", "export", "report")
def test_a_users_file_is_never_replaced_and_stops_no_other_league(rams):
    GAMES.dropna().to_csv("games.csv", index=False)
    rams.configure('export_dir = "lake"\nleagues = { a.url = "games.csv", b.url = "games.csv" }')
    Path("rams.toml").write_text('report_dir = "site"\n' + Path("rams.toml").read_text())
    (mine := Path("lake/rankings/league=a/season=2025/data.parquet")).parent.mkdir(parents=True)
    mine.write_text("mine")
    for _ in range(2):
        said = rams.error("run")
        assert said.startswith("a: it could not be exported")
        assert f"{mine.relative_to('lake')} in export_dir is not ours" in said
        assert mine.read_text() == "mine"
    assert {partition["league"] for partition in manifest()["partitions"]} == {"b"}
    assert rams.error("status") == "a: its last run failed.\n"
    assert "a is not up to date: its last run failed" in Path("site/index.html").read_text()
    mine.unlink()
    rams("run")
    assert exported() == exported(by_manifest=False) == published()


def test_a_key_in_the_address_is_never_shown_or_stored(rams, stored):
    stored(GAMES)
    export_to(f"file://{Path('rams.toml').absolute()}/lake?sig=hunter2")
    said = rams.error("run")
    assert "Not a directory" in said
    assert "hunter2" not in said + str(rams.sql("FROM runs"))


def test_an_s3_server(rams, stored, county, monkeypatch):
    stored(GAMES)
    port = free_port()
    own = {
        "ACCESS_KEY_ID": "made-up",
        "SECRET_ACCESS_KEY": "made-up",
        "EC2_METADATA_DISABLED": "true",
    }
    for name, value in (own | {"ENDPOINT_URL": f"http://127.0.0.1:{port}"}).items():
        monkeypatch.setenv(f"AWS_{name}", value)
    (s3 := ThreadedMotoServer("127.0.0.1", port, verbose=False)).start()
    try:
        export_to("s3://ratings/nightly")
        assert "Cannot export to s3://ratings/nightly" in rams.error("run")
        (system := fsspec.filesystem("s3")).mkdir("ratings")
        for games in (GAMES, CORRECTED):
            county(games)
            rams("run")
            shutil.rmtree("copy", ignore_errors=True)
            system.invalidate_cache()
            system.get("ratings/nightly", "copy", recursive=True)
            assert exported("copy") == exported("copy", by_manifest=False) == published()
        assert {one["export_id"] for one in manifest("copy")["partitions"]} == {1, 2}
    finally:
        s3.stop()
