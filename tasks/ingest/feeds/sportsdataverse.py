"""Whole seasons of basketball and hockey from SportsDataverse: a Parquet or CSV file for each.

The basketball files are ESPN's scoreboard, flattened, and are read by its rules.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from config.errors import UnsoundError
from config.models import League
from rams_core.games import SIDES
from tasks.ingest.cells import cells_of, read_cells
from tasks.ingest.dates import game_day, instant
from tasks.ingest.feeds import espn
from tasks.ingest.feeds.franchises import with_clubs
from tasks.ingest.headers import key, named
from tasks.ingest.rows import NULLS, YES, Rows, name, numeric_id, score, whole_number

BASKETBALL = named(
    [
        *("season", "season_type", "date", "status_type_name"),
        *(f"{side}_{what}" for side in SIDES for what in ("id", "score")),
    ],
    [
        *("game_id", "id", "time_valid", "neutral_site", "type_abbreviation", "notes_headline"),
        *("status_type_state", "status_type_completed", "status_type_detail", "groups_short_name"),
        "conference_competition",
        *(
            f"{side}_{what}"
            for side in SIDES
            for what in (
                "display_name",
                "location",
                "name",
                "abbreviation",
                "winner",
                "conference_id",
                "current_rank",
            )
        ),
    ],
)
HOCKEY = named(
    [
        *("game_id", "game_type", "game_date", "game_state"),
        *(f"{side}_{what}" for side in SIDES for what in ("team_abbr", "score")),
    ],
    ["game_time"],
)
IS_POSTSEASON = {"r": False, "reg": False, "2": False, "p": True, "post": True, "3": True}
STATES = {"off": "final", "final": "final", "ppd": "postponed", "cncl": "canceled"}
# No real season of so many games has one score, or one side's wins, in such a share of them.
ENOUGH_GAMES, MOST_OF_ONE_SCORE, MOST_OF_ONE_SIDE = 100, 0.3, 0.8


def read(body: bytes, league: League) -> pd.DataFrame:
    def choose(header: Sequence[str]) -> dict[str, int]:
        return (HOCKEY if "hometeamabbr" in map(key, header) else BASKETBALL)(header)

    cells = read_cells(body, choose, league)
    if "home_team_abbr" in cells:
        cells.attrs["sport"] = "hockey"
        return cells
    records = cells.drop(columns=["extra_cells", "lone_cell"]).astype(str).to_dict("records")
    games = [espn.games_in({"events": [_event(record)]}) for record in records]
    counted = cells[[bool(game) for game in games]]
    table = cells_of([game[0] for game in games if game], espn.COLUMNS).set_axis(counted.index)
    return table.assign(extra_cells=counted["extra_cells"])


def _event(record: Mapping[Any, str]) -> dict[str, Any]:
    """Returns a row as the scoreboard had it."""

    def cell(column: str) -> str | None:
        text = record.get(column, "").strip()
        return None if text.lower() in NULLS else re.sub(r"^(\d+)\.0$", r"\1", text)

    def is_so(column: str, usual: bool) -> bool:
        return usual if (text := cell(column)) is None else text.lower() in YES

    def competitor(side: str) -> dict[str, Any]:
        team = {word: cell(f"{side}_{word}") for word in ("id", "location", "name", "abbreviation")}
        whole = cell(f"{side}_display_name") or " ".join(
            filter(None, map(team.get, ("location", "name")))
        )
        return {
            "homeAway": side,
            "team": team | {"displayName": whole, "conferenceId": cell(f"{side}_conference_id")},
            "score": cell(f"{side}_score"),
            "winner": is_so(f"{side}_winner", False),
            "curatedRank": {"current": cell(f"{side}_current_rank")},
        }

    kind, status = cell("season_type"), (cell("status_type_name") or "").upper()
    return {
        "id": cell("game_id") or cell("id"),
        "date": cell("date"),
        "season": {
            "year": cell("season"),
            "type": int(kind) if kind and kind.isdecimal() else None,
        },
        "status": {
            "type": {
                "name": status,
                "completed": is_so("status_type_completed", status.startswith("STATUS_FINAL")),
                "state": cell("status_type_state"),
                "detail": cell("status_type_detail"),
            }
        },
        "competitions": [
            {
                "competitors": [*map(competitor, SIDES)],
                "timeValid": is_so("time_valid", True),
                "neutralSite": is_so("neutral_site", False),
                "conferenceCompetition": cell("conference_competition"),
                "type": {"abbreviation": cell("type_abbreviation")},
                "notes": [{"headline": cell("notes_headline")}],
                "groups": {"shortName": cell("groups_short_name")},
            }
        ],
    }


def parse(rows: Rows, league: League, season: int | None) -> pd.DataFrame:
    if "home_team_abbr" not in rows:
        return espn.parse(rows, league.model_copy(update={"sport": "basketball"}), season)
    number = rows.read("game_id", whole_number)
    # The file's own day is that of UTC.
    starts = rows.read(
        "game_time", lambda text: instant(text) if re.match(r"\d{4}-", text) else None
    )
    starts = starts.where(starts.notna(), rows.read("game_date", lambda text: instant(text[:10])))
    games = pd.DataFrame(
        {
            "game_id": rows.read("game_id", numeric_id),
            "season": number.map(lambda code: code and code // 1_000_000 + 1),
            "game_date": starts.map(lambda start: start and game_day(start, False, None)),
            "is_postseason": rows.read("game_type", lambda text: IS_POSTSEASON.get(text.lower())),
            "status": rows.read("game_state", lambda text: STATES.get(text.lower(), "scheduled")),
            **rows.read_sides(code=("{}_team_abbr", name), score=("{}_score", score)),
        }
    )
    # The preseason and exhibitions are neither in the postseason nor out of it.
    games = with_clubs(games, "nhl")[games["is_postseason"].notna()]
    _refuse_placeholders(games.loc[games["status"] == "final", ["home_score", "away_score"]])
    return games


def _refuse_placeholders(scores: pd.DataFrame) -> None:
    if len(scores := scores.dropna()) < ENOUGH_GAMES:
        return
    at_home = (scores["home_score"] > scores["away_score"]).mean()
    commonest = scores.value_counts(normalize=True).max()
    if commonest > MOST_OF_ONE_SCORE or max(at_home, 1 - at_home) > MOST_OF_ONE_SIDE:
        raise UnsoundError(
            "its scores are placeholders: most games have one score, or one side's win."
        )
