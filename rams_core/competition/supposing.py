"""A season's games with a result that is turned round, or one that is yet to come."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from rams_core.competition.format import PLAYOFFS, REGULAR
from rams_core.competition.playoffs import SeasonPlayoffs
from rams_core.competition.table.owed import as_fixtures
from rams_core.games import PLAYED, is_played_by
from rams_core.suppose import Change, Flip, supposed, usual_win


@dataclass(frozen=True, eq=False)
class SupposableSeason(SeasonPlayoffs):
    supposing: tuple[str, ...] = ()  # each change, as it was understood
    extra: str | None = None  # a supposed result of two teams that had no game to come

    def suppose(self, changes: Sequence[Change]) -> Self:
        """Returns the season with results flipped or added."""
        state, usual = self, usual_win(self.games[is_played_by(self.games, self.day)])
        for change in changes:
            state = state._without_what_followed(change, usual) or state._with_change(change, usual)
        return state

    def _without_what_followed(self, change: Change, usual: tuple[float, float]) -> Self | None:
        """Returns the season with a flip that undoes a matchup, and without the games it led to."""
        pair, later = {team.id for team in change.teams}, list[int]()
        flipped = [p for p in self.known_pairings if p.meeting and {*p.teams} == pair]
        if not (isinstance(change, Flip) and flipped and (meeting := flipped[-1].meeting)):
            return None
        days = self.games["game_date"][meeting.rows].dt.date.tolist()
        touched = set(pair)
        for other in self.meetings[self.meetings.index(meeting) + 1 :]:
            if touched.intersection(other.teams):
                touched.update(other.teams)
                later += other.rows
        if not (later and meeting.results) or change.day not in (None, *days):
            return None
        state = replace(self, listed=self.games.drop(later))._with_change(change, usual)
        winners = [p.winner for p in state.known_pairings if p.at == flipped[-1].at]
        if winners == [flipped[-1].winner]:
            return None
        *earlier, words = state.supposing
        return replace(state, supposing=(*earlier, f"{words}, with no later game that it led to"))

    def _with_change(self, change: Change, usual: tuple[float, float]) -> Self:
        games, is_played = self.games, is_played_by(self.games, self.day)
        supposition = supposed(
            games[is_played].reset_index(drop=True), self.coming, change, self.day, usual
        )
        # What was not yet known on the day is left out, as is the fixture that was used up.
        is_coming, is_left = (
            games["game_id"].isin(owed["game_id"].dropna())
            for owed in (self.coming, supposition.coming)
        )
        is_later = ~is_played & games["status"].isin(PLAYED)
        is_unknown = ~is_coming & (games["stage"] != REGULAR) & bool(is_later.any())
        is_late = games["stage"] == PLAYOFFS
        if isinstance(change, Flip) and not (is_late & is_played).any():
            is_unknown |= is_late  # the new tables may give another draw
        is_kept = ~is_played & ~is_unknown & (is_left | ~is_coming)
        rest = pd.concat([games[is_kept & ~is_later], as_fixtures(games[is_kept & is_later])])
        made = supposition.results.drop(columns="may_be_drawn", errors="ignore").fillna(
            {"season": self.season, "stage": REGULAR}
        )
        games = pd.concat([made, rest.sort_index()]).sort_values(
            "game_date", kind="stable", ignore_index=True
        )
        kinds = {"season": int, "is_neutral": bool, "is_postseason": bool, "is_unscored": bool}
        teams = " and ".join(team.name for team in change.teams)
        return replace(
            self,
            listed=games.astype(kinds),
            setup=self.setup.noting(official=None),
            supposing=(*self.supposing, supposition.words),
            extra=self.extra or (teams if supposition.is_extra else None),
        )
