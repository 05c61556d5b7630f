"""A season as it stands, in numbered teams and arrays: what the proof and the odds both read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rams_core.competition.format import Format, Place
from rams_core.competition.knockout.position import KnockoutPosition
from rams_core.competition.knockout.series import Luck
from rams_core.competition.odds.outcomes import MOST_PLACES, PLACE, SEED, Outcome, outcomes_of
from rams_core.competition.rules import Rules
from rams_core.competition.selection.choosing import Selection
from rams_core.competition.selection.resumes import Schedules
from rams_core.competition.table.places import Places
from rams_core.competition.table.sorting import EVERY_PLACE, Depth
from rams_core.competition.table.tally import Array, Field, Games, Tally
from rams_core.schedule import Bools, Ints


@dataclass(frozen=True, eq=False)
class Position:
    tally: Tally  # of the results, and of every bye
    fixtures: Games
    # Where a split is to come, all that could follow. Only those within a section are played.
    section_fixtures: Games | None
    rules: Rules
    format: Format  # with no playoffs, where those cannot be played out
    ids: Sequence[str]
    unlisted: Ints  # per team, games that it is still to be given
    is_unsure: Bools  # per team, whether the length of its season is only inferred
    is_playing: Bools  # per team, whether it is owed a game of the table
    playoffs: KnockoutPosition | None
    is_overruled: bool  # a real matchup is not the one that the seeds give
    is_first_champion: bool  # where one table has no playoffs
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
    def field(self) -> Field:
        return self.tally.field

    @property
    def entry_way(self) -> int:
        """Returns the way to finish that gives a team its place in the playoffs."""
        return SEED if self.format.seeding else PLACE

    @cached_property
    def outcomes(self) -> list[Outcome]:
        knockout = self.playoffs.knockout if self.playoffs else None
        return outcomes_of(self.field, self.rules, self.format, knockout, self.is_first_champion)

    @cached_property
    def depth(self) -> Depth:
        """Returns the places that outcomes, seeds and draws read. A very long table has others."""
        table, seeding = self.rules.table, self.format.seeding
        reads_groups = "group_order" in (*table.steps(2, True), *table.steps(3, True))
        seeds_any_place = seeding and seeding.group_places and seeding.group_seeds != "first"
        if self.selection or self.section_fixtures or reads_groups or seeds_any_place:
            return EVERY_PLACE
        entrants = self.playoffs.knockout.entrants if self.playoffs else []
        drawn = [entrant.rank for entrant in entrants if isinstance(entrant, Place)]
        zones = table.every_zone
        top = max(MOST_PLACES, sum(zones.top.values()), seeding.places if seeding else 0, *drawn)
        return Depth(top, sum(zones.bottom.values()))

    @property
    def reads_ranks(self) -> bool:
        """Returns whether the tables or seeds read a ranking.

        A field that is chosen works out its own.
        """
        unseeded = self.rules.model_copy(update={"playoffs": None})
        return bool((unseeded if self.rules.selecting else self.rules).ranks)
