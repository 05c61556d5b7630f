import shlex
import shutil
import sys
from argparse import Namespace
from pathlib import Path

from config.settings import load_settings
from flows.demo import LEAGUE, prepare_demo
from flows.launch import run_update
from rams_cli.summary import print_summary


def main(arguments: Namespace) -> None:
    path = prepare_demo(arguments.dir)
    print_summary(load_settings(path), run_update(path, [LEAGUE], backfill=True), arguments.format)

    rams, scores = _as_typed(), shlex.quote(str(arguments.dir / "games.csv"))
    config = f"--config {shlex.quote(str(arguments.dir / 'rams.toml'))}"
    print(
        f"""
These teams and scores are simulated. Their site is at

  {arguments.dir / "report" / "index.html"}

On its odds page you can pick the winners of the coming games. Or try next:

  {rams} show {LEAGUE} --week 4 {config}
  {rams} explain {LEAGUE} "Elm Bay" {config}
  {rams} odds {LEAGUE} {config}
  {rams} predict {LEAGUE} {config}
  {rams} sql "SELECT as_of FROM snapshots" {config}
  {rams} rate {scores} --top 5

Or change a score in {scores}, and watch new versions appear:

  {rams} run {config}""",
        file=sys.stdout if arguments.format == "table" else sys.stderr,
    )


def _as_typed() -> str:
    """Returns `rams`, unless that would not find this program, as in an environment not
    activated."""
    on_path = shutil.which("rams")
    is_this = on_path and Path(on_path).resolve() == Path(sys.argv[0]).resolve()
    return "rams" if is_this else shlex.quote(sys.argv[0])
