"""Ids for games that have none, which stay with their games whichever was typed in first."""

from collections.abc import Collection
from itertools import count, islice

import pandas as pd

from rams_core.games import SIDES
from tasks.ingest.names import plain_spelling

MADE_ID = r"^(\d{4}-\d\d-\d\d .+ v .+?)(?: #\d+)?$"


def made_ids(games: pd.DataFrame) -> pd.Series:
    """Returns ids that are made of the date and teams, which no other row's place can change."""
    order = games.sort_values(["moment", "home_score", "away_score"])
    day = order["game_date"].dt.date.astype(str).fillna("undated")
    home, away = order["home_team_id"].astype(str), order["away_team_id"].astype(str)
    return numbered(day + " " + home + " v " + away)


def numbered(ids: pd.Series) -> pd.Series:
    """Returns the ids, with #2 after the second of a kind, and so on."""
    nth = ids.groupby(ids).cumcount() + 1
    return ids.where(nth == 1, ids + " #" + nth.astype(str))


def as_added(added: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """Returns rows to go with the games. They are from no line, so their labels are below 0."""
    end = min(0, games.index.min())
    return added.reindex(columns=games.columns).set_axis(range(end - len(added), end))


def score_texts(games: pd.DataFrame) -> pd.Series:
    home, away = (games[f"{side}_score"].astype("string").str.removesuffix(".0") for side in SIDES)
    return (home + "-" + away).astype("str")


def with_feed_scores(games: pd.DataFrame) -> pd.DataFrame:
    return games.assign(feed_score=score_texts(games))


def with_stored_teams(games: pd.DataFrame, stored: Collection[str]) -> pd.DataFrame:
    """Returns a table's games with the `stored` id of each team that is only spelled otherwise."""
    by_spelling = {plain_spelling(team): team for team in sorted(stored, reverse=True)}
    sides = games[["home_team_id", "away_team_id"]]
    renamed = {
        team: by_spelling[plain_spelling(team)]
        for team in set(sides.to_numpy().ravel()).difference(stored)
        if plain_spelling(team) in by_spelling
    }
    if not renamed:
        return games
    games = games.assign(**sides.replace(renamed))
    made = made_ids(games.assign(moment=games["start_time"]))
    return games.assign(game_id=games["game_id"].mask(games["game_id"].str.match(MADE_ID), made))


def with_stored_ids(games: pd.DataFrame, stored: pd.DataFrame) -> pd.DataFrame:
    """Returns the games with their ids.

    Where two teams meet more than once in a day, a stored feed score keeps its stored id.

    Not the stored result, which may be a correction that must stay with its game.
    """
    both = pd.concat([games["game_id"], stored["game_id"]])
    repeated = both[both.str.contains(" #", regex=False)].str.extract(MADE_ID)[0].dropna()
    if repeated.empty:
        return games

    def meetings(frame: pd.DataFrame) -> pd.DataFrame:
        """Returns the repeated meetings' games, with `nth` to tell apart those of one score."""
        frame = frame.assign(meeting=frame["game_id"].str.extract(MADE_ID)[0], row=frame.index)
        frame = frame[frame["meeting"].isin(repeated)].sort_values("game_id")
        return frame.assign(nth=frame.groupby(["meeting", "feed_score"]).cumcount())

    listed, ids = meetings(games), games["game_id"].copy()
    kept = listed.merge(
        meetings(stored), on=["meeting", "feed_score", "nth"], suffixes=("", "_was")
    )
    ids[kept["row"]] = kept["game_id_was"].to_numpy()
    taken = set(kept["game_id_was"])
    for meeting, new in listed.drop(kept["row"]).groupby("meeting"):
        names = (f"{meeting} #{nth}" if nth > 1 else meeting for nth in count(1))
        ids[new.index] = list(islice((name for name in names if name not in taken), len(new)))
    return games.assign(game_id=ids)
