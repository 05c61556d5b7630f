"""MLB regular seasons from Retrosheet's game logs: a file for each, with no header."""

import re

import pandas as pd

from config.errors import RamsError
from config.models import League
from rams_core.games import SIDES
from tasks.ingest.cells import collect, csv_rows, text_of
from tasks.ingest.dates import iso_day
from tasks.ingest.feeds.franchises import with_clubs
from tasks.ingest.rows import Rows, label, name, number, score

FIRST_OF_BATTING = {"away": 22, "home": 50}
# Each event's place in the batting, and the runs that it is worth on average.
BATTING = {
    "at_bats": (0, -0.09),
    "hits": (1, 0.56),
    "doubles": (2, 0.3),
    "triples": (3, 0.6),
    "home_runs": (4, 0.93),
    "hit_by_pitch": (8, 0.33),
    "walks": (9, 0.33),
}
# By Retrosheet's numbers, which start at 1.
PLACES = {
    **{"date": 1, "number": 2, "outs": 12, "completed": 14, "forfeit": 15},
    **{"away_team": 4, "away_league": 5, "away_score": 10, "away_starter": 102},
    **{"home_team": 7, "home_league": 8, "home_score": 11, "home_starter": 104},
    **{
        f"{side}_{event}": first + offset
        for side, first in FIRST_OF_BATTING.items()
        for event, (offset, _) in BATTING.items()
    },
}
REGULATION_OUTS = 54


def read(body: bytes, league: League) -> pd.DataFrame:
    text = text_of(body, league.encoding).rstrip("\x1a")
    if not (first := re.search(r'(?m)^"?\d{8}"?([,;\t])', text[:5000])):
        raise RamsError("it is not a game log of Retrosheet's, whose lines begin with a date.")
    lines = csv_rows(text, first[1], text.count("\n", 0, first.start()))
    # Only a line that stops short of the last field that we read is damaged.
    header = [f"field {number}" for number in range(1, max(PLACES.values()) + 1)]
    rows = ((line, cells[: len(header)]) for line, cells in lines)
    return collect(rows, header, {name: number - 1 for name, number in PLACES.items()})


def parse(rows: Rows, league: League, season: int | None) -> pd.DataFrame:
    begun, forfeit = rows.read("date", iso_day), rows.read("forfeit", str.upper)
    # A suspended game's result is news only on the day that it ends.
    ended = rows.read("completed", lambda text: iso_day(text[:8]) if text else None)
    outs = rows.read("outs", number).astype(float)
    games = pd.DataFrame(
        {
            "game_id": rows.read("home_team", str)
            + rows.read("date", str)
            + rows.read("number", str),
            "season": rows.read("date", lambda text: iso_day(text).year),
            "game_date": ended.where(ended.notna(), begun),
            "status": forfeit.map({"V": "forfeit", "H": "forfeit", "T": "canceled"}),
            "decided_in": (outs > REGULATION_OUTS)
            .map({True: "overtime", False: "regulation"})
            .where(outs > 0),
            **rows.read_sides(
                code=("{}_team", name), runs=("{}_score", score), starter=("{}_starter", label)
            ),
        }
    )
    games = with_clubs(games, "mlb")
    for side, letter in zip(SIDES, "HV", strict=True):
        games[f"{side}_conference"] = rows.read(f"{side}_league", lambda text: text or None)
        games[f"{side}_score"] = games[f"{side}_runs"].mask(
            games["status"] == "forfeit", 1 * (forfeit == letter)
        )
        events = pd.DataFrame(
            {figure: rows.read(f"{side}_{figure}", number) for figure in BATTING}, dtype=float
        )
        worth = events.where(events >= 0) @ [runs for _, runs in BATTING.values()]
        games[f"{side}_shots"] = worth.where(events["at_bats"] > 0).round(2)
    return games
