"""A season as it stands, in numbered teams and arrays: what the proof and the odds both read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rams_core.competition.format import Format
from rams_core.competition.knockout.position import KnockoutPosition
from rams_core.competition.knockout.series import Luck
from rams_core.competition.odds.outcomes import PLACE, SEED, Outcome, outcomes_of
from rams_core.competition.rules import Rules
from rams_core.competition.selection.choosing import Selection
from rams_core.competition.selection.resumes import Schedules
from rams_core.competition.stage_rules import StageRule
from rams_core.competition.table.places import Places
from rams_core.competition.table.tally import Array, Field, Games, Marks, Tally
from rams_core.schedule import Bools, Ints, Schedule


class Fixtures(NamedTuple):
    home: Ints
    away: Ints
    marks: Marks


class BeforeSplit(NamedTuple):
    """A league whose sections are not yet known."""

    stage: StageRule
    fixtures: Fixtures  # all that could follow. Only those within a section are played


@dataclass(frozen=True, eq=False)
class Position:
    field: Field
    results: Games
    fixtures: Fixtures
    rules: Rules
    format: Format  # with no playoffs, where those cannot be played out
    ids: Sequence[str]
    unlisted: Ints  # per team, games that it is still to be given
    is_unsure: Bools  # per team, whether the length of its season is only inferred
    playoffs: KnockoutPosition | None
    is_overruled: bool  # a real matchup is not the one that the seeds give
    is_first_champion: bool  # where one table has no playoffs
    before_split: BeforeSplit | None
    selection: Selection | None
    schedules: Schedules  # for the ratings that stand in for a ranking
    official_seeds: Ints | None  # per team, or 0

    def fill_field(
        self, places: Places, games: Games | None = None, luck: Luck | None = None
    ) -> list[Array]:
        """Gives `places` any champions and chosen seeds. Returns what `Selection.fill` does."""
        leads = self.selection.fill(places, games, luck) if self.selection else []
        if self.official_seeds is not None:
            places.seed[:] = self.official_seeds
        return leads

    @property
    def entry_way(self) -> int:
        """Returns the way to finish that gives a team its place in the playoffs."""
        return SEED if self.format.seeding else PLACE

    @cached_property
    def outcomes(self) -> list[Outcome]:
        knockout = self.playoffs.knockout if self.playoffs else None
        return outcomes_of(self.field, self.rules, self.format, knockout, self.is_first_champion)

    @cached_property
    def tally(self) -> Tally:
        table = self.rules.table
        return Tally(self.field, self.results, table.points, ties_count=table.ties_count)

    @property
    def reads_ranks(self) -> bool:
        """Returns whether the tables or seeds read a ranking.

        A field that is chosen works out its own.
        """
        is_chosen = self.rules.playoffs and self.rules.playoffs.is_selected
        return bool(self.rules.model_copy(update={"playoffs": None} if is_chosen else {}).ranks)

    @cached_property
    def linked(self) -> Ints:
        """Returns, per team, a number that it shares with all that games link it to."""
        home = np.append(self.results.home, self.fixtures.home)
        away = np.append(self.results.away, self.fixtures.away)
        return Schedule(len(self.unlisted), home, away).component

    @cached_property
    def is_playing(self) -> Bools:
        """Returns, per team, whether it is owed a game of the table."""
        sides = np.append(self.fixtures.home, self.fixtures.away)
        return np.asarray(np.bincount(sides, minlength=len(self.unlisted)) + self.unlisted > 0)
