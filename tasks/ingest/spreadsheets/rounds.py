"""Which rows of a table are playoff games, and of which round."""

import numpy as np
import pandas as pd

from rams_core.competition.rounds import (
    is_a_first_leg,
    is_for_a_place,
    is_league_round,
    is_of_a_conference,
    knockout_rounds,
    matchups_to_go,
    split_rounds,
)
from rams_core.names import some_of
from tasks.ingest.rows import NO, NULLS, YES, Rows, label


def read_rounds(rows: Rows) -> dict[str, pd.Series]:
    """Returns `is_postseason`, and the `round` of each such game or of one after a split."""
    said, week, stage = (rows.read(column, str) for column in ("postseason", "week", "stage"))
    knockout, sections = knockout_rounds({*week, *stage}), split_rounds({*week, *stage})
    is_flag = said.str.lower().isin(YES | NO | NULLS)
    is_named = ~is_flag & ~said.str.fullmatch(r"(?i)reg(ular)?( season)?")
    is_late = said.str.lower().isin(YES) | is_named | week.isin(knockout) | stage.isin(knockout)
    is_unsaid = ~is_late & said.str.lower().isin(NULLS)
    names = {*week[is_unsaid], *stage[is_unsaid]}
    if unknown := sorted(name for name in names if not (is_league_round(name) or name in sections)):
        rows.note(
            is_unsaid & (week.isin(unknown) | stage.isin(unknown)),
            f"The round {some_of([repr(name) for name in unknown])} is not known as a "
            "playoff round, so it counts in the table if the rules have room for it. A column "
            "named postseason, with yes or no, would say for sure",
        )
    name = week.where(week.isin(knockout), stage.where(stage.isin(knockout), said.where(is_named)))
    is_own = stage.isin([one for one in {*stage} if is_of_a_conference(one)])
    name = name.mask(is_own & (name != stage), stage + ", " + name.fillna("").astype(str))
    is_first_leg = is_late & rows.read("notes", is_a_first_leg).astype(bool)
    name = name.mask(is_first_leg, name.fillna("Playoff") + " 1st leg")
    section = week.where(week.isin(sections), stage.where(stage.isin(sections))).where(~is_late)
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
        if is_late.any() and "stage" not in rows:
            rows.cells["stage"] = rows.cells["group_name"].where(is_late, "")
        rows.cells["group_name"] = rows.cells["group_name"].mask(is_late, "")
    elif "first_group_name" not in rows:
        for column in {"stage", "week"}.intersection(rows.cells):
            groups = rows.read(column, str).str.extract(r"(?i)^((?:group|pool) \w\d?)\b")[0]
            if groups.nunique() > 1:
                rows.cells["group_name"] = groups.fillna("").astype(object)


def _is_a_round(name: str) -> bool:
    return len(name) > len("QF") and bool(matchups_to_go(name) or is_for_a_place(name))
