"""Betting lines that a publisher keeps in a file apart, with a row for each book and side."""

from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pandas as pd

from config.errors import RamsError
from rams_core.games import SIDES
from warehouse.files import brief, connect
from warehouse.queries import quoted

LARGEST_LINE = 150


def with_lines(games: pd.DataFrame, body: bytes) -> pd.DataFrame:
    """Returns them with the median over the books of each game's spread and total."""
    lines = medians(body)
    lines = lines[lines["game_id"].isin(games["game_id"])]
    totals = lines[lines["market"] == "total"].groupby("game_id")["line"].median()
    sides = games[["game_id", *(f"{side}_team_id" for side in SIDES)]]
    spreads = lines[lines["market"] == "spread"].merge(sides)
    # The file has abbreviations of its own. Each stands for the team that is in most of its games.
    uses = spreads.melt("short", list(sides.columns[1:])).value_counts(["short", "value"])
    is_most = uses == uses.groupby("short").transform("max")
    known = dict(uses[is_most & (is_most.groupby("short").transform("sum") == 1)].index)
    team = spreads["short"].map(known)
    way = 1.0 * (team == spreads["away_team_id"]) - (team == spreads["home_team_id"])
    margins = (way * spreads["line"])[way != 0].groupby(spreads["game_id"]).median()
    return games.assign(
        spread_line=games["game_id"].map(margins).astype(float),
        total_line=games["game_id"].map(totals).astype(float),
    )


@lru_cache(1)
def medians(body: bytes) -> pd.DataFrame:
    with TemporaryDirectory() as folder, connect() as db:
        (path := Path(folder, "lines")).write_bytes(body)
        read = "read_parquet" if body.startswith(b"PAR1") else "read_csv"
        try:
            return db.execute(
                f"""SELECT game_id::BIGINT::VARCHAR AS game_id, market_type AS market,
                    abbr AS short, median(try_cast(lines AS DOUBLE)) AS line
                FROM {read}({quoted(path)}) GROUP BY ALL HAVING abs(line) <= {LARGEST_LINE}"""
            ).df()
        except duckdb.Error as error:
            raise RamsError(f"The file of lines cannot be read. {brief(error)}") from error
