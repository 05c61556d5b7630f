"""Keeping a correction with its game, when the source changes that game's date, id or names."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from config.corrections import Add, Entry, Fix, LeaveOut
from rams_core.games import is_between
from tasks.ingest.reconcile.matcher import heirs


class LostGameError(Exception):
    """The game is gone, or could be more than one. It carries the stored games to keep."""

    def __init__(self, stored: pd.DataFrame, doubtful: list[int]) -> None:
        self.stored, self.doubtful = stored, doubtful


@dataclass
class Follower:
    stored: pd.DataFrame
    corrected: Mapping[str, tuple[int, str]]  # by entry, the season and id of its last game
    unread: pd.Index  # stored games that the file could not tell of
    applied: dict[str, tuple[int, str]] = field(default_factory=dict)

    def begin(self, games: pd.DataFrame) -> None:
        """`games` is the file's, before any entry has changed it."""
        self._heirs = heirs(self.stored, games)

    def rows_of(
        self, entry: Entry, named: list[int], matches: Callable[[pd.DataFrame, Entry], list[int]]
    ) -> list[int]:
        """Returns the rows that `entry` applies to, given those that it names."""
        if any(row < 0 for row in named) or (was := self._game(entry, named, matches)) is None:
            return named
        heir = self._heirs["heir"][self._heirs.index == was].tolist()
        if heir and self._heirs.at[was, "is_sure"]:
            return heir
        # A game that the source has dropped is left out, or added, just as was asked.
        is_met = not heir and (isinstance(entry, Add | LeaveOut) or was in self.unread)
        if is_met or (named and heir in ([], named)):
            return named
        raise LostGameError(meetings(self.stored, self.stored.loc[[was]].iloc[0]), heir)

    def _game(
        self, entry: Entry, named: list[int], matches: Callable[[pd.DataFrame, Entry], list[int]]
    ) -> int | None:
        """Returns the stored game that the entry applied to, or else the one that it names."""
        stored = self.stored
        season, game_id = self.corrected.get(str(entry), (0, ""))
        if (is_it := (stored["season"] == season) & (stored["game_id"] == game_id)).any():
            return int(stored.index[is_it][0])
        if named:
            return None
        if isinstance(entry, Add):
            stored = stored[stored["feed_score"].notna()]
        if isinstance(entry, Fix) and entry.new_date and entry.date:
            stored = stored.replace(
                {"game_date": {pd.Timestamp(entry.new_date): pd.Timestamp(entry.date)}}
            )
        rows = matches(stored, entry)
        return rows[0] if len(rows) == 1 else None


def meetings(games: pd.DataFrame, game: "pd.Series[Any]") -> pd.DataFrame:
    """Returns the season's games between the same two teams."""
    is_theirs = is_between(games, game["home_team_id"], game["away_team_id"])
    return games.loc[is_theirs & games["season"].isin([game["season"]])]
