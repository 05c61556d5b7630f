"""For each team that a tie-break placed: against whom, by which step, and on what figures."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from rams_core.competition.setup import Setup
from rams_core.competition.table.places import Places, Sorted
from rams_core.competition.table.sorting import Split
from rams_core.competition.table.steps import EARNED, EVERY_STEP, RECORD, SHARED
from rams_core.grouping import grouped
from rams_core.notices import that_apply

POINT_WORDS = {"soccer": "goal", "hockey": "goal", "baseball": "run", "volleyball": "set"}
FOR_SEEDING, IN_THE_CONFERENCE = "for seeding", "in the conference"


class Reason(NamedTuple):
    """One tie-break that placed a team."""

    words: str
    scope: str | None = None  # one of the two above, or None for the team's own table
    rival_above: str | None = None  # the id of the other team, if that came out ahead

    def __str__(self) -> str:
        return f"{self.words} ({self.scope})" if self.scope else self.words


def in_words(told: Sequence[Reason]) -> str | None:
    """Returns a team's reasons as the column `decided_by` has them."""
    return "; ".join(map(str, told)) or None


def reasons(places: Places, teams: pd.DataFrame, setup: Setup) -> dict[str, list[Reason]]:
    """Returns why each team has its place, by its id."""
    ids, names = teams["team_id"].tolist(), teams["team"].tolist()
    table, tally = setup.rules.table, places.tally
    terms = {"point": POINT_WORDS.get(setup.sport or "", "point"), "group": table.group_word}
    told: dict[str, dict[str, Reason]] = {team_id: {} for team_id in ids}  # by the kind of order
    has_conferences = teams["conference"].notna().any()
    for order in places.orders:
        for a, b, split in _parted(order):
            is_settled = tally.field.group[a] == tally.field.group[b] and (
                places.group_rank[0, a] < places.group_rank[0, b]
                and (split.step == "group_order" or told[ids[a]].keys() - {order.of})
            )
            scopes = {
                FOR_SEEDING: order.gives_seeds and places.seed[0, a],
                IN_THE_CONFERENCE: order.of == "conference" and has_conferences,
            }
            scope = next(that_apply(scopes), None)
            is_news = order.of == "group" or (scope and not is_settled)
            if not (is_news and tally.played[[a, b]].any()):
                continue
            step = EVERY_STEP[split.step]
            words = step.words.format(**terms).replace("since it", f"since {names[a]}")
            if split.step.startswith("head_to_head") and len(split.figures) > 2:
                words += f" among {len(split.figures)} teams"
            form = RECORD if step.format == EARNED and not table.points else step.format
            figures = {team: split.figures[team] * (-1) ** step.is_negated for team in (a, b)}
            for team, other, way in ((a, b, "ahead of"), (b, a, "behind")):
                reason = f"{way} {names[other]} on {words}"
                if split.step == SHARED and not scope:
                    reason = f"level with {names[other]}"
                elif form and np.isfinite([*figures.values()]).all():
                    reason += f", {figures[team]:{form}} to {figures[other]:{form}}"
                told[ids[team]][order.of] = Reason(reason, scope, ids[a] if team == b else None)
    return {team_id: list(by_order.values()) for team_id, by_order in told.items()}


def shared_ranks(places: Places) -> np.ndarray:
    """Returns each team's place in its table, where teams that no step has parted share one."""
    ranks: np.ndarray = places.group_rank[0].copy()
    for order in (order for order in places.orders if order.of == "group"):
        for a, b, split in _parted(order):
            ranks[b] = ranks[a] if split.step == SHARED else ranks[b]
    return ranks


def _parted(order: Sorted) -> Iterator[tuple[int, int, Split]]:
    """Yields each two neighbours that were level, with the last step that put the first ahead."""
    splits = grouped((team, split) for split in reversed(order.splits) for team in split.figures)
    for a, b in pairwise(order.teams):
        last = next(
            (step for step in splits.get(a, ()) if step.figures[a] > step.figures.get(b, np.inf)),
            None,
        )
        if last and last.is_tiebreak:
            yield a, b, last
