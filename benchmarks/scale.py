"""Large leagues by one rating and by all, beside the last release: python -m benchmarks.scale"""

import tempfile
from pathlib import Path

from benchmarks.released import released_rams
from benchmarks.timing import run
from rams_core import simulate_league
from tests.support import RAMS

RATE = "rate", "games.csv", "--sport", "football"
WORK = (
    (15_000, ["--by", "rams_rank"]),
    (5000, ["--by", "standard_rank"]),
    (5000, ["--format", "csv"]),
)


def main(folder: Path) -> None:
    for teams, options in WORK:
        simulate_league(teams=teams, weeks=10).games.to_csv(folder / "games.csv", index=False)
        commands = RAMS, RAMS, released_rams(folder)
        _, ours, theirs = (run([command, *RATE, *options], folder) for command in commands)
        said = [f"{seconds:.1f} s, {memory:.2f} GB" for seconds, memory in (ours, theirs)]
        work, ratio = f"{teams:,} simulated teams, {' '.join(options)}", ours[0] / theirs[0]
        print(f"{work}: {said[0]}; the last release: {said[1]}; ratio {ratio:.3f}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
