"""For each team that a tie-break placed: against whom, by which step, and on what figures."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from rams_core.competition.setup import Setup
from rams_core.competition.table.places import Places, Sorted
from rams_core.competition.table.sorting import Split
from rams_core.competition.table.steps import EARNED, EVERY_STEP, RECORD, SHARED

POINT_WORDS = {"soccer": "goal", "hockey": "goal", "baseball": "run", "volleyball": "set"}
FOR_SEEDING, IN_THE_CONFERENCE = " (for seeding)", " (in the conference)"


def reasons(
    places: Places, names: Sequence[str], setup: Setup, has_conferences: bool
) -> list[str | None]:
    """Returns why each team has its place.

    A reason with nothing after it is of the team's own table.
    """
    table, tally = setup.rules.table, places.tally
    terms = {"point": POINT_WORDS.get(setup.sport or "", "point"), "group": table.group_word}
    found: list[list[str]] = [[] for _ in names]
    for order in places.orders:
        said: dict[int, str] = {}
        for a, b, split in _parted(order):
            is_settled = tally.field.group[a] == tally.field.group[b] and (
                places.group_rank[0, a] < places.group_rank[0, b]
                and (split.step == "group_order" or bool(found[a]))
            )
            if order.of == "group":
                where = ""
            elif order.gives_seeds and places.seed[0, a]:
                where = FOR_SEEDING
            elif order.of == "conference" and has_conferences:
                where = IN_THE_CONFERENCE
            else:
                continue
            if (where and is_settled) or not tally.played[[a, b]].any():
                continue
            step = EVERY_STEP[split.step]
            form = RECORD if step.format == EARNED and not table.points else step.format
            form = form if np.isfinite([split.figures[a], split.figures[b]]).all() else None
            for team, other, way in ((a, b, "ahead of"), (b, a, "behind")):
                own = (split.figures[one] * (-1) ** step.is_negated for one in (team, other))
                figures = ", " + " to ".join(format(one, form) for one in own) if form else ""
                words = step.words.format(**terms).replace("since it", f"since {names[a]}")
                if split.step.startswith("head_to_head") and len(split.figures) > 2:
                    words += f" among {len(split.figures)} teams"
                said[team] = f"{way} {names[other]} on {words}{figures}{where}"
                if split.step == SHARED and not where:
                    said[team] = f"level with {names[other]}"
        for team, words in said.items():
            found[team].append(words)
    return ["; ".join(words) or None for words in found]


def shared_ranks(places: Places) -> np.ndarray:
    """Returns each team's place in its table, where teams that no step has parted share one."""
    ranks: np.ndarray = places.group_rank[0].copy()
    for order in (one for one in places.orders if one.of == "group"):
        for a, b, split in _parted(order):
            ranks[b] = ranks[a] if split.step == SHARED else ranks[b]
    return ranks


def _parted(order: Sorted) -> Iterator[tuple[int, int, Split]]:
    """Yields each two neighbours that were level, with the last step that put the first ahead."""
    own = defaultdict(list)
    for split in reversed(order.splits):
        for team in split.figures:
            own[team].append(split)
    for a, b in pairwise(order.teams):
        last = next((one for one in own[a] if one.figures[a] > one.figures.get(b, np.inf)), None)
        if last and last.is_tiebreak:
            yield a, b, last
