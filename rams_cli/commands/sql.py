from argparse import Namespace

from config.settings import load_settings
from rams_cli.tables import print_rows
from warehouse.files import open_published
from warehouse.queries import run_query


def main(arguments: Namespace) -> None:
    with open_published(load_settings(arguments.config).data_dir) as db:
        print_rows(*run_query(db, arguments.query), arguments.format)
