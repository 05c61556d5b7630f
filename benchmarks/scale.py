"""Large leagues, beside the first release, from git: python -m benchmarks.scale [WORK...]"""

import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb

from benchmarks.timing import run
from flows.launch import using_prefect
from rams_core import simulate_league
from tests import real_data

RELEASED = "7880ee6"
UNTIL_RATED = "SELECT epoch(max(created_at) - min(started_at)) FROM snapshots, runs"
ROOT = Path(__file__).parents[1]
RAMS = """import sys
sys.path.insert(0, sys.argv.pop(1))
from rams_cli.main import main
sys.exit(main())"""


def both(work: str, scratch: Path, files: dict[str, str], *arguments: str) -> None:
    measured, rating = [], []
    for code in (ROOT, scratch / "released"):
        folder = Path(tempfile.mkdtemp(dir=scratch))
        for name, text in files.items():
            (folder / name).write_text(text)
        measured += run([sys.executable, "-c", RAMS, code, *arguments], folder)
        for archive in folder.glob("rams-data/rams.duckdb"):
            with duckdb.connect(archive, read_only=True) as db:
                rating += db.execute(UNTIL_RATED).fetchone()
    ours, memory, theirs, their_memory = measured
    print(f"{work}: {ours:.0f} s, {memory:.2f} GB; released, {theirs:.0f} s, {their_memory:.2f} GB")
    print(f"  ratio {ours / theirs:.2f}", flush=True)
    if rating:
        print(f"  until every day is rated, {rating[0]:.0f} s and {rating[1]:.0f} s")


def main(scratch: Path, works: list[str]) -> None:
    (scratch / "released").mkdir()
    code = subprocess.check_output(["git", "archive", RELEASED], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=code, cwd=scratch / "released", check=True)
    for work in works:
        if work == "backfill":
            columns = r"^(game_date|is_neutral|(home|away)_(team|score))$"
            games = real_data.massey("mbb", 2018).filter(regex=columns).to_csv(index=False)
            settings = '[leagues.own]\nurl = "games.csv"\nsport = "basketball"'
            with using_prefect(scratch / "prefect"):
                files = {"games.csv": games, "rams.toml": settings}
                both("Each day of college basketball 2018", scratch, files, "backfill", "own")
        else:
            games = simulate_league(teams=int(work), weeks=10).games.to_csv(index=False)
            arguments = "rate", "games.csv", "--sport", "football", "--format", "csv"
            both(f"{int(work):,} simulated teams", scratch, {"games.csv": games}, *arguments)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), sys.argv[1:] or ["backfill", "5000", "15000"])
