"""The snapshot that a command's options choose."""

from argparse import Namespace
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from config.settings import load_settings
from warehouse.files import open_published
from warehouse.games import results_behind
from warehouse.queries import Ranking, find_ranking

if TYPE_CHECKING:
    import pandas as pd


def chosen_ranking(db: DuckDBPyConnection, league: str, arguments: Namespace) -> Ranking:
    keys = ("season", "as_of", "week", "version", "published_at")
    return find_ranking(db, league, **{key: getattr(arguments, key) for key in keys})


def ranking_and_results(arguments: Namespace) -> tuple[Ranking, "pd.DataFrame"]:
    with open_published(load_settings(arguments.config).data_dir) as db:
        ranking = chosen_ranking(db, arguments.league, arguments)
        return ranking, results_behind(db, ranking.snapshot)
