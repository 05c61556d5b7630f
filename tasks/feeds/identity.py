"""Keeping a doubleheader's ids with their games, whichever was typed in first."""

from collections import defaultdict
from itertools import count

import pandas as pd

MADE_ID = r"^(\d{4}-\d\d-\d\d .+ v .+?)(?: #\d+)?$"


def with_stored_ids(games: pd.DataFrame, stored: pd.DataFrame) -> pd.DataFrame:
    """Where two teams meet more than once in a day, a stored score keeps its stored id."""
    both = pd.concat([games["game_id"], stored["game_id"]])
    repeated = both[both.str.contains(" #", regex=False)].str.extract(MADE_ID)[0].dropna()
    if repeated.empty:
        return games

    def by_meeting(frame: pd.DataFrame) -> dict[str, list[tuple[int, str, tuple[int, int]]]]:
        meeting = frame["game_id"].str.extract(MADE_ID)[0]
        chosen = frame[meeting.isin(repeated)].fillna({"home_score": -1, "away_score": -1})
        found = defaultdict(list)
        for row, game_id, home, away in chosen[
            ["game_id", "home_score", "away_score"]
        ].itertuples():
            found[meeting[row]].append((row, game_id, (home, away)))
        return found

    ids, known = games["game_id"].copy(), by_meeting(stored)
    for meeting, own in by_meeting(games).items():
        free, taken, new = {game_id: score for _, game_id, score in known[meeting]}, set(), []
        for row, _, score in sorted(own, key=lambda game: game[1]):
            if kept := next((game_id for game_id in free if free[game_id] == score), None):
                ids[row] = kept
                taken.add(kept)
                del free[kept]
            else:
                new.append(row)
        unused = (
            name for nth in count(1) if (name := meeting + f" #{nth}" * (nth > 1)) not in taken
        )
        ids[new] = [next(unused) for _ in new]
    return games.assign(game_id=ids)
