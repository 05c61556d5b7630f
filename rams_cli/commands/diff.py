from argparse import Namespace
from functools import partial

from rams_cli.options import ask
from rams_cli.tables import print_answer
from tasks.analysis.archive.diff import diff
from tasks.report.views.diff import diff_view


def main(arguments: Namespace) -> None:
    difference = ask(arguments, diff, arguments.before, arguments.after)
    print_answer(difference, partial(diff_view, top=arguments.top), arguments.format)
