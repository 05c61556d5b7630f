from argparse import Namespace

from rams_cli.options import ask
from rams_cli.tables import print_answer
from tasks.analysis.archive.all_time import all_time
from tasks.report.views.history import history_view


def main(arguments: Namespace) -> None:
    seasons = ask(arguments, all_time, arguments.team, arguments.upsets)
    print_answer(seasons, history_view, arguments.format)
