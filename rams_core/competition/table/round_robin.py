"""The fixtures that a round robin still needs, where its source does not list them."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from itertools import combinations

import numpy as np
import pandas as pd

from rams_core.competition.format import REGULAR
from rams_core.competition.table.membership import FACTS
from rams_core.games import SIDES, pairs_of

MOST_MADE_FIXTURES = 100_000
ROUND_EVERY_DAYS, LONGEST_SEASON_DAYS = 7, 280


def is_too_long(tables: Sequence[Sequence[str]], times: int) -> bool:
    return sum(len(members) ** 2 for members in tables) * times / 2 > MOST_MADE_FIXTURES


def unlisted_fixtures(
    listed: pd.DataFrame,
    teams: pd.DataFrame,
    tables: Sequence[Sequence[str]],
    times: int,
    day: date | None,
    like: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Returns games with no id, whose home games are shared evenly.

    Their season and kind of site are those of `like`, which by default is `listed`.
    """
    like = listed if like is None else like
    hosted, made = Counter(pairs_of(listed)), []
    for members in tables:
        for (i, a), (j, b) in combinations(enumerate(members), 2):
            for nth in range(hosted[a, b] + hosted[b, a], times):
                pair = (a, b) if (hosted[a, b], (i + j) % 2) < (hosted[b, a], 1) else (b, a)
                hosted[pair] += 1
                made.append((nth * len(members) + (i + j) % len(members), *pair))
    if not made:
        return listed[:0]
    turn, *ids = zip(*made, strict=True)
    # Their days matter only to how far strengths may drift.
    span = min(LONGEST_SEASON_DAYS, ROUND_EVERY_DAYS * 2 * len(made) / len(teams))
    days = pd.to_timedelta(np.ceil(pd.Series(turn).rank(pct=True) * span), "D")
    facts = teams.set_index("team_id", drop=False)[list(FACTS)]
    sides = [
        facts.loc[list(side_ids)].reset_index(drop=True).add_prefix(f"{side}_")
        for side, side_ids in zip(SIDES, ids, strict=True)
    ]
    return pd.concat(sides, axis=1).assign(
        season=like["season"].iloc[0],
        game_date=days + np.datetime64(day, "s"),
        status="scheduled",
        stage=REGULAR,
        is_neutral=bool(like["is_neutral"].all()),
        is_postseason=False,
        is_unscored=False,
    )
