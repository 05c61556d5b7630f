"""Which of the first source's teams each of the second's is."""

import logging
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import product

import pandas as pd

from rams_core.games import is_between, names_in, renamed
from rams_core.names import TeamIndex, core_words, folded
from tasks.ingest.reconcile.matcher import NEAR

log = logging.getLogger("rams")


def as_first_names_them(
    first: pd.DataFrame,
    second: pd.DataFrame,
    team_id: Callable[[str], str] | None,
    earlier: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """Returns the second's games under the first's ids and names, less any of other teams.

    `team_id` is how the first makes an id from a name. Without it, the two share their ids.
    If the first has no game, its teams are those of `earlier` seasons, with their names by id.
    """
    ours, theirs = dict(names_in(first)) or dict(earlier or {}), dict(names_in(second))
    index = TeamIndex(ours)
    ids = (
        index.paired(theirs)
        if team_id
        else {key: index.exactly(name) or key for key, name in theirs.items()}
    )
    if team_id and first.empty:
        # A new team gets the id that the first would make, or its whole name if two would share it.
        made = {key: team_id(name) for key, name in theirs.items() if key not in ids}
        uses = Counter([*ids.values(), *made.values()])
        ids |= {key: new if uses[new] == 1 else folded(theirs[key]) for key, new in made.items()}
    while len(ids) < len(theirs) and (pair := _best_supported(first, second, ids)):
        ids |= [pair]
    for key, name in theirs.items():
        if key not in ids and (fits := sorted(index.sure_fits(name))):
            log.warning(
                "The second source's %s may or may not be %s, so its games are left out.",
                name,
                index.listed(fits),
            )
    return renamed(second[is_between(second, *ids)], ids, ours)


def _best_supported(
    first: pd.DataFrame, second: pd.DataFrame, known: dict[str, str]
) -> tuple[str, str] | None:
    """Returns the next two ids that the fixtures show to be one team, if no rival does as well.

    FC Cologne is 1. FC Köln because it plays the same opponents at the same ends of the same weeks.
    """
    ours, theirs, taken = dict(names_in(first)), dict(names_in(second)), set(known.values())

    def likeness(their_id: str, our_id: str) -> float:
        if their_id in known or our_id in taken:
            return 2 if known.get(their_id) == our_id else float("-inf")
        starts = [
            {word[:4] for word in core_words(name)} for name in (theirs[their_id], ours[our_id])
        ]
        return float(bool(starts[0] & starts[1]))

    columns, votes = ["game_date", "home_team_id", "away_team_id"], Counter[tuple[str, str]]()
    unknown = second[~is_between(second, *known)]
    for (day, *their_ids), (listed, *our_ids) in product(
        unknown[columns].to_numpy().tolist(), first[columns].to_numpy().tolist()
    ):
        pairs = list(zip(their_ids, our_ids, strict=True))
        if abs(day - listed) <= NEAR and (support := sum(likeness(*pair) for pair in pairs)) > 0:
            weight = int(support) * (2 if day == listed else 1)
            votes.update({pair: weight for pair in pairs if pair[0] not in known})
    for pair, count in votes.most_common():
        rivals = (n for other, n in votes.items() if (other[0] == pair[0]) != (other[1] == pair[1]))
        if count > max(rivals, default=0):
            return pair
    return None
