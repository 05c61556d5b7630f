"""A season that has come from two sources: an archive, and a feed that follows it day by day."""

from collections.abc import Collection

import pandas as pd

from rams_core.games import PLAYED, READINGS
from rams_core.names import some_of
from tasks.ingest.reconcile.identity import as_added
from tasks.ingest.reconcile.matcher import either_way, handed_heirs
from tasks.ingest.reconcile.team_facts import with_facts_of


def handed_over(
    stored: pd.DataFrame, games: pd.DataFrame, others: Collection[tuple[int, str]]
) -> tuple[pd.DataFrame, list[str]]:
    """The file's games under their stored ids, with the other source's results left as they are.

    `others` has the season and id of each such result. Also returns where the two disagree.
    """
    is_others = pd.Series(
        [key in others for key in zip(stored["season"], stored["game_id"], strict=True)],
        stored.index,
        bool,
    )
    successors = handed_heirs(stored, games)
    games = games.copy()
    games.loc[successors["heir"], "game_id"] = stored.loc[successors.index, "game_id"].to_numpy()
    games = with_facts_of(stored, games, ("team", "division", "conference"))

    twins = successors[is_others[successors.index]]
    was, now = stored.loc[twins.index], games.loc[twins["heir"]].set_axis(twins.index)
    differ = was[(either_way(was) != either_way(now)) & now["status"].isin(PLAYED)]
    words = [
        f"{game['home_team']} v {game['away_team']} on {game['game_date']:%F}"
        for game in differ.to_dict("records")
    ]
    notice = f"its two sources differ on these results, and the stored ones stay: {some_of(words)}."

    kept = stored[is_others].join(now.loc[~twins["is_turned"], list(READINGS)])
    kept = as_added(kept, games).astype(games.dtypes.drop(["home_score", "away_score"]))
    return pd.concat([games.drop(twins["heir"]), kept]), [notice] if words else []
