"""Results that a table counts though no game was played: byes, double forfeits and the like."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from rams_core.competition.format import REGULAR, SPLIT
from rams_core.competition.setup import Setup
from rams_core.competition.sides import Named
from rams_core.competition.table.membership import index_of
from rams_core.competition.table.tally import Field
from rams_core.games import DOUBLE_FORFEIT, NO_RESULT, pairs_of

UNPLAYED = DOUBLE_FORFEIT, NO_RESULT
KINDS = {1.0: "win", 0.5: "draw", 0.0: "loss"}  # by a bye's share of a win


def unplayed_days(games: pd.DataFrame, setup: Setup) -> set[date]:
    """Returns the days of the games that count unplayed, and of the byes that are results."""
    days = games["game_date"][games["decided_in"].isin(UNPLAYED)].dropna().dt.date
    return {*days, *(bye.day for bye in setup.byes if bye.day and bye.share is not None)}


def with_unplayed(
    field: Field, games: pd.DataFrame, teams: pd.DataFrame, setup: Setup, day: date | None
) -> Field:
    """Returns the field with the byes and unplayed games up to a day, or with all of them."""
    off = games[games["decided_in"].isin(UNPLAYED)]
    if off.empty and not setup.byes:
        return field
    last, points, finder = day or date.max, setup.rules.table.points or {}, index_of(teams, setup)
    off = off[off["stage"].isin([REGULAR, SPLIT]) & ~(off["game_date"] > pd.Timestamp(last))]
    counts_as = {
        DOUBLE_FORFEIT: ("loss", setup.rules.table.worth["forfeit_loss"]),
        NO_RESULT: (None, points.get(NO_RESULT, 0)),
    }
    results: list[tuple[str | None, str | None, float]] = [
        (team, *counts_as[ending])
        for pair, ending in zip(pairs_of(off), off["decided_in"], strict=True)
        for team in pair
    ]
    for bye in (bye for bye in setup.byes if (bye.day or last) <= last):
        kind = None if bye.share is None else KINDS[bye.share]
        worth = points.get("bye") if kind in (None, "win") else None
        team = finder.exactly(bye.first.name) if isinstance(bye.first, Named) else None
        results.append((team, kind, points.get(kind or "", 0) if worth is None else worth))

    number = {team: index for index, team in enumerate(teams["team_id"])}
    counts, earned = np.zeros((len(KINDS), len(number)), int), np.zeros(len(number))
    for team, kind, worth in (result for result in results if result[0] in number):
        counts[:, number[team]] += [kind == column for column in KINDS.values()]
        earned[number[team]] += worth
    return replace(field, unplayed=counts, unplayed_points=earned)
