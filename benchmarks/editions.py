"""The historian's views, on 48 seasons of weekly editions: python -m benchmarks.editions [DIR]"""

import sys
import tempfile
import time
from pathlib import Path

from benchmarks.timing import median_seconds
from flows.pipeline import run_steps
from rams_ratings import Archive
from tests.real_data import DATA

SETTINGS = f"""[leagues.nfl]
url = "{DATA}/nflverse/2026-02-08/games.csv"
[leagues.cfb]
url = "{DATA}/cfbfastr/cfb_schedules_{{season}}.csv"
lines_url = "{DATA}/cfbfastr/cfb_line_odds.parquet"
seasons = {[*range(2001, 2022)]}
"""
VIEWS = "editions", "reigns", "season_summaries", "conference_seasons", "polls"


def main(folder: Path) -> None:
    (folder / "rams.toml").write_text(SETTINGS)
    start = time.perf_counter()
    run_steps(folder, backfill="weekly", steps=["load", "rate", "tables"])
    archive = Archive(folder / "rams-data")
    print(f"{len(archive.view('editions')):,} editions in {time.perf_counter() - start:.0f} s")
    for view in VIEWS:
        (seconds,) = median_seconds(lambda view=view: archive.view(view))
        print(f"{view}: {seconds:.2f} s, with the opening of the archive")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
