"""Putting teams in order by a league's steps, in many seasons at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from rams_core.competition.rules import Table
from rams_core.competition.table.steps import EVERY_STEP, LOT, NAMED, UNSTORED, WENT_ON
from rams_core.competition.table.tally import Level, Tally
from rams_core.schedule import Bools, Floats, Ints

TITLE_GAME_PLACES = 2

# Given each set's season, and a row of teams for each set, it returns the rows in order.
Sort = Callable[[Ints, Ints], Ints]


class Split(NamedTuple):
    """What one step found of one set of teams."""

    step: str
    figures: dict[int, float]
    is_tiebreak: bool


@dataclass
class Sorter:
    tally: Tally
    table: Table
    is_across_groups: bool
    splits: list[Split] | None = None  # kept, if a list is given
    depth: int | None = None  # ties that begin below so many places are left as they are

    def by_table(self, seasons: Ints, teams: Ints, is_tiebreak: bool = False) -> Ints:
        if not self.table.uneven_games or is_tiebreak or teams.shape[1] <= TITLE_GAME_PLACES:
            return self._by_leading_step(seasons, teams, is_tiebreak)
        teams = teams.copy()
        for place in range(TITLE_GAME_PLACES):
            left = teams[:, place:]
            is_level = self._is_level_with_the_best(seasons, left)
            teams[:, place:] = sort_by_figures(
                seasons, left, is_level.astype(float), self._break_ties, 1
            )
        rest = teams[:, TITLE_GAME_PLACES:]
        teams[:, TITLE_GAME_PLACES:] = self._by_leading_step(seasons, rest, False)
        return teams

    def _is_level_with_the_best(self, seasons: Ints, teams: Ints) -> Bools:
        """Returns which teams have the best conference record, or the wins or the losses of such a
        team from another of the `uneven_games`."""
        level, tally = Level(self.tally, seasons, teams), self.tally
        record = level.per_team(tally.conference_record).round(9)
        is_best = record == record.max(axis=1, keepdims=True)
        counts = level.per_game(tally.is_in_conference)
        wins, losses = level.sum(tally.won, counts), level.sum(tally.lost, counts)
        games = counts.sum(axis=2)
        is_whole = np.isin(games, self.table.uneven_games)

        def is_same(values: Floats) -> Bools:
            """Returns a flag per set, team and rival."""
            return np.asarray(values[:, :, None] == values[:, None, :])

        is_alike = (is_same(wins) | is_same(losses)) & ~is_same(games)
        return np.asarray(
            is_best | (is_whole & (is_alike & (is_best & is_whole)[:, None]).any(axis=2))
        )

    def _by_leading_step(self, seasons: Ints, teams: Ints, is_tiebreak: bool) -> Ints:
        step = self.table.leading_step
        figures = np.nan_to_num(EVERY_STEP[step].figures(Level(self.tally, seasons, teams)))
        self._note_split(step, teams, figures, is_tiebreak)
        return sort_by_figures(seasons, teams, figures, self._break_ties, self.depth)

    def by_rank(self, rank: str, seasons: Ints, teams: Ints) -> Ints:
        figures = EVERY_STEP[rank].figures(Level(self.tally, seasons, teams))
        self._note_split(rank, teams, figures, False)
        return sort_by_figures(seasons, teams, figures, partial(self.by_table, is_tiebreak=True))

    @property
    def _is_one_at_a_time(self) -> bool:
        rule = self.table.one_at_a_time
        return self.is_across_groups if rule == "across_groups" else rule

    def _break_ties(self, seasons: Ints, teams: Ints) -> Ints:
        for place in range(teams.shape[1] - 1 if self._is_one_at_a_time else 1):
            teams[:, place:] = self._by_steps(seasons, teams[:, place:], None)
        return teams

    def _by_steps(self, seasons: Ints, teams: Ints, steps: Sequence[str] | None) -> Ints:
        step, *rest = steps or self._steps(teams.shape[1])
        figures = EVERY_STEP[step].figures(Level(self.tally, seasons, teams))
        figures = np.where(np.isnan(figures).any(axis=1, keepdims=True), 0, figures)
        self._note_split(step, teams, figures, True)

        def by_later_steps(seasons: Ints, level: Ints) -> Ints:
            starts_again = self.table.restart and level.shape[1] < teams.shape[1]
            return self._by_steps(seasons, level, None if starts_again else rest)

        return sort_by_figures(
            seasons, teams, figures, by_later_steps, 1 if self._is_one_at_a_time else None
        )

    def _steps(self, level_teams: int) -> list[str]:
        listed = self.table.steps(level_teams, self.is_across_groups)
        went_on = [] if self.tally.field.went_on is None else [WENT_ON]
        stored = list(takewhile(lambda step: step not in UNSTORED, listed))
        return [NAMED, *stored, NAMED, *went_on, [*listed, LOT][len(stored)]]

    def _note_split(self, step: str, teams: Ints, figures: Floats, is_tiebreak: bool) -> None:
        if self.splits is not None:
            rows = zip(teams.tolist(), figures.round(9).tolist(), strict=True)
            self.splits += [
                Split(step, dict(zip(members, values, strict=True)), is_tiebreak)
                for members, values in rows
                if min(values) < max(values)
            ]


def sort_by_figures(
    seasons: Ints, teams: Ints, figures: Floats, then: Sort, depth: int | None = None
) -> Ints:
    """Returns each row in order of its figures, highest first.

    `then` gets the runs that are level, size by size.
    """
    figures, width = figures.round(9), teams.shape[1]
    if width > 1 and (figures == figures[:, :1]).all():
        return then(seasons, teams.copy())
    order = np.arange(len(teams))[:, None], np.argsort(-figures, axis=1, kind="stable")
    teams, figures = teams[order], figures[order]
    is_start = np.ones(teams.size + 1, bool)
    is_start[:-1].reshape(teams.shape)[:, 1:] = figures[:, 1:] != figures[:, :-1]
    edges = is_start.nonzero()[0]
    starts, sizes = edges[:-1], edges[1:] - edges[:-1]
    is_open = (sizes > 1) & (starts % width < (depth or width))
    starts, sizes = starts[is_open], sizes[is_open]
    for size in np.bincount(sizes).nonzero()[0]:
        rows, first = np.divmod(starts[sizes == size], width)
        run = rows[:, None], first[:, None] + np.arange(size)
        teams[run] = then(seasons[rows], teams[run])
    return teams
