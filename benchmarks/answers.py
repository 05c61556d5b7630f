"""How long users wait, beside the last release: python -m benchmarks.answers [FOLDER [PART ...]]"""

import compileall
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.released import released_rams
from benchmarks.timing import median_seconds, report, run
from flows.launch import using_prefect
from tests.real_data import DATA
from tests.support import RAMS, ROOT, free_port

NFL = 'report_dir = "site"\n[leagues.nfl]\nurl = "games.csv"\n'
WOMEN = f"""[leagues.wbb]
feed = "sportsdataverse"
url = "{DATA}/sportsdataverse/wbb_schedule_{{season}}.csv.gz"
seasons = [2024, 2025]
"""
COLLEGE = f"""[leagues.cfb]
url = "{DATA}/cfbfastr/cfb_schedules_{{season}}.csv"
lines_url = "{DATA}/cfbfastr/cfb_line_odds.parquet"
seasons = {list(range(2001, 2022))}
"""
MASSEY = f"""[leagues.men]
url = "{DATA}/massey/mbb/2017games.txt"
sport = "basketball"
"""
QUESTIONS = {
    "college": [
        ["predict", "wbb", "UConn Huskies", "UCLA Bruins"],
        ["predict", "cfb", "Georgia", "Alabama"],
        ["odds", "wbb", "--as-of", "2025-02-01"],
    ],
    "nfl": [
        ["odds", "nfl", "KC"],
        *([one, "nfl"] for one in ("standings", "bracket", "odds", "backtest", "show")),
    ],
}


def archives(folder: Path, name: str, settings: str) -> list[tuple[Path, Path]]:
    """Returns our command and the last release's, each with a folder of its own."""
    found = [(RAMS, folder / f"{name}-now"), (released_rams(folder), folder / f"{name}-then")]
    for _, place in found:
        place.mkdir(exist_ok=True)
        (place / "rams.toml").write_text(settings)
    return found


def filled(folder: Path, name: str) -> list[tuple[Path, Path]]:
    found = archives(folder, name, {"nfl": NFL, "college": COLLEGE + WOMEN}[name])
    for command, place in found:
        if not (place / "rams-data").exists():
            shutil.copy(DATA / "nflverse/2025-11-10/games.csv", place)
            print(
                f"A first run in {place.name}: {run([command, 'run'], place)[0]:.0f} s", flush=True
            )
    return found


def questions(folder: Path) -> None:
    for name, asked in QUESTIONS.items():
        both = filled(folder, name)
        for words in asked:
            if words[0] == "backtest":  # which keeps what it finds
                for kept in both[0][1].glob("rams-data/cache/*/trials"):
                    shutil.rmtree(kept)
                times = [run([command, *words], place)[0] for command, place in both]
                report("A first backtest", times[0], "the last release", times[1])
            jobs = (partial(run, [command, *words], place) for command, place in both)
            ours, theirs = median_seconds(*jobs, rounds=1 if "--as-of" in words else 5)
            report(f"{name}: {' '.join(words)}", ours, "the last release", theirs)


def cache(folder: Path) -> None:
    ours, theirs = (
        sum(file.stat().st_size for file in place.glob("rams-data/cache/**/*")) / 1e6
        for _, place in filled(folder, "college")
    )
    print(f"The two college leagues' cache: {ours:.0f} MB; the last release: {theirs:.0f} MB")


def three_weeks(folder: Path) -> None:
    def added(command: Path, place: Path) -> float:
        shutil.rmtree(copy := folder / "night", ignore_errors=True)
        shutil.copytree(place, copy)
        idle = min(run([command, "run"], copy)[0] for _ in range(2))
        shutil.copy(DATA / "nflverse/2025-11-30/games.csv", copy)
        return run([command, "run"], copy)[0] - idle

    times = [[added(*one) for one in filled(folder, "nfl")] for _ in range(3)]
    ours, theirs = map(median, zip(*times, strict=True))
    report("What three new NFL weeks add to a night", ours, "the last release", theirs)


def backfill(folder: Path) -> None:
    times, both = [], archives(folder, "men", MASSEY)
    chosen, _ = archives(folder, "chosen", MASSEY + 'ratings = ["rams", "dolphin"]\n')
    for command, place in (chosen, *both):
        shutil.rmtree(place / "rams-data", ignore_errors=True)
        times.append(run([command, "backfill", "men"], place)[0])
    report("A daily backfill of a basketball season", times[1], "the last release", times[2])
    report("The same, by RAMS and Dolphin alone", times[0], "the last release", times[2])


def main(folder: Path, names: list[str]) -> None:
    compileall.compile_dir(ROOT, quiet=2, rx=re.compile(r"/\."))  # as pip does
    parts: list[Callable[[Path], None]] = [cache, questions, three_weeks, backfill]
    with using_prefect(folder / "server", free_port()):
        for part in parts:
            if part.__name__ in (names or [part.__name__]):
                part(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch), sys.argv[2:])
