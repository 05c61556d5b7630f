"""NFL games from nflverse (CC BY 4.0): one Parquet or CSV file with every season since 1999."""

import pandas as pd

from config.models import League
from tasks.ingest.cells import read_cells
from tasks.ingest.dates import iso_day
from tasks.ingest.feeds.franchises import with_clubs
from tasks.ingest.headers import named
from tasks.ingest.rows import Rows, flag, label, name, number, score, small_number

REQUIRED = (
    "game_id",
    "season",
    "game_type",
    "week",
    "gameday",
    "home_team",
    "away_team",
    "home_score",
    "away_score",
    "location",
)
OPTIONAL = (
    *("overtime", "spread_line", "total_line"),
    *("home_moneyline", "away_moneyline", "home_qb_id", "away_qb_id"),
)

ROUNDS = {
    "WC": "Wild card",
    "DIV": "Divisional",
    "CON": "Conference championship",
    "SB": "Super Bowl",
}


def read(body: bytes, league: League) -> pd.DataFrame:
    return read_cells(body, named(REQUIRED, OPTIONAL), league)


def parse(rows: Rows, league: League, season: int | None) -> pd.DataFrame:
    games = pd.DataFrame(
        {
            "game_id": rows.read("game_id", name),
            "season": rows.read("season", small_number),
            "week": rows.read("week", small_number),
            "game_date": rows.read("gameday", iso_day),
            "is_neutral": rows.read("location", flag),
            "is_postseason": rows.read("game_type", lambda text: name(text).upper() != "REG"),
            "round": rows.read("game_type", lambda text: ROUNDS.get(text.upper())),
            "decided_in": rows.read("overtime", number).map({1: "overtime", 0: "regulation"}),
            "spread_line": rows.read("spread_line", number),
            "total_line": rows.read("total_line", number),
            **rows.read_sides(
                code=("{}_team", lambda text: name(text).upper()),
                score=("{}_score", score),
                starter=("{}_qb_id", label),
                odds=("{}_moneyline", _decimal_odds),
            ),
        }
    )
    return with_clubs(games, "nfl")


def _decimal_odds(text: str) -> float:
    """Returns an American price as a decimal one. A price of 0 is none."""
    line = number(text) or float("nan")
    return 1 + (line / 100 if line > 0 else -100 / line)
