from argparse import Namespace

from rams_cli.options import archive_of
from rams_cli.tables import print_query
from warehouse.users_sql import streamed


def main(arguments: Namespace) -> None:
    with archive_of(arguments).connect() as db:
        print_query(*streamed(db, arguments.query), arguments.format)
