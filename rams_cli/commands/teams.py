"""`rams explain` and `rams compare`, which account for one team's rank or two teams' order."""

from argparse import Namespace

from config.errors import RamsError
from rams_cli.options import ask
from rams_cli.tables import print_answer
from tasks.analysis.ratings.compare import compare_teams
from tasks.analysis.ratings.explain import explain
from tasks.analysis.ratings.side_by_side import side_by_side
from tasks.report.views.compare import compare_view
from tasks.report.views.explain import explain_view
from tasks.report.views.side_by_side import side_by_side_view


def print_explanation(arguments: Namespace) -> None:
    print_answer(ask(arguments, explain, arguments.team), explain_view, arguments.format)


def print_comparison(arguments: Namespace) -> None:
    if not arguments.teams:
        rankings = ask(arguments, side_by_side, arguments.orders or ())
        print_answer(rankings, side_by_side_view, arguments.format)
        return
    if len(arguments.teams) != 2 or arguments.poll or arguments.top:
        raise RamsError("Name two teams. To compare rankings, as with --poll or --top, name none.")
    arguments.by = arguments.orders and arguments.orders[-1]
    print_answer(ask(arguments, compare_teams, *arguments.teams), compare_view, arguments.format)
