"""`rams standings` and `rams bracket`, for a league or a file."""

import textwrap
from argparse import Namespace

from rams_cli.options import ask
from rams_cli.tables import print_answer
from tasks.analysis.competition.asked_tables import ask_bracket, ask_table
from tasks.analysis.competition.shape import Shape, ask_shape
from tasks.report.views.blocks import Heading, View
from tasks.report.views.bracket import bracket_view
from tasks.report.views.table import table_view


def main(arguments: Namespace) -> None:
    if arguments.command == "standings":
        print_answer(ask(arguments, ask_table), table_view, arguments.format)
    elif arguments.explain:
        print_answer(shape := ask(arguments, ask_shape), _reasons, arguments.format)
        if arguments.format in ("table", "markdown"):
            indent = "    " if arguments.format == "markdown" else ""
            print("\n" + textwrap.indent(shape.settings, indent), end="")
    else:
        print_answer(ask(arguments, ask_bracket), bracket_view, arguments.format)


def _reasons(shape: Shape) -> View:
    reasons = shape.reasons or ["Nothing was guessed."]
    return [Heading(shape.title), *reasons, "These settings give the same stages:"]
