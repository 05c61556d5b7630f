"""Ids for games that have none, which stay with their games whichever was typed in first."""

from collections import defaultdict
from itertools import count

import pandas as pd

MADE_ID = r"^(\d{4}-\d\d-\d\d .+ v .+?)(?: #\d+)?$"


def made_ids(games: pd.DataFrame) -> pd.Series:
    """Returns ids that are made of the date and teams, which no other row's place can change."""
    order = games.sort_values(["moment", "home_score", "away_score"])
    day = order["game_date"].dt.date.astype(str).fillna("undated")
    made: pd.Series = (
        day + " " + order["home_team_id"].astype(str) + " v " + order["away_team_id"].astype(str)
    )
    nth = made.groupby(made).cumcount() + 1
    return made.where(nth == 1, made + " #" + nth.astype(str))


def score_texts(games: pd.DataFrame) -> pd.Series:
    home, away = (
        games[f"{side}_score"].astype("string").str.removesuffix(".0") for side in ("home", "away")
    )
    return (home + "-" + away).astype("str")


def with_feed_scores(games: pd.DataFrame) -> pd.DataFrame:
    return games.assign(feed_score=score_texts(games))


def with_stored_ids(games: pd.DataFrame, stored: pd.DataFrame) -> pd.DataFrame:
    """Returns the games with their ids.

    Where two teams meet more than once in a day, a stored feed score keeps its stored id.

    Not the stored result, which may be a correction that must stay with its game.
    """
    both = pd.concat([games["game_id"], stored["game_id"]])
    repeated = both[both.str.contains(" #", regex=False)].str.extract(MADE_ID)[0].dropna()
    if repeated.empty:
        return games

    def by_meeting(frame: pd.DataFrame) -> dict[str, list[tuple[int, str, str]]]:
        meeting, grouped = frame["game_id"].str.extract(MADE_ID)[0], defaultdict(list)
        chosen = frame.loc[meeting.isin(repeated), ["game_id", "feed_score"]]
        for row, game_id, score in chosen.itertuples():
            grouped[meeting[row]].append((row, game_id, score))
        return grouped

    ids, known = games["game_id"].copy(), by_meeting(stored)
    for meeting, its_games in by_meeting(games).items():
        free, taken, new = {game_id: score for _, game_id, score in known[meeting]}, set(), []
        for row, _, score in sorted(its_games, key=lambda game: game[1]):
            if kept := next((game_id for game_id in free if free[game_id] == score), None):
                ids[row] = kept
                taken.add(kept)
                del free[kept]
            else:
                new.append(row)
        names = (f"{meeting} #{nth}" if nth > 1 else meeting for nth in count(1))
        unused = (name for name in names if name not in taken)
        ids[new] = [next(unused) for _ in new]
    return games.assign(game_id=ids)
