from argparse import Namespace

from duckdb import DuckDBPyConnection

from config.settings import load_settings
from rams_cli.ranking import print_ranking
from warehouse.files import open_published
from warehouse.queries import Ranking, find_ranking


def chosen_ranking(db: DuckDBPyConnection, arguments: Namespace) -> Ranking:
    keys = ("season", "as_of", "week", "version", "published_at")
    return find_ranking(db, arguments.league, **{key: getattr(arguments, key) for key in keys})


def main(arguments: Namespace) -> None:
    with open_published(load_settings(arguments.config).data_dir) as db:
        ranking = chosen_ranking(db, arguments)
    print_ranking(ranking, arguments.format, arguments.by, arguments.top)
