"""Every command on a small and a large league: python -m benchmarks.commands [FOLDER]"""

import shlex
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.answers import archives
from benchmarks.timing import median_seconds, run
from flows.launch import using_prefect
from rams_core import simulate_league
from tests.support import free_port

TEAMS = {"small": 14, "large": 700}
SETTINGS = """[leagues.x]
url = "games.csv"
sport = "football"
table.regular_games = 12
playoffs = { places = 8, per = "league" }
"""
ONCE = ["run", "report", "backtest x", "verify", "backfill x --weekly"]
OFTEN = [
    *("rate games.csv", "standings games.csv", "show x", "standings x", "bracket x", "odds x"),
    *("odds x 'Elm Bay'", "predict x", "predict x 'Elm Bay' 'Alder Bay'", "explain x 'Elm Bay'"),
    *("compare x 'Elm Bay' 'Alder Bay'", "compare x", "history x", "diff x", "export x", "status"),
    *("check", "sql 'FROM current_rankings'", "show x --what-if 'Elm Bay beats Alder Bay'"),
]
PYTHON = "from rams_ratings import Archive; a = Archive(); a.ranking('x'); a.odds('x'); a.games()"


def seconds(command: list[str | Path], place: Path, rounds: int) -> str:
    job = partial(run, command, place)
    try:
        return f"{median_seconds(job, rounds=rounds)[0] if rounds else job()[0]:6.2f} s"
    except subprocess.CalledProcessError:  # as the last release does with what it lacks
        return "   fails"


def main(folder: Path) -> None:
    for name, teams in TEAMS.items():
        games = simulate_league(teams=teams, seasons=3, unplayed_weeks=4, seed=37).games
        last_result = games.dropna()["date"].max()
        games["date"] += pd.Timestamp.now().normalize() - last_result
        both = archives(folder, name, SETTINGS)
        for _, place in both:
            games.drop(columns="season").to_csv(place / "games.csv", index=False)
        print(f"{teams} simulated teams, now and in the last release")
        for words in (*ONCE, *OFTEN):
            rounds = 0 if words in ONCE else 2
            times = (seconds([rams, *shlex.split(words)], place, rounds) for rams, place in both)
            print(*times, words, flush=True)
        times = (seconds([rams.with_name("python"), "-c", PYTHON], at, 2) for rams, at in both)
        print(*times, "a ranking, odds and games in Python", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1] if len(sys.argv) > 1 else scratch)
        with using_prefect(folder / "server", free_port()):
            main(folder)
