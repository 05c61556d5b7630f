from argparse import Namespace

from rams_cli.options import ask
from rams_cli.tables import print_answer
from rams_cli.terminal import notice
from tasks.analysis.ratings.explain import explain
from tasks.report.views.explain import explain_view


def main(arguments: Namespace) -> None:
    explanation = ask(arguments, explain, arguments.team)
    print_answer(explanation, explain_view, arguments.format)
    notice(*explanation.listing.notices)
