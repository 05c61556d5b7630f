"""Rows of a fixture list that are not games of two teams: ties between places, and byes.

Many real teams have names such as 7A or W2, so a side is a place only if the list bears that out.
"""

import re
from collections.abc import Callable, Collection
from itertools import zip_longest

import pandas as pd

from rams_core.competition.setup import Contest, Shown
from rams_core.competition.sides import (
    ANY,
    BYE,
    Named,
    Outcomes,
    group_label,
    match_label,
    side_of,
)
from rams_core.competition.stage_rules import Slot
from tasks.ingest.hosts import tournament_of
from tasks.ingest.rows import ORDERS, Rows


def take_slots(rows: Rows, listed: pd.DataFrame, team_id: Callable[[str], str]) -> None:
    """Move them from the rows to `rows.slots`.

    `listed` has each row's `first`, `second`, `group`, `has_result`, and the fields of a `Slot`.
    """
    rows.places = _places(listed)
    sides = listed[list(ORDERS)]
    is_bye = sides.map(lambda name: name.casefold() == BYE)
    is_open = sides.isin(rows.places).any(axis=1) & ~listed["has_result"] & ~is_bye.any(axis=1)
    is_taken = (is_open | (is_bye.sum(axis=1) == 1)) & (sides != "").all(axis=1)
    facts = (
        listed.assign(day=listed["day"].dt.date)[is_taken]
        .filter([*Slot.model_fields])
        .astype(object)
    )
    for line, fields in facts.where(facts.notna(), None).to_dict("index").items():
        names = [fields[order] for order in ORDERS if fields[order].casefold() != BYE]
        ids = {name: team_id(name) for name in names if name not in rows.places}
        entrants = (Named(ids[name]) if name in ids else side_of(name) for name in names)
        rows.slots[line] = Slot.model_validate(
            fields
            | dict(zip_longest(ORDERS, entrants), names={team: name for name, team in ids.items()})
        )
    byes = listed.reindex(columns=["share"])["share"][is_taken & is_bye.any(axis=1)]
    rows.note_each(
        {
            "Byes with no score are not games, and earn only any points for a bye": byes.isna(),
            "These byes count in a table, and in no rating": byes.notna(),
        }
    )
    rows.skip(is_taken)


def _places(listed: pd.DataFrame) -> set[str]:
    """Returns the names that stand for places, and not for teams."""
    sides = pd.concat(
        listed.assign(name=listed[first], other=listed[second])
        for first, second in (ORDERS, ORDERS[::-1])
    )
    read = {name: side for name in sides["name"].unique() if (side := side_of(name))}
    groups = {*map(group_label, listed["group"].dropna())}
    numbers = {*map(match_label, listed["number"].dropna())}
    has_table = (listed["round"].isna() & ~listed[list(ORDERS)].isin(read).any(axis=1)).any()

    def is_a_place(name: str, its_rows: pd.DataFrame) -> bool:
        side, is_open = read[name], not its_rows["has_result"].any()
        is_named_late, faces_a_place = its_rows["round"].notna().all(), its_rows["other"].isin(read)
        # A knockout's opponent may be written as a place in one row, and by name in another.
        most_opponents = side.room * (2 if is_named_late or faces_a_place.any() else 1)
        is_in_a_group = (its_rows["group"].notna() & its_rows["round"].isna()).any()
        if its_rows["other"].nunique() > most_opponents or is_in_a_group:
            return False
        if isinstance(side, Outcomes):
            others = numbers - {*map(match_label, its_rows["number"].dropna())}
            is_wordy = len(name) > len("W999") and all(re.search(r"\d", n) for n in side.numbers)
            return bool({*side.numbers} <= others or is_wordy or (is_open and is_named_late))
        is_known = side.groups and any(
            {*labels} <= {*groups, ANY} for labels in (side.groups, "".join(side.groups))
        )
        is_likely = "group" in name.lower() or (
            not groups and all(len(group) == 1 for group in side.groups)
        )
        is_paired = is_named_late or faces_a_place.all()
        return bool(has_table and (is_known or (is_open and is_paired and is_likely)))

    by_name = sides[sides["name"].isin(read)].groupby("name")
    return {str(name) for name, its_rows in by_name if is_a_place(str(name), its_rows)}


def shown_by(games: pd.DataFrame, rows: Rows) -> dict[int, Shown]:
    """Returns what the file says of each season besides its games."""
    contest: Contest = "players" if "are_players" in rows else "teams"
    shown, contest = {}, "chess" if "white_first" in rows else contest
    for season, slots in slots_by_season(games, rows).items():
        its_games = games[games["season"] == season]
        has_no_table, named = its_games["is_postseason"].all(), named_numbers(slots)
        byes = [
            slot
            for slot in slots
            if slot.second is None and isinstance(slot.first, Named)
            if not (has_no_table or slot.round or match_label(slot.number or "") in named)
        ]
        divisions = its_games["home_division"].dropna().unique() if rows.account else []
        has_numbers = all(any(map(str.isdigit, name)) for name in divisions)
        shown[season] = Shown(
            divisions=() if has_numbers or len(divisions) < 2 else tuple(divisions),
            slots=tuple(slot for slot in slots if slot not in byes),
            byes=tuple(byes),
            rules=tournament_of(rows).get("rules"),
            contest=contest,
            seeds=rows.shown[season].seeds,
            regions=rows.shown[season].regions,
            guesses=rows.shown[season].guesses,
        )
    return shown


def slots_by_season(games: pd.DataFrame, rows: Rows) -> dict[int, list[Slot]]:
    """Returns each season's slots.

    A slot's season is that of the game that is nearest by date, or else in the file.
    """
    games = games[games["season"].notna()]
    slots: dict[int, list[Slot]] = {int(season): [] for season in games["season"].unique()}
    days = pd.to_datetime(games["game_date"])
    for line, slot in rows.slots.items() if slots else ():
        is_dated = slot.day and days.notna().any()
        gaps = days - pd.Timestamp(slot.day or 0) if is_dated else games.index.to_series() - line
        slots[int(games["season"].iloc[gaps.abs().argmin()])].append(slot)
    return slots


def named_numbers(slots: Collection[Slot]) -> set[str]:
    """Returns the numbers of the matches whose winners or losers the slots name."""
    sides = (side for slot in slots for side in slot.sides)
    return {number for side in sides if isinstance(side, Outcomes) for number in side.numbers}
