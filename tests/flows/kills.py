"""Killing a run at random moments, while another process reads. benchmarks/kills.py does more."""

import gzip
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil

from rams_core import simulate_league
from tests.support import RAMS
from warehouse.files import open_published

TEAMS = 16
RELEASED = Path(__file__).parents[1] / "warehouse/format_1/rams.duckdb.gz"
SETTINGS = """[leagues.own]
url = "games.csv"
sport = "football"
table.regular_games = 8
playoffs.places = 4"""
PARTIAL = f"""SELECT snapshot_id FROM snapshots LEFT JOIN team_ratings USING (snapshot_id)
    WHERE league = 'own' GROUP BY ALL HAVING count(team_id) != {TEAMS}"""
READER = f"""
import duckdb, select, sys
reads = 0
while not select.select([sys.stdin], [], [], 0.02)[0]:
    with duckdb.connect("rams-data/rams.duckdb", read_only=True) as db:
        assert not db.execute({PARTIAL!r}).fetchall()
    reads += 1
print(reads)
"""


def state(folder):
    queries = [
        "FROM game_revisions",
        "FROM team_ratings",
        "FROM odds",
        "SELECT * EXCLUDE (forecast_id) FROM projections",
        "SELECT * EXCLUDE (loaded_at) FROM loads",
        "SELECT * EXCLUDE (created_at) FROM snapshots",
    ]
    with open_published(folder / "rams-data") as db:
        assert not db.execute(PARTIAL).fetchall()
        return [db.execute(f"{query} ORDER BY ALL").fetchall() for query in queries]


def run(folder, kill_after=None, while_migrating=False):
    """Returns the seconds from its first write to its last, or whether the kill came in time."""
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([RAMS, "run"], cwd=folder, **pipes) as process:
        if while_migrating:  # it has opened the master, which it migrates first
            master = str(folder.resolve() / "rams-data/private/master.duckdb")
            while master not in (one.path for one in psutil.Process(process.pid).open_files()):
                time.sleep(0.005)
        else:
            assert any("loading" in line for line in process.stderr)
        started = time.time()
        if kill_after is not None:
            time.sleep(kill_after)
            process.kill()
            return process.wait() < 0
        assert process.wait() == 0, process.stderr.read()
    return (folder / "rams-data/private/master.duckdb").stat().st_mtime - started


def kill_runs(folder: Path, kills: int):
    """Returns how many kills landed before and after publication, and the count of reads."""
    games = simulate_league(teams=TEAMS, seasons=4, weeks=8, unplayed_weeks=2).games
    games.to_csv(folder / "games.csv", index=False)
    (folder / "rams.toml").write_text(SETTINGS)
    data, saved = folder / "rams-data", folder / "saved"
    (data / "private").mkdir(parents=True)
    for name in ("rams.duckdb", "private/master.duckdb"):
        (data / name).write_bytes(gzip.decompress(RELEASED.read_bytes()))
    shutil.copytree(data, saved)
    before = state(folder)

    rng, landed = random.Random(0), []
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", READER], cwd=folder, **pipes) as reader:
        seconds = run(folder)
        after = state(folder)
        while len(landed) < kills:
            shutil.rmtree(data / "private")
            shutil.copytree(saved / "private", data / "private")
            shutil.copy(saved / "rams.duckdb", data / "old")
            (data / "old").replace(data / "rams.duckdb")
            is_early = len(landed) % 4 == 0
            if run(folder, rng.uniform(0, 0.4 if is_early else seconds), is_early):
                landed.append([before, after].index(state(folder)))
                subprocess.run([RAMS, "run"], cwd=folder, capture_output=True, check=True)
                assert state(folder) == after
        reads, _ = reader.communicate(b"stop")
    assert reader.returncode == 0
    return landed.count(0), landed.count(1), int(reads)
