"""A season as it stands, in numbered teams and arrays: what the proof and the odds both read."""

from functools import cached_property

import numpy as np

from rams_core.competition.format import Format, Place
from rams_core.competition.knockout.position import KnockoutPosition
from rams_core.competition.knockout.series import Luck
from rams_core.competition.odds.outcomes import MOST_PLACES, PLACE, SEED, outcomes_of
from rams_core.competition.playoffs import SeasonPlayoffs
from rams_core.competition.selection.resumes import Schedules
from rams_core.competition.table.arrays import games_as_arrays
from rams_core.competition.table.places import Places, places_of
from rams_core.competition.table.sorting import EVERY_PLACE, Depth
from rams_core.competition.table.tally import Array, Field, Games, Tally
from rams_core.competition.table.unplayed import with_unplayed


class Position:
    def __init__(self, season: SeasonPlayoffs, is_first_champion: bool) -> None:
        teams, setup, today = season.teams, season.setup, season.places.tally
        self.ids: list[str] = teams["team_id"].tolist()
        self.rules = setup.rules
        self.selection = season.selection
        self.field = with_unplayed(today.field, season.games, teams, setup, None)  # with every bye
        self.tally = Tally(self.field, today.games, today.table)  # of the results
        self.schedules = Schedules(self.field, setup)  # for the ratings that stand in for a ranking

        self.owed, self.is_playing = season.owed, season.is_playing.to_numpy()
        self.fixtures = games_as_arrays(self.owed.fixtures, teams, None)
        # Where a split is to come, all that could follow. Only those within a section are played.
        self.section_fixtures = (
            games_as_arrays(season.section_fixtures, teams, None) if season.is_to_split else None
        )

        # Playoffs that cannot be played out are left out.
        bracket = None if setup.is_draw_partial else season.bracket()
        self.format = (
            season.format if bracket else Format(season.format.split, season.format.has_conferences)
        )
        names = dict(zip(self.ids, teams["team"], strict=True))
        self.playoffs = (
            KnockoutPosition(
                bracket.knockout, season.known_pairings, names, season.withdrawn.intersection(names)
            )
            if bracket
            else None
        )
        # Whether a real matchup is not the one that the seeds give.
        self.is_overruled = bool(bracket and bracket.overruled)
        official = season.official_seeds
        self.official_seeds = (
            np.array([official.seeds.get(team, 0) for team in self.ids]) if official else None
        )
        # The way to finish that gives a team its place in the playoffs.
        self.entry_way = SEED if self.format.seeding else PLACE
        self.outcomes = outcomes_of(
            self.field,
            self.rules,
            self.format,
            bracket.knockout if bracket else None,
            is_first_champion,
        )

    def places_after(self, field: Field, games: Games) -> Places:
        """Returns the places that the games give, in each of their seasons.

        In a very long table, most ties are at places that no outcome reads, and are left.
        """
        return places_of(field, games, self.rules.table, self.format.seeding, False, self._depth)

    def fill_field(
        self, places: Places, games: Games | None = None, luck: Luck | None = None
    ) -> list[Array]:
        """Gives `places` any champions and chosen seeds. Returns what `Selection.fill` does."""
        leads = self.selection.fill(places, games, luck) if self.selection else []
        if self.official_seeds is not None:
            places.seed[:] = self.official_seeds
        return leads

    @property
    def reads_ranks(self) -> bool:
        """Returns whether the tables or seeds read a ranking.

        A field that is chosen works out its own.
        """
        unseeded = self.rules.model_copy(update={"playoffs": None})
        return bool((unseeded if self.rules.selecting else self.rules).ranks)

    @cached_property
    def _depth(self) -> Depth:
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
