import json
import re
from argparse import Namespace

from rams_cli.options import archive_of
from rams_cli.terminal import notice
from tasks.analysis.forecasts.backtest import tune


def main(arguments: Namespace) -> None:
    name = arguments.league
    with archive_of(arguments).source(name) as source:
        constants, last = tune(source, arguments.through)
    key = name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else json.dumps(name, ensure_ascii=False)
    print(f"[leagues.{key}.forecast]")
    print("\n".join(f"{constant} = {value}" for constant, value in constants.items()))
    notice(f"Add that to rams.toml. Only seasons after {last} are a fair test of it.")
