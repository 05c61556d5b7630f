"""`rams backtest` and `rams tune`, which hold the forecasts against a league's past."""

import json
import re
from argparse import Namespace

from rams_cli.options import archive_of
from rams_cli.tables import print_answer, print_records
from rams_cli.terminal import notice
from tasks.analysis.answers import as_rows
from tasks.analysis.forecasts.backtest import tune
from tasks.report.views.backtest import backtest_view


def print_backtest(arguments: Namespace) -> None:
    archive, asked = archive_of(arguments), (arguments.league, arguments.season or ())
    if arguments.per_game:
        print_records(as_rows(archive.past_forecasts(*asked)), arguments.format)
    else:
        print_answer(archive.backtest(*asked), backtest_view, arguments.format)


def print_constants(arguments: Namespace) -> None:
    name = arguments.league
    with archive_of(arguments).source(name) as source:
        constants, last = tune(source, arguments.season)
    key = name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else json.dumps(name, ensure_ascii=False)
    lines = (f"{constant} = {value}" for constant, value in constants.items())
    print(f"[leagues.{key}.forecast]", *lines, sep="\n")
    notice(f"Add that to rams.toml. Only seasons after {last} are a fair test of it.")
