"""A simulated archive as long as baseball's: python -m benchmarks.long_history [FOLDER]"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import median_seconds, report, run
from flows.launch import using_prefect
from tests import real_data
from tests.feed_server import FeedServer
from tests.support import RAMS, free_port

SEASONS, TEAMS, DAYS = range(1876, 2026), 20, 154


def season(year: int) -> bytes:
    random = np.random.default_rng(year)
    level = random.normal(0, 0.1, TEAMS)
    pairs = np.array([random.permutation(TEAMS) for _ in range(DAYS)]).reshape(-1, 2)
    runs = random.poisson(4.4 * np.exp((level[pairs] - level[pairs[:, ::-1]]) / 2))
    runs[:, 0] += runs[:, 0] == runs[:, 1]
    games = {
        "date": pd.date_range(f"{year}-04-10", periods=DAYS).repeat(TEAMS // 2),
        "season": year,
    }
    for at, side in enumerate(("home", "away")):
        games |= {side: [f"Club {team}" for team in pairs[:, at]], f"{side}_score": runs[:, at]}
    return pd.DataFrame(games).to_csv(index=False).encode()


def main(folder: Path) -> None:
    with FeedServer() as feed, using_prefect(folder / "server", free_port()):
        feed.files |= {f"/{year}.csv": season(year) for year in SEASONS}
        feed.files["/nfl.csv"] = (real_data.DATA / "nflverse/2026-02-08/games.csv").read_bytes()
        leagues = {
            "long": f'url = "{feed.url}/{{season}}.csv"\nsport = "baseball"\n'
            f"first_season = {SEASONS[0]}",
            "nfl": f'url = "{feed.url}/nfl.csv"',
        }
        for name, lines in leagues.items():
            (folder / name).mkdir(exist_ok=True)
            (folder / name / "rams.toml").write_text(f"[leagues.{name}]\n{lines}")
            seconds, gigabytes = run([RAMS, "run"], folder / name)
            print(f"A first run of {name}: {seconds:.0f} s, {gigabytes:.2f} GB", flush=True)
            run([RAMS, "run"], folder / name)
        ours, theirs = median_seconds(
            *(lambda name=name: run([RAMS, "run"], folder / name) for name in leagues), rounds=3
        )
        report("Its idle night", ours, "the NFL's", theirs)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
