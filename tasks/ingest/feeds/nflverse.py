"""NFL games from nflverse (CC BY 4.0): one Parquet or CSV file with every season since 1999."""

import tomllib
from importlib.resources import files
from typing import Any

import pandas as pd

from config.models import League
from tasks.ingest.cells import read_cells
from tasks.ingest.dates import iso_day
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
_TEAMS = tomllib.loads(files(__package__).joinpath("nfl_teams.toml").read_text(encoding="utf-8"))
_CODE_TODAY = {old: code for code, team in _TEAMS.items() for old in team.get("old_codes", ())}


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
        }
    )
    for side in ("home", "away"):
        codes = rows.read(f"{side}_team", _code)
        keys = list(zip(codes, games["season"], strict=True))
        teams = {key: _team(*key) for key in set(keys)}
        games[f"{side}_team_id"] = codes
        games[f"{side}_team"] = [teams[key]["name"] for key in keys]
        games[f"{side}_conference"] = [teams[key].get("conference") for key in keys]
        games[f"{side}_score"] = rows.read(f"{side}_score", score)
        games[f"{side}_starter"] = rows.read(f"{side}_qb_id", label)
        line = rows.read(f"{side}_moneyline", number).astype(float)
        games[f"{side}_odds"] = 1 + (line / 100).where(line > 0, -100 / line)
    return games.assign(
        **{market: rows.read(market, number) for market in ("spread_line", "total_line")}
    )


def _code(text: str) -> str:
    code = name(text).upper()
    return _CODE_TODAY.get(code, code)


def _team(code: str, season: int | None) -> dict[str, Any]:
    """Returns the team as it was in `season`. One that we have not heard of goes by its code."""
    team: dict[str, Any] = _TEAMS.get(code, {"name": code})
    for era in team.get("earlier", ()):
        if season is not None and season <= era["through"]:
            return {**team, **era}
    return team
