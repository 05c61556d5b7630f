"""The rows of a table, with each team's record, zone and reasons."""

from typing import Any

import numpy as np
import pandas as pd

from rams_core.competition.rule_model import Zones
from rams_core.competition.setup import Setup
from rams_core.competition.table.membership import (
    PARTS,
)
from rams_core.competition.table.places import Places
from rams_core.competition.table.reasons import in_words, reasons, shared_ranks
from rams_core.competition.table.tally import (
    REGULATION,
    SHOOTOUT,
    Tally,
)
from rams_core.games import endings_of, letter
from rams_core.names import some_of
from rams_core.notices import Notice, that_apply

FORM_GAMES = 5
NO_SEEDS, RULES_NOTE = "no_seeds", "rules_note"  # codes of notices


def table_rows(
    teams: pd.DataFrame, results: pd.DataFrame, places: Places, setup: Setup
) -> tuple[pd.DataFrame, list[Notice]]:
    """Returns the listed teams, table by table and in order, and what a reader should know."""
    rules, field = setup.rules, places.tally.field
    table_has_begun, pool_has_begun = (
        np.isin(codes, codes[places.tally.played > 0]) for codes in (field.group, field.pool)
    )
    rows = teams[["team_id", "team", *PARTS.values()]].assign(
        **_records(places.tally, setup),
        group_rank=shared_ranks(places),
        conference_rank=places.conference_rank[0],
        seed=pd.Series(places.seed[0] * pool_has_begun, dtype="Int64").replace(0, pd.NA),
        decided_by=pd.Series(map(in_words, reasons(places, teams, setup).values()), dtype=object),
        table=field.group,
        place=places.group_rank[0],
    )
    rows = rows[teams["is_listed"]].sort_values(["table", "place"])
    by_table = rows.groupby(rows.pop("table"))
    lead = rows["wins"] - rows["losses"]
    rows["games_in_hand"] = by_table["played"].transform("max") - rows["played"]
    behind = (lead.groupby(by_table.ngroup()).transform("first") - lead) / 2
    rows["games_behind"] = behind if rules.table.leading_step == "percentage" else np.nan
    zones = map(rules.table.zones_of, rows["division"])
    spans = map(Zones.spans, zones, by_table["team"].transform("size"))
    rows["zone"] = [
        next((name for (name, _), span in by_zone.items() if place in span), None)
        for by_zone, place in zip(
            spans, rows.pop("place") * table_has_begun[rows.index], strict=True
        )
    ]
    if field.has_race is not None:
        rows = rows.astype({"group_rank": "Int64", "conference_rank": "Int64"})
        rows.loc[~field.has_race[rows.index], ["group_rank", "conference_rank", "decided_by"]] = (
            None
        )
    if (split := setup.format.split) and field.section is not None:
        sections = np.array([*split.split], object)[field.section[rows.index]]
        rows["zone"] = rows["zone"].astype(object).where(rows["zone"].notna(), sections)
    rows = rows[sorted(rows, key=lambda name: str(name).startswith("neutral_"))]  # as in the view
    remarks = {
        Notice(
            "A table with no result yet is in order of lot, and has no seeds or zones.", "not_begun"
        ): not table_has_begun[field.is_listed].all(),
        Notice(rules.note, RULES_NOTE): rules.note,
    }
    return rows, [*_doubts(teams, results, places.tally, setup), *that_apply(remarks)]


def _doubts(teams: pd.DataFrame, results: pd.DataFrame, tally: Tally, setup: Setup) -> list[Notice]:
    table = setup.rules.table
    most = None if setup.format.split else table.regular_games
    over = teams["team"][tally.played > most].tolist() if most else []
    has_overtime = (table.points or {}).keys() & {"overtime_win", "overtime_loss"}
    unsaid = (endings_of(results, setup.sport).isna() & (results["status"] == "final")).sum()
    level = (tally.drew & (tally.ending == SHOOTOUT)).sum() // 2
    doubts = {
        f"These have more than the regular {most} games: {some_of(over)}.": over,
        "This table goes by percentage, and one with draws usually goes by points. For that, "
        "use --points 3-1-0 or the like, or name the sport with --sport.": (
            tally.drew.any() and not (table.points or table.by or setup.sport)
        ),
        "The table has no points, so no bonus counts. Set its points (--points).": (
            tally.games.bonuses is not None and not table.points
        ),
        f"{unsaid:,} results do not say if they went to overtime, and count as not.": (
            has_overtime and unsaid
        ),
        f"{level:,} shoot-outs are level, and count as ties. Give the winner a goal.": (
            has_overtime and level
        ),
    }
    return [Notice(words, "doubt") for words in that_apply(doubts)]


def _records(tally: Tally, setup: Setup) -> dict[str, Any]:
    def count(is_counted: np.ndarray) -> np.ndarray:
        return np.asarray(tally.total(1.0 * is_counted)[0], int)

    points = tally.points or {}
    has_column = "overtime_loss" in points and setup.sport != "volleyball"
    is_late = tally.lost & (tally.ending != REGULATION) & has_column
    unplayed = dict(zip(("wins", "ties", "losses"), tally.field.unplayed, strict=True))
    kinds = {
        "wins": tally.won,
        "losses": tally.lost & ~is_late,
        "ties": tally.drew,
        "overtime_losses": is_late,
    }
    where = {"home": tally.is_home, "away": tally.is_away, "neutral": tally.is_neutral}
    where |= {part: tally.is_within(getattr(tally.field, part)) for part in ("conference", "group")}
    tie = letter(setup.game, 0)
    letters = np.select([is_so[0] for is_so in kinds.values()], ["W", "L", tie, "O"], "")
    scored, allowed = (tally.total(score)[0].round(9) for score in (tally.scored, tally.allowed))
    return {
        "played": tally.played + sum(unplayed.values()),
        **{name: count(is_so) + unplayed.get(name, 0) for name, is_so in kinds.items()},
        "points_for": scored,
        "points_against": allowed,
        "score_difference": (scored - allowed).round(9),
        "table_points": tally.table_points[0] if points else np.nan,
        "points_deducted": tally.field.deducted if points else np.nan,
        "win_percentage": tally.percentage[0],
        "regulation_wins": count(tally.won & (tally.ending == REGULATION)),
        "forfeit_losses": count(tally.lost & tally.is_forfeit) + unplayed["losses"],
        **{
            f"{part}_{name}": count(is_so & is_there)
            for part, is_there in where.items()
            for name, is_so in kinds.items()
        },
        "form": ["".join(letters[sides[sides >= 0][-FORM_GAMES:]]) for sides in tally.sides_of],
    }
