from argparse import Namespace

from rams_cli.options import ask
from rams_cli.tables import print_answer
from rams_cli.terminal import notice
from tasks.analysis.ratings.compare import compare_teams
from tasks.report.views.compare import compare_view


def main(arguments: Namespace) -> None:
    comparison = ask(arguments, compare_teams, *arguments.teams)
    print_answer(comparison, compare_view, arguments.format)
    notice(*comparison.listing.notices)
