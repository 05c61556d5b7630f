"""Putting teams in order by a league's steps, in many seasons at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from sys import maxsize
from typing import NamedTuple

import numpy as np

from rams_core.competition.rules import Table
from rams_core.competition.table.steps import EVERY_STEP, LOT, NAMED, UNSTORED, WENT_ON
from rams_core.competition.table.tally import Array, Level, Tally
from rams_core.schedule import Bools, Floats, Ints

TITLE_GAME_PLACES = 2

# Given each set's season, and a row of teams for each set, it returns the rows in order.
Sort = Callable[[Ints, Ints], Ints]


class Split(NamedTuple):
    """What one step found of one set of teams."""

    step: str
    figures: dict[int, float]
    is_tiebreak: bool


class Depth(NamedTuple):
    """How many places are read at each end of an order. Ties between those are left as they are."""

    top: int = maxsize
    bottom: int = 0

    def reads(self, starts: Ints, sizes: Ints, width: int) -> Bools:
        """Returns which runs of an order of `width` teams have a place that is read."""
        return (starts < self.top) | (starts + sizes > width - self.bottom)


EVERY_PLACE, FIRST_PLACE = Depth(), Depth(1)


@dataclass
class Sorter:
    tally: Tally
    table: Table
    is_across_groups: bool
    splits: list[Split] | None = None  # kept, if a list is given
    depth: Depth = EVERY_PLACE

    def by_table(self, seasons: Ints, teams: Ints) -> Ints:
        leaders = TITLE_GAME_PLACES if self.table.uneven_games and teams.shape[1] > 2 else 0
        teams = teams.copy()
        for place in range(leaders):
            is_level = 1.0 * self._is_level_with_the_best(seasons, teams[:, place:])
            teams[:, place:] = sort_by_figures(
                seasons, teams[:, place:], is_level, self._by_steps, FIRST_PLACE
            )
        teams[:, leaders:] = self._by_leading_step(seasons, teams[:, leaders:])
        return teams

    def by_rank(self, rank: str, seasons: Ints, teams: Ints) -> Ints:
        figures = self._figures(rank, seasons, teams, is_tiebreak=False)
        then = partial(self._by_leading_step, is_tiebreak=True)
        return sort_by_figures(seasons, teams, figures, then, self.depth)

    def _is_level_with_the_best(self, seasons: Ints, teams: Ints) -> Bools:
        """Returns which teams have the best conference record, or the wins or the losses of such a
        team from another of the `uneven_games`."""
        level, tally = Level(self.tally, seasons, teams), self.tally
        record = level.per_team(tally.conference_record).round(9)
        is_best = record == record.max(axis=1, keepdims=True)
        counts = level.per_game(tally.is_in_conference)
        games = counts.sum(axis=2)
        is_whole = np.isin(games, self.table.uneven_games)
        same_wins, same_losses, same_games = (
            values[:, :, None] == values[:, None, :]  # per set, team and rival
            for values in (level.sum(tally.won, counts), level.sum(tally.lost, counts), games)
        )
        is_alike = (same_wins | same_losses) & ~same_games & (is_best & is_whole)[:, None]
        return np.asarray(is_best | (is_whole & is_alike.any(axis=2)))

    def _by_leading_step(self, seasons: Ints, teams: Ints, is_tiebreak: bool = False) -> Ints:
        figures = self._figures(self.table.leading_step, seasons, teams, is_tiebreak)
        return sort_by_figures(
            seasons, teams, figures, self._by_steps, self.depth, self._is_one_at_a_time
        )

    @property
    def _is_one_at_a_time(self) -> bool:
        rule = self.table.one_at_a_time
        return self.is_across_groups if rule == "across_groups" else rule

    def _by_steps(self, seasons: Ints, teams: Ints, steps: Sequence[str] = ()) -> Ints:
        """Returns level teams in order, or with just the best first if they go one at a time."""
        step, *rest = steps or self._steps(teams.shape[1])
        figures = self._figures(step, seasons, teams, is_tiebreak=True)

        def by_later_steps(seasons: Ints, level: Ints) -> Ints:
            if not rest:  # among thousands of teams, two may even draw the same lot
                return level
            starts_again = self.table.restart and level.shape[1] < teams.shape[1]
            return self._by_steps(seasons, level, () if starts_again else rest)

        depth = FIRST_PLACE if self._is_one_at_a_time else self.depth
        return sort_by_figures(seasons, teams, figures, by_later_steps, depth)

    def _steps(self, level_teams: int) -> list[str]:
        field, listed = self.tally.field, self.table.steps(level_teams, self.is_across_groups)
        named = [] if np.isnan(field.named_place).all() else [NAMED]
        went_on = [] if field.went_on is None else [WENT_ON]
        stored = list(takewhile(lambda step: step not in UNSTORED, listed))
        return [*named, *stored, *named, *went_on, [*listed, LOT][len(stored)]]

    def _figures(self, step: str, seasons: Ints, teams: Ints, is_tiebreak: bool) -> Floats:
        """Returns what a step finds, and keeps that of each set that it parts.

        A team with no record has 0 in the leading step. Any other must apply to the whole set.
        """
        figures = EVERY_STEP[step].figures(Level(self.tally, seasons, teams))
        axis = () if step == self.table.leading_step else 1
        figures = np.where(np.isnan(figures).any(axis=axis, keepdims=True), 0, figures)
        if self.splits is not None:
            rows = zip(teams.tolist(), figures.round(9).tolist(), strict=True)
            self.splits += [
                Split(step, dict(zip(members, values, strict=True)), is_tiebreak)
                for members, values in rows
                if min(values) < max(values)
            ]
        return figures


def sort_by_figures(
    seasons: Ints,
    teams: Ints,
    figures: Array,
    then: Sort,
    depth: Depth = EVERY_PLACE,
    is_one_at_a_time: bool = False,
) -> Ints:
    """Returns each row in order of its figures, highest first.

    `then` gets the runs that are level, size by size. If it places only their best teams, one at a
    time, what is left of each run joins those of the next size.
    """
    figures, width = figures.round(9), teams.shape[1]
    if width > 1 and not is_one_at_a_time and (figures == figures[:, :1]).all():
        return then(seasons, teams)
    order = np.arange(len(teams))[:, None], np.argsort(-figures, axis=1, kind="stable")
    teams, figures = teams[order], figures[order]
    is_start = np.ones(teams.size + 1, bool)
    is_start[:-1].reshape(teams.shape)[:, 1:] = figures[:, 1:] != figures[:, :-1]
    edges = is_start.nonzero()[0]
    is_level = np.diff(edges) > 1
    (rows, starts), sizes = np.divmod(edges[:-1][is_level], width), np.diff(edges)[is_level]
    while (is_open := depth.reads(starts, sizes, width) & (sizes > 1)).any():
        size = sizes[is_open].max()
        runs = np.flatnonzero(is_open & (sizes == size))
        cells = rows[runs, None], starts[runs, None] + np.arange(size)
        teams[cells] = then(seasons[rows[runs]], teams[cells])
        placed = 1 if is_one_at_a_time else size
        starts[runs] += placed
        sizes[runs] -= placed
    return teams
