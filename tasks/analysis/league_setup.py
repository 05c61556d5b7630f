"""All that a season's table depends on besides its games. It is stored with the table."""

from datetime import date, timedelta
from typing import Any

import pandas as pd
from pydantic import BaseModel

from config.corrections import Corrections, Ruling
from config.models import League
from config.rulebooks import USUAL_POINTS, overlaid, rules_in
from config.settings import validated
from rams_core.league.rules import Rules
from tasks.analysis.orderings import ordering_by

# A file that stops in mid-season knows nothing of the league's later rulings.
RULINGS_FOLLOW_WITHIN = timedelta(14)
NO_OVERTIME = (
    "This season's source does not say which games went to overtime, so it has no points or seeds, "
    "and goes by winning percentage. It is not the league's own table."
)


class Setup(BaseModel):
    rules: Rules
    sport: str | None
    ranking: str
    rating_settings: dict[str, Any]


def setup_of(league: League, corrections: Corrections, games: pd.DataFrame) -> Setup:
    """`games` are one season's."""
    season, first = games["season"].iloc[0], games["game_date"].min()
    last = date.min if pd.isna(first) else games["game_date"].max().date()
    rules: dict[str, Any] = {}
    if league.rules:
        rules = rules_in(league.rules, None if pd.isna(first) else first.date())
    elif league.table is None:
        rules = {"table": {"points": USUAL_POINTS.get(league.sport or "")}}
    if "tiebreakers" in (league.table or {}):  # the user's list is then the only one
        lists = dict.fromkeys(("tiebreakers_for_three", "tiebreakers_across_groups"))
        rules = overlaid(rules, {"table": lists})
    rules = overlaid(rules, league.model_dump(include={"table", "playoffs"}, exclude_none=True))
    endings = games["decided_in"][games["status"] == "final"]
    needs_endings = "overtime_loss" in (rules.get("table", {}).get("points") or ())
    if league.rules and needs_endings and len(endings) and endings.isna().all():
        table = rules["table"] | {"points": None, "by": "percentage"}
        rules |= {"table": table, "playoffs": None, "note": NO_OVERTIME}
    for kind in ("deduct", "order"):
        own = [one for one in getattr(corrections, kind) if one.season == season]
        rules[kind] = [
            *(one for one in rules.get(kind, ()) if one["date"] <= last + RULINGS_FOLLOW_WITHIN),
            *(one.model_dump(exclude={"season"}) for one in own if not is_pending(one, league)),
        ]
    ordering_by(league.ranking)
    return Setup(
        rules=validated(Rules, rules, "The league's rules"),
        sport=league.sport,
        ranking=league.ranking,
        rating_settings=league.rating_settings,
    )


def is_pending(ruling: Ruling, league: League) -> bool:
    return (ruling.date or date.min) > league.today()
