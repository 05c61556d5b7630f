"""An archive that any release wrote opens whole."""

import gzip
import hashlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from tests.flows.test_lake import exported, published
from tests.warehouse.old_client import needs_old_client, read_by_old_client
from warehouse.files import attach, open_published
from warehouse.publishing import publish
from warehouse.schema import MIGRATIONS, dictionary, our_relations

EACH_FORMAT = pytest.mark.parametrize("released", [1, 2, 3], indirect=True)
PUBLISHED = Path("rams-data/rams.duckdb")


@pytest.fixture
def released(rams, request):
    """A format's folder as it was left. Returns each table's columns and rows."""
    folder = Path(__file__).with_name(f"format_{getattr(request, 'param', 1)}")
    for path in [*folder.glob("*.csv"), *folder.glob("*.toml")]:
        shutil.copy(path, ".")
    for lake in folder.glob("lake.tar.xz"):
        shutil.unpack_archive(lake)
    Path("rams-data/private").mkdir(parents=True)
    PUBLISHED.write_bytes(gzip.decompress((folder / "rams.duckdb.gz").read_bytes()))
    shutil.copy(PUBLISHED, "rams-data/private/master.duckdb")
    with duckdb.connect(PUBLISHED, read_only=True) as db:
        names = db.sql("SELECT table_name FROM duckdb_tables()").fetchall()
        return {name: (db.table(name).columns, db.table(name).fetchall()) for (name,) in names}


def assert_unchanged(tables):
    with duckdb.connect(PUBLISHED, read_only=True) as db:
        assert len(db.table("schema_migrations")) == len(MIGRATIONS)
        assert all(tables[name][1] for name in ("game_revisions", "snapshots", "team_ratings"))
        for name, (columns, rows) in tables.items():
            assert db.table(name).select(*columns).fetchall()[: len(rows)] == rows, name


def test_the_released_migrations_are_as_they_were():
    texts = [one.read_text(encoding="utf-8") for one in MIGRATIONS[:3]]
    sums = [hashlib.sha256(text.encode()).hexdigest()[:16] for text in texts]
    assert sums == ["92595b5cc33c3f55", "cea09cecd44beb78", "d28b03a3a47632b5"]


@EACH_FORMAT
def test_the_dictionary_knows_which_names_each_format_had(released):
    with attach(PUBLISHED, "READ_ONLY", "") as db:
        had = {name for (name,) in db.sql("SHOW TABLES").fetchall()}
        ((number,),) = db.sql("SELECT max(format_version) FROM schema_migrations").fetchall()
    added = dictionary()["added_by_format"].items()
    later = {name for since, names in added if int(since) > number for name in names}
    with open_published(PUBLISHED) as db:
        assert our_relations(db, "rams") - had == later


@EACH_FORMAT
@pytest.mark.parametrize("command", ["run", "restore"])
def test_an_upgrade_leaves_every_stored_row_unchanged(rams, released, command):
    rams(command)
    assert_unchanged(released)
    rams("verify")
    if command == "run" and Path("lake").exists():
        assert exported() == exported(by_manifest=False) == published()


@needs_old_client
@EACH_FORMAT
def test_an_old_client_reads_every_view_afterwards(rams, released):
    rams("restore")
    assert read_by_old_client("county") == {
        name: rams.sql(f"SELECT count(*) FROM {name}")[0][0] for (name,) in rams.sql("SHOW TABLES")
    }


@EACH_FORMAT
def test_queries_work_before_the_upgrade_and_change_nothing(rams, released):
    before = PUBLISHED.read_bytes()
    for command in (["show"], ["diff"], ["predict"], ["explain", "Cedar Bay"]):
        assert "county" in rams(command[0], "county", *command[1:]).out
    rams("report", "--out", "site")
    assert PUBLISHED.read_bytes() == before


@pytest.mark.parametrize("released", [2], indirect=True)
def test_a_freeze_odds_and_a_correction_read_the_same_after_the_upgrade(rams, released):
    def answers():
        frozen = rams("standings", "county", "--official", "Week five").out
        odds = rams.sql(
            "SELECT as_of, team_id, outcome, probability FROM odds "
            "WHERE outcome != 'semi_finals' ORDER BY ALL"  # which the releases did not store
        )
        return frozen, odds, rams.sql("SELECT game_id FROM games WHERE away_score = 45 ORDER BY 1")

    before = answers()
    assert "county games: no change" in rams("run").out
    assert answers() == before
    assert all(before)


@pytest.mark.parametrize("released", [3], indirect=True)
def test_a_table_that_was_frozen_with_a_committees_field_opens(rams, released):
    before = rams("standings", "county", "--official", "Week five").out
    for path in Path("rams-data").rglob("*.duckdb"):
        path.chmod(0o644)
        with duckdb.connect(path) as db:
            patch = '{"rules": {"is_field": true}}'
            db.execute("UPDATE standing_sets SET setup = json_merge_patch(setup, ?)", [patch])
    rams("run")
    assert rams("standings", "county", "--official", "Week five").out == before


def test_the_upgrade_mends_the_track_record_and_keeps_a_correction_with_its_game(rams, released):
    day = Path("corrections.toml").read_text().split("date = ")[1][:10]
    Path("county.csv").write_text(Path("county.csv").read_text().replace(day, "2025-09-19"))
    rams("run")
    record = "SELECT count(*), bool_and(as_of < game_date) FROM forecasts WHERE league = 'county'"
    assert rams.sql(record) == [(20, True)]
    assert rams.sql("SELECT game_date FROM games WHERE away_score = 45 AND home_score = 3") == [
        ("2025-09-19",)
    ]


@pytest.mark.steps("load", "rate")
def test_only_days_whose_numbers_move_get_a_version_and_new_methods_are_filled_in(rams, released):
    settings = Path("rams.toml").read_text()
    Path("rams.toml").write_text(
        re.sub(r"(leagues\..*\])", r"\1\nfictitious_game_weight = 0.5", settings)
    )
    rams("run")
    new = f"SELECT league, as_of FROM snapshots WHERE snapshot_id > {len(released['snapshots'][1])}"
    assert rams.sql(new) == rams.sql("SELECT league, game_date FROM games WHERE status = 'forfeit'")
    assert rams.sql("SELECT count(*) = count(is_provisional) FROM rankings") == [(True,)]
    verdicts = [check["verdict"] for check in rams.json("verify")]
    assert (verdicts.count("other methods version"), verdicts.count("different")) == (2, 0)
    assert "version of rams went from 1 to 3" in rams("diff", "county").err
    assert rams("run").out.count("nothing changed") == 2


@pytest.mark.parametrize("released", [2], indirect=True)
@pytest.mark.parametrize("command", ["run", "restore", "leagues"])
@pytest.mark.steps("load")
def test_a_users_views_follow_their_table_when_we_take_its_name(rams, released, command):
    with duckdb.connect(PUBLISHED) as db:
        db.execute(
            """CREATE TABLE Champions AS SELECT 'Old Boys' AS champions;
            COMMENT ON TABLE Champions IS 'One row per champion.';
            CREATE VIEW "My (best) AS list" (side) AS SELECT champions.champions FROM champions;
            CREATE SCHEMA marts;
            CREATE VIEW marts.nested AS SELECT (SELECT max(champions) FROM main.champions) AS named;
            CREATE VIEW shadowed AS WITH champions AS (SELECT 3 AS n FROM champions) FROM champions;
            CREATE MACRO winners() AS TABLE FROM champions"""
        )
    said = rams(command).err
    finished = rams("sql", 'FROM "My (best) AS list", marts.nested, shadowed', "--format", "csv")
    assert finished.out.split() == ["side,named,n", "Old", "Boys,Old", "Boys,3"]
    assert "If your macro winners reads champions, make it read my_Champions" in said + finished.err
    assert "team_id" in rams("sql", "DESCRIBE champions").out


@pytest.mark.parametrize("released", [3], indirect=True)
@pytest.mark.parametrize("weight", ["", "fictitious_game_weight = 0.5"])
@pytest.mark.steps("load", "rate", "tables")
def test_stored_days_take_the_new_weight_unless_the_old_one_is_set(rams, released, weight):
    def county():
        frozen = rams.json("show", "county", "--official", "Week five")
        days = "SELECT snapshot_id FROM newest_snapshots WHERE league = 'county'"
        return frozen, set(rams.sql(days))

    settings = Path("rams.toml").read_text()
    Path("rams.toml").write_text(settings.replace("county]\n", f"county]\n{weight}\n"))
    frozen, days = county()
    rams("run", "county")
    assert county()[0] == frozen
    assert county()[1] == days if weight else county()[1].isdisjoint(days)
    rams("verify")


@pytest.mark.parametrize("step", ["method_tables", "_comment"])
def test_a_migration_that_is_killed_halfway_loses_nothing(rams, released, step):
    script = f"""import os, pathlib, signal
from warehouse import files, schema
schema.{step} = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
with files.open_master(pathlib.Path("rams-data")):
    pass"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    with duckdb.connect("rams-data/private/master.duckdb", read_only=True) as db:
        assert "decided_in" not in db.table("game_revisions").columns
    publish(Path("rams-data"))
    assert_unchanged(released)
