"""Time and peak memory as leagues grow: python -m benchmarks.scale"""

import csv
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import run
from flows.launch import using_prefect
from rams_core import simulate_league
from tests.real_data import DATA
from tests.support import RAMS

RATE = """import sys, pandas, rams_core
rams_core.rate(pandas.read_csv(sys.argv[1]), rams_only=True)"""


def show(work: str, measured: tuple[float, float], more: str = "") -> None:
    print(f"{work}: {measured[0]:.1f} s, {measured[1]:.2f} GB{more}", flush=True)


def seasons(folder: Path) -> None:
    """On a running server, whose start would otherwise hide the growth."""
    with using_prefect(folder / "prefect"):
        for count in (10, 100):
            (own := folder / str(count)).mkdir()
            simulate_league(seasons=count, weeks=17).games.to_csv(own / "games.csv", index=False)
            (own / "rams.toml").write_text('[leagues.own]\nurl = "games.csv"\nsport = "football"')
            show(f"Backfill of {count} simulated seasons", run([RAMS, "backfill", "own"], own))


def every_rating(work: str, path: Path, folder: Path) -> None:
    command = [RAMS, "rate", path, "--sport", "football", "--format", "csv"]
    measured = run(command, folder, out := folder / "ratings.csv")
    with out.open() as file:
        teams = list(csv.DictReader(file))
    nulls = [name for name in list(teams[0])[7:] if not any(team[name] for team in teams)]
    show(f"{work}, {len(teams):,} teams", measured, f"; null: {', '.join(nulls) or 'none'}")


def main(folder: Path) -> None:
    seasons(folder)
    every_rating("All divisions of college football 2024", DATA / "cfbd/games_2024.json", folder)
    for teams in (2000, 15_000):
        path = folder / f"{teams}.csv"
        simulate_league(teams=teams, weeks=10).games.to_csv(path, index=False)
        show(
            f"RAMS alone, {teams:,} simulated teams",
            run([sys.executable, "-c", RATE, path], folder),
        )
        every_rating("Every rating, simulated", path, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
