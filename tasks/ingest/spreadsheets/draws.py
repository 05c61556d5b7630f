"""The rows of a typed list that give its draw, or a bye."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import pandas as pd

from config.models import League
from rams_core.competition.sides import BYE, Places, side_of
from tasks.ingest.rows import ORDERS, YES, Rows, label
from tasks.ingest.slots import take_slots
from tasks.ingest.spreadsheets.dating import moments, start_times
from tasks.ingest.spreadsheets.results import FORFEIT_MARKS, both_scores, score_cells
from tasks.ingest.spreadsheets.rounds import match_numbers, read_rounds


def take_typed_slots(rows: Rows, league: League, team_id: Callable[[str], str]) -> None:
    first, second = (rows.read(f"{order}_team", str) for order in ORDERS)
    if not any(name.casefold() == BYE or side_of(name) for name in {*first, *second}):
        return
    trial = Rows(rows.cells.copy())  # so that such a row needs no date, and leaves no notice
    rounds, scores = read_rounds(trial), score_cells(trial)
    is_turned = "scores_second_first" in rows
    leads = scores.map(partial(_lead, is_turned=is_turned)).astype(float)
    # A share is that of the team which has the bye.
    shares = (1 + leads.where((second.str.casefold() == BYE) != is_turned, -leads)) / 2
    listed = pd.DataFrame(
        {
            "first": first,
            "second": second,
            "group": trial.read(
                "group_name" if "group_name" in rows else "first_group_name", label
            ),
            "has_result": _have_results(scores, leads, pd.concat([first, second], axis=1)),
            "number": match_numbers(trial),
            "round": rounds["round"].fillna("Playoff").where(rounds["is_postseason"]),
            "is_neutral": trial.read("neutral", str.lower).isin(YES)
            | trial.matches("site", "^n(eutral)?$"),
            "share": scores.map({"1": 1, "0.5": 0.5, "\u00bd": 0.5}).fillna(shares),
        }
    )
    trial.skip(~trial.matches("date", r"\d"))
    days = moments(trial, league.date_order, league.timezone)
    take_slots(rows, listed.assign(day=days, start_time=start_times(trial, days)), team_id)


def _have_results(scores: pd.Series, leads: pd.Series, sides: pd.DataFrame) -> pd.Series:
    """Returns which rows have results, though a 0-0 beside a place may be only a blank.

    It is a score if the file has real blanks, goes on to a later result, or lacks no other.
    """
    is_game = ~sides.map(lambda side: side.casefold() == BYE).any(axis=1)
    has_result = leads.notna() | scores.str.contains(r"\d ?\(\d")
    is_followed, has_blanks = has_result[::-1].cummax()[::-1], bool((scores[is_game] == "").any())
    is_of_a_table = sides.map(lambda side: isinstance(side_of(side), Places)).any(axis=1)
    is_the_last = ~is_of_a_table & bool((is_game & ~is_followed).sum() == 1)
    return has_result | (scores.str.fullmatch(r"0\W+0") & (is_followed | is_the_last | has_blanks))


def _lead(text: str, is_turned: bool) -> float | None:
    """Returns 1, 0 or -1 for the side that is written first. A 0-0 may be only a blank."""
    with suppress(ValueError):
        first, second = both_scores(text, is_turned)
        if first.status in FORFEIT_MARKS:
            return 1 if first.status == "won" else -1
        if first.points is not None and second.points is not None and first.points + second.points:
            return (first.points > second.points) - (first.points < second.points)
    return None
