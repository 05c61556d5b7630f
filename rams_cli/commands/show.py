from argparse import Namespace

from config.settings import load_settings
from rams_cli.ranking import print_ranking
from warehouse.files import open_published
from warehouse.queries import find_ranking


def main(arguments: Namespace) -> None:
    with open_published(load_settings(arguments.config).data_dir) as db:
        ranking = find_ranking(
            db,
            arguments.league,
            season=arguments.season,
            as_of=arguments.as_of,
            week=arguments.week,
            version=arguments.version,
        )
    print_ranking(ranking, arguments.format, arguments.by, arguments.top)
