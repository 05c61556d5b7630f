"""`rams standings` and `rams bracket`, for a league or a file."""

from argparse import Namespace

from rams_cli.options import ask
from rams_cli.tables import print_answer
from tasks.analysis.competition.asked_tables import ask_bracket, ask_table
from tasks.report.views.bracket import bracket_view
from tasks.report.views.table import table_view


def main(arguments: Namespace) -> None:
    if arguments.command == "bracket":
        print_answer(ask(arguments, ask_bracket), bracket_view, arguments.format)
    else:
        print_answer(ask(arguments, ask_table), table_view, arguments.format)
