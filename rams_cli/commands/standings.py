"""`rams standings` and `rams bracket`, for a league or a file."""

from argparse import Namespace

from rams_cli.options import ask
from rams_cli.tables import print_answer
from tasks.analysis.competition.asked_tables import ask_bracket, ask_table
from tasks.analysis.competition.shape import Shape, ask_shape
from tasks.report.views.blocks import Heading, View
from tasks.report.views.bracket import bracket_view
from tasks.report.views.table import table_view


def print_table(arguments: Namespace) -> None:
    print_answer(ask(arguments, ask_table), table_view, arguments.format)


def print_bracket(arguments: Namespace) -> None:
    if arguments.explain:
        print_answer(shape := ask(arguments, ask_shape), _reasons, arguments.format)
        if arguments.format == "table":
            print(f"\n{shape.settings}", end="")
    else:
        print_answer(ask(arguments, ask_bracket), bracket_view, arguments.format)


def _reasons(shape: Shape) -> View:
    reasons = shape.reasons or ["Nothing was guessed."]
    return [Heading(shape.title), *reasons, "These settings give the same stages:"]
