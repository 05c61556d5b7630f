"""`rams show` for a league, and `rams rate` for a file."""

from argparse import Namespace

from rams_cli.options import ask
from rams_cli.tables import print_answer
from tasks.analysis.ratings.asked_ranking import ask_ranking
from tasks.analysis.ratings.ranking import Listing
from tasks.report.views.ranking import forecast_ranking_view, ranking_view


def main(arguments: Namespace) -> None:
    ranking = ask(arguments, ask_ranking)
    if isinstance(ranking, Listing):
        print_answer(ranking, ranking_view, arguments.format)
    else:
        print_answer(ranking, forecast_ranking_view, arguments.format)
