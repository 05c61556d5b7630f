"""The NHL's own list of games: one answer for each season, from 1917-18."""

import pandas as pd

from config.errors import RamsError
from config.models import League
from tasks.ingest.cells import cells_of, json_of
from tasks.ingest.dates import iso_day
from tasks.ingest.feeds.franchises import with_clubs
from tasks.ingest.rows import Rows, number, numeric_id, score, whole_number

COLUMNS = (
    *("id", "season", "gameDate", "gameType", "gameStateId", "gameScheduleStateId", "period"),
    *("homeTeamId", "visitingTeamId", "homeScore", "visitingScore"),
)
REGULAR, PLAYOFFS = 2, 3
FINAL_STATES = (6, 7)
CALLED_OFF = {3: "postponed", 4: "postponed", 5: "canceled", 6: "canceled"}  # by schedule state
LAST_PERIOD, SHOOTOUT_PERIOD, FIRST_WITH_SHOOTOUTS = 3, 5, 2006
ROUND_ROBIN_OF_2020 = r"^20190300[01]\d$"  # listed as playoffs, and played by regular-season rules
TEAM_TO_BE_DECIDED = "70"


def read(body: bytes, league: League) -> pd.DataFrame:
    answer = json_of(body)
    games = answer.get("data") if isinstance(answer, dict) else None
    if not isinstance(games, list) or not all(isinstance(game, dict) for game in games):
        raise RamsError("it is not the NHL's list of games. Check the url.")
    if isinstance(total := answer.get("total"), int) and total > len(games):
        raise RamsError(f"it has only {len(games):,} of its {total:,} games. Run again later.")
    cells = cells_of(games, COLUMNS)
    is_settled = (cells[["homeTeamId", "visitingTeamId"]] != TEAM_TO_BE_DECIDED).all(axis=1)
    return cells[cells["gameType"].isin([str(REGULAR), str(PLAYOFFS), ""]) & is_settled]


def parse(rows: Rows, league: League, season: int | None) -> pd.DataFrame:
    is_final = rows.read("gameStateId", whole_number).isin(FINAL_STATES)
    called_off = rows.read("gameScheduleStateId", number).map(CALLED_OFF).fillna("scheduled")
    games = pd.DataFrame(
        {
            "game_id": rows.read("id", numeric_id),
            "season": rows.read("season", lambda text: whole_number(text) % 10_000),
            "game_date": pd.to_datetime(rows.read("gameDate", lambda text: iso_day(text[:10]))),
            "is_postseason": rows.read("gameType", whole_number) == PLAYOFFS,
            "status": called_off.mask(is_final, "final"),
            "home_code": rows.read("homeTeamId", _code),
            "home_score": rows.read("homeScore", score).where(is_final),
            "away_code": rows.read("visitingTeamId", _code),
            "away_score": rows.read("visitingScore", score).where(is_final),
        }
    )

    period = rows.read("period", number).astype(float)
    has_shootouts = (games["season"].astype(float) >= FIRST_WITH_SHOOTOUTS) & (
        ~games["is_postseason"] | rows.matches("id", ROUND_ROBIN_OF_2020)
    )
    games["decided_in"] = pd.Series(None, games.index, object).case_when(
        [
            (has_shootouts & (period == SHOOTOUT_PERIOD), "shootout"),
            (period > LAST_PERIOD, "overtime"),
            (period == LAST_PERIOD, "regulation"),
        ]
    )
    # The games that a series turned out not to need stay on the list.
    is_past = games["game_date"] < pd.Timestamp(league.today())
    return with_clubs(games, "nhl")[~(games["is_postseason"] & ~is_final & is_past)]


def _code(text: str) -> str:
    return f"NHL {whole_number(text)}"
