"""Which rows of a table are exhibitions or playoff games, and of which round."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from rams_core.competition.rounds import (
    is_a_first_leg,
    is_an_exhibition,
    is_for_a_place,
    is_league_round,
    is_of_a_conference,
    knockout_rounds,
    matchups_to_go,
    split_rounds,
)
from rams_core.names import some_of
from tasks.ingest.rows import NO, NULLS, YES, Rows, flag, label

REGULAR = r"(?i)reg(ular)?( season)?"
ANY_ROUND = r"(?i)play[- ]?offs?|post([- ]?season)?|knock-?out( stage| round)?"


def _round_columns(rows: Rows) -> pd.DataFrame:
    """Returns every column that may name a round, as text."""
    return pd.DataFrame(
        {
            column: rows.read(column, lambda text: re.sub(r"_|(?<=roup)(?=[A-Z]\b)", " ", text))
            for column in ("week", *rows.columns_like("^(round|stage)"))
        }
    )


def skip_exhibitions(rows: Rows) -> None:
    """They count in no table or rating, unless the file has nothing else."""
    is_out = rows.read_optional("exhibition", flag).astype(bool)
    for column in (*_round_columns(rows), "postseason", "group_name", "game_division", "notes"):
        is_out |= rows.read(str(column), is_an_exhibition).astype(bool)
    if not is_out.all():
        rows.skip(is_out, "Exhibitions and preseason games count in no table or rating")


def read_rounds(rows: Rows) -> dict[str, pd.Series]:
    """Returns `is_postseason`, and the `round` of each such game or of one after a split."""
    said, names = rows.read("postseason", str), _round_columns(rows)
    every = set(names.to_numpy().ravel())

    def first_that(is_so: Callable[[str], object]) -> pd.Series:
        """Returns, per row, the first of its names that is so."""
        return (
            names.where(names.isin([*filter(is_so, every)])).astype(object).bfill(axis=1).iloc[:, 0]
        )

    knockout, sections = knockout_rounds(every), split_rounds(every)
    is_regular = said.str.fullmatch(REGULAR) | said.str.lower().isin(NO)
    is_named = ~is_regular & ~said.str.lower().isin(YES | NULLS)
    name = first_that(lambda text: text in knockout and not re.fullmatch(ANY_ROUND, text))
    name = name.fillna(first_that(knockout.__contains__)).fillna(said.where(is_named))
    is_late = said.str.lower().isin(YES) | name.notna()
    conference = first_that(is_of_a_conference)
    rows.note(
        is_late
        & conference.isna()
        & (is_regular | first_that(re.compile(REGULAR).fullmatch).notna()),
        "One column has these in the playoffs and another does not. They count as playoff games",
    )
    unknown = first_that(lambda text: not (is_league_round(text) or text in sections))
    unknown = unknown[~is_late & ~is_regular].dropna()
    rows.note(
        unknown.notna(),
        f"The round {some_of([*map(repr, sorted(set(unknown)))])} is not known as a playoff round, "
        "so it is taken for the regular season. To say otherwise, use --value "
        "HEADER:ROUND=playoff, or =exhibition",
    )
    name = name.mask(
        conference.notna() & (name != conference), conference.fillna("") + ", " + name.fillna("")
    )
    is_first_leg = is_late & rows.read("notes", is_a_first_leg).astype(bool)
    name = name.mask(is_first_leg, name.fillna("Playoff") + " 1st leg")
    section = first_that(sections.__contains__).where(~is_late)
    if not (is_late | section.notna()).all():
        name = name.where(section.isna(), section)
    return {"is_postseason": is_late.astype(bool), "round": name}


def match_numbers(rows: Rows) -> pd.Series:
    """Returns what a later row may call each row."""
    return rows.read("match_number" if "match_number" in rows else "game_id", label)


def part_groups_from_rounds(rows: Rows) -> None:
    """One column often has both, as Group A and then Semi-final."""
    if "group_name" in rows:
        is_late = rows.read("group_name", _is_a_round).astype(bool)
        sides = rows.cells[is_late].melt("group_name", ["first_team", "second_team"])
        # A pool may be called Bronze, but there a team has several opponents.
        rivals = sides.assign(other=np.roll(sides["value"], len(sides) // 2))
        most = rivals.groupby(["group_name", "value"])["other"].nunique().groupby(level=0).max()
        is_late &= ~rows.cells["group_name"].isin(most.index[most > 1])
        if is_late.any():
            rows.cells["stage_of_group"] = rows.cells["group_name"].where(is_late, "")
        rows.cells["group_name"] = rows.cells["group_name"].mask(is_late, "")
    elif "first_group_name" not in rows:
        for _, names in _round_columns(rows).items():
            groups = names.astype(str).str.extract(r"(?i)^((?:group|pool) \w\d?)\b")[0]
            if groups.nunique() > 1:
                rows.cells["group_name"] = groups.fillna("").astype(object)


def _is_a_round(name: str) -> bool:
    return len(name) > len("QF") and bool(matchups_to_go(name) or is_for_a_place(name))
