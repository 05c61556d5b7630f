"""A real basketball season, night by night and with its troubles: python -m benchmarks.nights

It takes over an hour, though the site is built on only one night in fourteen. A folder and two
days, such as `out 2024-01-10 2024-01-20`, play only those nights, with no trouble, and keep the
files.
"""

import json
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import pandas as pd

from tests import real_data
from tests.feed_server import FeedServer, answer
from warehouse.files import open_published

FIRST_NIGHT, LAST_NIGHT = date(2023, 11, 6), date(2024, 4, 8)
CORRECTED_ON, KILLED_ON = date(2023, 12, 12), date(2024, 2, 12)
STALL = pd.date_range("2024-01-08", periods=6).date
LOST_COLUMN = pd.date_range("2024-01-28", periods=3).date
SETTINGS = """export_dir = "lake"
[leagues.wbb]
feed = "sportsdataverse"
url = "{}/{{season}}.csv"
seasons = [2024]
"""
# The command, on a night of that season. Prefect would add the same seconds to each.
RUN = """import sys, time_machine
time_machine.travel(sys.argv[1] + " 11:00 +00:00").start()
from flows.pipeline import run_steps
print(run_steps())"""
NEWEST = {
    "rankings": "SELECT * EXCLUDE (snapshot_id, version) FROM current_rankings",
    "tables": "FROM standings",
    "odds": "FROM odds QUALIFY as_of = max(as_of) OVER ()",
}
GAMES = pd.read_csv(real_data.DATA / "sportsdataverse/wbb_schedule_2024.csv.gz", dtype=str)


def file_on(night: date) -> pd.DataFrame:
    """Returns the season's file as it would have stood. A knockout game is listed a day ahead."""
    days, games = pd.to_datetime(GAMES["game_date"]).dt.date, GAMES.copy()
    results = games.filter(regex="_(winner|linescores|records)$|^status_").columns
    games.loc[days >= night, results] = ""
    unplayed = ["home_score", "away_score", "attendance", "status_type_name"]
    games.loc[days >= night, unplayed] = "0", "0", "0", "STATUS_SCHEDULED"
    is_knockout = games["notes_headline"].notna() & (days >= date(2024, 3, 1))
    return games[~is_knockout | (days <= night)]


def troubled_file_on(night: date) -> pd.DataFrame:
    games = file_on(STALL[0] if night in STALL else night)
    if night < CORRECTED_ON:
        wrong = games.index[(games["game_date"] == "2023-12-05") & (games["home_score"] != "0")][:1]
        games.loc[wrong, "home_score"] = "101"
    return games.drop(columns="neutral_site") if night in LOST_COLUMN else games


def megabytes(folder: Path) -> dict[str, float]:
    """Returns the size of each part. A file with several names counts once."""
    sizes = {}
    for part in sorted([*folder.glob("rams-data/*"), folder / "lake", folder / "site"]):
        files = [path.stat() for path in (part, *part.rglob("*")) if path.is_file()]
        sizes[part.name] = sum({file.st_ino: file.st_size for file in files}.values()) / 1e6
    return sizes


def run(folder: Path, night: date, hook: str, is_killed: bool = False) -> str:
    command = ["env", f"RAMS_WEBHOOK_URL={hook}", sys.executable, "-c", RUN, str(night)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=folder, **pipes) as process:
        if is_killed:
            time.sleep(10)
            process.kill()
        return process.communicate()[0]


def newest(folder: Path) -> dict[str, pd.DataFrame]:
    with open_published(folder / "rams-data") as db:
        return {name: db.sql(query).order("ALL").df() for name, query in NEWEST.items()}


def play(folder: Path, first: date, last: date, is_troubled: bool) -> None:
    with FeedServer() as feed:
        feed.files["/hook"], sizes = answer(200), {}
        (folder / "fresh").mkdir(parents=True, exist_ok=True)
        (folder / "fresh/rams.toml").write_text(SETTINGS.format(feed.url))
        for night in (first + timedelta(days) for days in range((last - first).days + 1)):
            site = 'report_dir = "site"\n' if (last - night).days % 14 == 0 else ""
            (folder / "rams.toml").write_text(site + SETTINGS.format(feed.url))
            games = troubled_file_on(night) if is_troubled else file_on(night)
            feed.files["/2024.csv"], start = games.to_csv(index=False).encode(), time.perf_counter()
            said = run(folder, night, f"{feed.url}/hook", is_troubled and night == KILLED_ON)
            sizes[night] = megabytes(folder)
            print(night, f"{time.perf_counter() - start:.0f} s", *said.splitlines()[-2:])
            print(*(f"{part} {size:.1f}" for part, size in sizes[night].items()), flush=True)

        print("Megabytes after the first night and the last, and added in a night:")
        ends = pd.DataFrame({"first": sizes[first], "last": sizes[last]}).fillna(0)
        print(ends.assign(a_night=(ends["last"] - ends["first"]) / (len(sizes) - 1)).round(2))
        for request in (request for request in feed.requests if request.command == "POST"):
            print("Told:", json.loads(request.body)["content"])
        run(folder / "fresh", last, "")
    for name, rows in newest(folder / "fresh").items():
        pd.testing.assert_frame_equal(newest(folder)[name], rows, rtol=1e-9)
        print(f"The newest {name} are those of one fresh run: {len(rows):,} rows.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        days = [*map(date.fromisoformat, sys.argv[2:])] or [FIRST_NIGHT, LAST_NIGHT]
        play(Path(sys.argv[1] if sys.argv[1:] else scratch), *days, is_troubled=not sys.argv[2:])
