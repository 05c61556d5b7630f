"""`rams leagues` and `rams init`, which need no archive."""

from argparse import Namespace
from itertools import groupby

from config.settings import built_in_leagues, write_starter
from rams_cli.github import set_up_github
from rams_cli.tables import print_records
from tasks.report.terminal import wrapped


def print_leagues(arguments: Namespace) -> None:
    rows = [
        {"league": name, "title": league.title, "sport": league.sport, "feed": league.feed}
        | {
            key: "; ".join(filter(None, (getattr(feed, fact) for feed in league.sources))) or None
            for key, fact in {
                "credit": "credit",
                "terms": "whole_terms",
                "notice": "notice",
            }.items()
        }
        | {
            "history_feed": league.history_feed,
            "first_season": league.first_season or league.history_from,
        }
        for name, league in built_in_leagues().items()
    ]
    if arguments.format != "table":
        print_records(rows, arguments.format)
        return
    for sources, leagues in groupby(built_in_leagues().items(), lambda item: item[1].sources):
        for source in sources:
            print(wrapped(f"Data: {source.credit}\nTerms: {source.whole_terms}"))
            print(f"{wrapped(source.notice)}\n" if source.notice else "", end="")
        print("".join(f"  {name:<16}{league.title}\n" for name, league in leagues))
    print("Rate one with `rams run LEAGUE`. Credit its source when you publish.")


def write_settings(arguments: Namespace) -> None:
    if arguments.github:
        print(wrapped(set_up_github(arguments.config, arguments.leagues)))
        return
    path = write_starter(arguments.config, arguments.leagues)
    step = "Edit it if you like" if arguments.leagues else "Add your leagues to it"
    print(f"Wrote {path}. {step}, then `rams run`.")
