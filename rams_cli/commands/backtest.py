from argparse import Namespace

from rams_cli.options import archive_of
from rams_cli.tables import print_answer, print_records
from tasks.analysis.answers import as_rows
from tasks.report.views.backtest import backtest_view


def main(arguments: Namespace) -> None:
    archive, asked = archive_of(arguments), (arguments.league, arguments.season or ())
    if arguments.per_game:
        print_records(as_rows(archive.past_forecasts(*asked)), arguments.format)
    else:
        print_answer(archive.backtest(*asked), backtest_view, arguments.format)
