"""`rams explain` and `rams compare`, which account for one team's rank or two teams' order."""

from argparse import Namespace

from rams_cli.options import ask
from rams_cli.tables import print_answer
from rams_cli.terminal import notice
from tasks.analysis.ratings.compare import compare_teams
from tasks.analysis.ratings.explain import explain
from tasks.report.views.compare import compare_view
from tasks.report.views.explain import explain_view


def print_explanation(arguments: Namespace) -> None:
    explanation = ask(arguments, explain, arguments.team)
    print_answer(explanation, explain_view, arguments.format)
    notice(*explanation.listing.notices)


def print_comparison(arguments: Namespace) -> None:
    comparison = ask(arguments, compare_teams, *arguments.teams)
    print_answer(comparison, compare_view, arguments.format)
    notice(*comparison.listing.notices)
