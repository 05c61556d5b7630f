"""Which stored game a row is, through new dates, names and ids, or from another source."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from rams_core.games import PLAYED, SIDES, games_each, pair_keys
from tasks.ingest.reconcile.identity import MADE_ID
from tasks.ingest.reconcile.team_facts import season_teams, with_fact

NEAR = pd.Timedelta(days=3)  # a fixture list's Saturday stands for Friday to Monday
SAME_DAY = pd.Timedelta(days=1)  # two sources may date a game by different zones
PAIR = ["home_team_id", "away_team_id"]
GAME_KEY = ["season", "game_id", "home_team_id", "away_team_id"]


def heirs(old: pd.DataFrame, new: pd.DataFrame, *, loosely: bool = False) -> pd.DataFrame:
    """Returns, by label in `old`: the `heir`, its label in `new`; `is_turned`, if home and away
    changed places; and `is_sure`, unless it could as well be another meeting of the same teams.

    Both frames have GAME_KEY, `game_date` and `feed_score`. `loosely` also pairs off the games of
    renamed teams that only their number tells apart.
    """
    search = _Search(old, new)
    search.match([*GAME_KEY, "feed_score"])
    if len(search.old) and len(search.new):
        search.by_teams()
        search.by_renaming(old, new, loosely)
        search.by_teams()
        search.match(["season", "pair"], is_sure=False)
        search.match(["pair", "score"], search.old["score"].notna(), is_sure=False)
    return pd.concat(search.found)


def team_heirs(old: pd.DataFrame, new: pd.DataFrame) -> dict[str, str]:
    """Returns, for each id that one season has lost, the id that most of its games have now."""
    moves = _team_moves(old, new, heirs(old, new, loosely=True))
    votes = Counter((was, now) for (_, was), now in moves)
    had, present = games_each(old), games_each(new)
    return {a: b for (a, b), count in votes.items() if a not in present and 2 * count > had[a]}


def handed_heirs(stored: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """Returns what `heirs` does, for a change of source.

    Either may lack games, so another meeting must not pass for one.
    """

    def matched(old: pd.DataFrame, new: pd.DataFrame, across_stages: bool = False) -> pd.DataFrame:
        successors = heirs(old, new)
        was, now = old.loc[successors.index], new.loc[successors["heir"]].set_axis(successors.index)
        is_near = (was["game_date"] - now["game_date"]).abs() <= SAME_DAY
        is_moved = (
            was["feed_score"].isna()
            | now["feed_score"].isna()
            | (either_way(was) == either_way(now))
        )
        return successors[
            (was["game_id"] == now["game_id"]) | is_near | (is_moved & (not across_stages))
        ]

    successors = pd.concat(
        matched(stored[stored["is_postseason"] == stage], games[games["is_postseason"] == stage])
        for stage in (False, True)
    )
    return pd.concat(
        [successors, matched(stored.drop(successors.index), games.drop(successors["heir"]), True)]
    )


def either_way(games: pd.DataFrame) -> pd.Series:
    return games["feed_score"].fillna("").map(lambda text: str(sorted(text.split("-"))))


def counterparts(games: pd.DataFrame, others: pd.DataFrame, by_stage: bool = False) -> pd.Series:
    """Returns, by label in `games`, the label in `others` of each game that both have.

    That is the one of the same id, or else the nearest in date with the same host and visitor.
    `by_stage` keeps a knockout game from passing for their league game of another day.
    """
    ours, theirs = (
        frame[[*PAIR, "game_id", "game_date", "is_postseason"]]
        .astype(dict.fromkeys([*PAIR, "game_id"], "str"))
        .assign(row=frame.index, has_result=frame["status"].isin(PLAYED))
        for frame in (games, others)
    )
    same = ours.merge(theirs, on="game_id")
    partners = dict(zip(same["row_x"], same["row_y"], strict=True))
    both = ours.drop(same["row_x"]).merge(theirs.drop(same["row_y"]), on=PAIR)
    both["gap"] = (both["game_date_x"] - both["game_date_y"]).abs()
    if by_stage:
        both = both[(both["gap"] <= NEAR) | (both["is_postseason_x"] == both["is_postseason_y"])]
    is_only = ~both.duplicated(PAIR, keep=False) & ~is_in(both, ours[ours.duplicated(PAIR)], PAIR)
    # Two results far apart are two games, unless that host has that visitor only once.
    both = both[(both["gap"] <= NEAR) | ~(both["has_result_x"] & both["has_result_y"]) | is_only]
    taken = set()
    for row, other in both.sort_values("gap", kind="stable")[["row_x", "row_y"]].to_numpy():
        if row not in partners and other not in taken:
            partners[row] = other
            taken.add(other)
    return pd.Series(partners, dtype=int)


class _Search:
    """The games of each side that have no match yet."""

    def __init__(self, old: pd.DataFrame, new: pd.DataFrame) -> None:
        types = dict.fromkeys([*GAME_KEY[1:], "feed_score"], "str") | {"game_date": "datetime64[s]"}
        self.old, self.new = (
            games[[*GAME_KEY, "game_date", "feed_score"]].astype(types).sort_values("game_date")
            for games in (old, new)
        )
        self.found: list[pd.DataFrame] = []

    def by_teams(self) -> None:
        """Matches games of the same two teams, by the surest signs first."""
        for games in (self.old, self.new):
            games["pair"] = pair_keys(games)
            games["score"] = either_way(games).where(games["feed_score"].notna()).astype("str")
        self.match(
            ["season", "game_id", "pair"], self.old["game_id"].str.extract(MADE_ID)[0].isna()
        )
        self.match(["pair", "game_date", "score"], self.old["score"].notna())
        # When a series moves by a day, one game's old date is another's new one.
        has_rival = is_in(self.old, self.new, ["pair", "game_date"])
        self.match(["season", "pair", "score"], self.old["score"].notna() & ~has_rival)
        self.match(["season", "pair", "score"], self.old["score"].notna(), is_sure=False)
        self.match(["season", "game_id", "pair"])
        self.match(["pair", "game_date"])
        self.match(["season", "pair"], self.old["score"].isna(), if_alone=True)

    def by_renaming(self, old: pd.DataFrame, new: pd.DataFrame, loosely: bool) -> None:
        """Matches the games of teams that have left their season, and gives them their new ids."""
        present = {team for side in SIDES for team in season_teams(new, side)}
        home, away = (
            pd.Series(
                [team not in present for team in season_teams(self.old, side)], self.old.index, bool
            )
            for side in SIDES
        )
        first = len(self.found)
        self.match(["season", "game_id"], home | away)
        self.old["stays"] = self.old["home_team_id"].mask(home, self.old["away_team_id"])
        for side in SIDES:
            self.new["stays"] = self.new[f"{side}_team_id"]
            self.match(["game_date", "stays"], home ^ away, if_alone=not loosely)
        self.match(["game_date", "score"], home & away & self.old["score"].notna(), if_alone=True)

        moves = _team_moves(old, new, pd.concat([self.found[0][:0], *self.found[first:]]))
        if loosely:
            self.match(["game_date", "score"], home & away, is_sure=False)
        renamed = {team: new_id for team, new_id in moves if team not in present}
        self.old = with_fact(self.old, "team_id", renamed)

    def match(
        self,
        keys: list[str],
        among: pd.Series | None = None,
        *,
        is_sure: bool = True,
        if_alone: bool = False,
    ) -> None:
        """Pair off games that agree in `keys`, in order of date where several do."""

        def numbered(games: pd.DataFrame) -> pd.DataFrame:
            games = games[~games.duplicated(keys, keep=False)] if if_alone else games
            return games[keys].assign(
                nth=games.groupby(keys, dropna=False).cumcount(),
                label=games.index,
                home=games["home_team_id"],
                away=games["away_team_id"],
            )

        old = self.old if among is None else self.old[among.loc[self.old.index].astype(bool)]
        if self.found and (old.empty or self.new.empty):
            return
        both = numbered(old).merge(numbered(self.new), on=[*keys, "nth"], suffixes=("", "_now"))
        is_turned = (both["home"] == both["away_now"]) | (both["away"] == both["home_now"])
        # Turned round and on another day, it may well be the return game.
        sure = is_sure & (~is_turned | ("game_date" in keys or "game_id" in keys))
        successors = pd.DataFrame(
            {"heir": both["label_now"], "is_turned": is_turned, "is_sure": sure}
        )
        self.found.append(successors.set_axis(both["label"].to_numpy()))
        self.old, self.new = self.old.drop(both["label"]), self.new.drop(both["label_now"])


def _team_moves(
    old: pd.DataFrame, new: pd.DataFrame, successors: pd.DataFrame
) -> Iterator[tuple[tuple[int, str], str]]:
    """Yields the season and id of each side of the matched games, with the id that it has now."""
    was, now = old.loc[successors.index], new.loc[successors["heir"]]
    for side, other in (SIDES, SIDES[::-1]):
        ids = now[f"{side}_team_id"].mask(
            successors["is_turned"].to_numpy(), now[f"{other}_team_id"]
        )
        yield from zip(season_teams(was, side), ids, strict=True)


def is_in(games: pd.DataFrame, others: pd.DataFrame, keys: list[str]) -> pd.Series:
    """Returns which games agree in all the keys with one of the others."""
    is_found = pd.MultiIndex.from_frame(games[keys]).isin(pd.MultiIndex.from_frame(others[keys]))
    return pd.Series(is_found, games.index)
