"""Who is chosen for the playoffs: today, and at the end of each simulated season."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches
from functools import cached_property

import numpy as np
import pandas as pd

from rams_core.competition.format import TITLE
from rams_core.competition.knockout.play import PlayedOut
from rams_core.competition.knockout.position import KnockoutPosition
from rams_core.competition.knockout.series import Luck, Played
from rams_core.competition.odds.outcomes import NONE
from rams_core.competition.rules import COMMITTEE, Playoffs
from rams_core.competition.selection.field import Chosen, Claims, chosen_from
from rams_core.competition.selection.races import Race, conference_order, titles_of, units_of
from rams_core.competition.selection.resumes import Resumes, Schedules
from rams_core.competition.selection.stand_in import reordered_by_rank, stand_in
from rams_core.competition.setup import NoTableError, Setup
from rams_core.competition.table.membership import index_of
from rams_core.competition.table.places import Places
from rams_core.competition.table.tally import Array, Field, Games
from rams_core.names import some_of
from rams_core.notices import Notice
from rams_core.schedule import Bools, Floats, Ints


def terms_of(
    resumes: Resumes, is_champion: Bools, is_major: Bools, bubble: int
) -> Mapping[str, Callable[[], Floats]]:
    """Returns how to work out each term that a committee may weigh, per season and team."""
    return {
        "strength": lambda: resumes.strength,
        "wins_above_bubble": lambda: resumes.wins_above(bubble),
        "good_wins": lambda: resumes.good_wins(bubble),
        "colley": lambda: resumes.colley,
        "losses": lambda: resumes.losses,
        "champion": lambda: 1.0 * is_champion,
        "major": lambda: 1.0 * is_major + 0 * is_champion,
    }


@dataclass(eq=False)
class Selection:
    teams: pd.DataFrame
    setup: Setup
    places: Places  # as the tables stand
    races: Sequence[Race]
    played: Games  # the results of the conferences' knockouts
    day: date | None
    has_fixtures: bool

    def fill(
        self, places: Places, games: Games | None = None, luck: Luck | None = None
    ) -> list[Array]:
        """Gives `places` their champions and seeds, after some seasons' `games` or else today's.

        Returns the home team's lead in each listed game of the conferences' knockouts.
        With no `luck`, the leaders are the champions.
        """
        extras, leads = list[Played](), list[Array]()
        if luck:
            titles = PlayedOut(self.titles, places, conference_order(places), luck)
            places.is_champion, leads = titles.achieved[TITLE], list(titles.next_leads)
            extras = list(titles.played.values())
        else:
            places.is_champion = self._leaders_in(places)
        if self._listed_seeds is not None:
            places.seed[:] = self._listed_seeds
        if self._listed_seeds is not None or not (rules := self.setup.rules.selecting):
            return leads
        merit = np.broadcast_to(self.merit_today, places.seed.shape)
        if games and not self.is_due:
            merit = self._merit_at_the_end(places, games, extras)
        if luck and self.is_a_guess:
            merit = merit + rules.committee.doubt * luck.rng.standard_normal(merit.shape)
        for chosen in self._chosen(merit, places.tally.field, places.is_champion):
            np.put_along_axis(places.seed, chosen.teams, chosen.seed, axis=1)
        return leads

    def seeds_possible(self) -> tuple[Ints, Ints] | None:
        """Returns each team's best and worst seed, unless the tables alone bound those."""
        rules, listed_field = self.setup.rules.selecting, self.setup.listed_field
        if listed_field and (seeds := self._listed_seeds) is not None:
            is_told = (seeds > 0) & ~self.teams["team_id"].isin(listed_field.guessed).to_numpy()
            best = np.where(is_told, seeds, 1 if listed_field.guessed else NONE)
            return best, np.where(is_told, seeds, NONE)
        if not rules or (self.is_due and not self.is_a_guess):
            return None
        has_a_place = self.sure_champions & (self.claims.is_assured | (rules.champions == "all"))
        return np.ones(len(self.teams), int), np.where(has_a_place, rules.places, NONE)

    def order_of_seeding(self) -> list[str]:
        """Returns the teams in the order in which they would be given the best seeds today."""
        teams, seeds, _ = (row[0] for row in self.bubbles[0])
        is_preferred = self._leaders[0, teams] & (self._rules.champion_seeds > 0)
        order = np.lexsort((np.where(seeds, seeds, NONE), ~is_preferred))
        return list(self.teams["team_id"].iloc[teams[order]])

    @cached_property
    def titles(self) -> KnockoutPosition:
        """Returns what is left of the conferences' knockouts."""
        return titles_of(self.races, dict(self.teams[["team_id", "team"]].to_numpy().tolist()))

    @property
    def is_in_its_knockout(self) -> Bools:
        """Returns which teams are in their conference's knockout whatever their place."""
        return self._are_in([race for race in self.races if race.places == len(race.teams)])

    @property
    def sure_champions(self) -> Bools:
        is_decided = self._are_in([race for race in self.races if race.is_decided])
        return np.asarray(is_decided & self._leaders[0])

    @property
    def is_due(self) -> bool:
        """Returns whether all that the field is chosen on has been played."""
        has_knockouts = len(self.played.home) and self.setup.rules.conferences
        return all(race.is_decided for race in self.races) and bool(
            has_knockouts or not self.has_fixtures
        )

    @property
    def is_a_guess(self) -> bool:
        """Returns whether others' minds are still to be made up."""
        is_told = self.setup.listed_field or (self._poll is not None and self.is_due)
        return not is_told and self._rules.by in (COMMITTEE, *self.setup.rules.polls)

    @property
    def bubbles(self) -> list[Chosen]:
        """Returns each pool's field and bubble, as they stand."""
        return self._chosen(self.merit_today, self.places.tally.field, self._leaders)

    @cached_property
    def resumes(self) -> Resumes:
        """Returns the teams' records and opponents, as they stand."""
        return self._schedules.resumes(self.places.tally.games.followed_by(self.played))

    @cached_property
    def merit_today(self) -> Floats:
        merit = self._merit(self.places, self.resumes, self._leaders)
        ranks = self.places.tally.field.ranks.get(self._rules.by, self._poll)
        return (
            merit
            if ranks is None
            else reordered_by_rank(merit[0], ranks, self.teams["is_listed"].to_numpy(bool))[None]
        )

    @cached_property
    def claims(self) -> Claims:
        units, rules = units_of(self.teams, self.setup.rules), self._rules
        is_assured = self._are_named(rules.assured)
        return Claims(
            is_assured, units.notna().to_numpy() & ~is_assured, self._are_named(rules.protected)
        )

    @cached_property
    def is_major(self) -> Bools:
        return self._are_named(self._rules.committee.majors)

    @cached_property
    def notices(self) -> list[Notice]:
        finder, by = index_of(self.teams, self.setup), self._rules.by
        if unknown := [name for name in self._polled if not finder.loosely(name)]:
            words = f"The poll names {some_of(unknown)}, which is no team of this season."
            near = get_close_matches(unknown[0], self.teams["team"].tolist(), n=1)
            words += f" Is {unknown[0]} {near[0]}?" if near else ""
            if self._polled[unknown[0]] <= self._rules.places:
                raise NoTableError(words)
            return [Notice(words, "unknown_team")]
        if by in self.setup.rules.polls and not self._polled:
            return [Notice(f"The poll {by} has no list yet, so a model stands in.", "doubt")]
        return []

    @property
    def _rules(self) -> Playoffs:
        assert self.setup.rules.playoffs
        return self.setup.rules.playoffs

    @cached_property
    def _leaders(self) -> Bools:
        return self._leaders_in(self.places)

    def _leaders_in(self, places: Places) -> Bools:
        """Returns, per season, which teams lead the conferences' races."""
        order, is_leader = conference_order(places), np.zeros(places.seed.shape, bool)
        for race in self.races:
            teams = np.array([self.titles.number[team] for team in race.teams])
            is_leader[np.arange(len(order)), teams[order[:, teams].argmin(axis=1)]] = True
        return is_leader

    def _are_in(self, races: Sequence[Race]) -> Bools:
        return (
            self.teams["team_id"].isin([team for race in races for team in race.teams]).to_numpy()
        )

    @cached_property
    def _listed_seeds(self) -> Ints | None:
        listed_field = self.setup.listed_field
        return (
            np.array([listed_field.seeds.get(team, 0) for team in self.teams["team_id"]])
            if listed_field
            else None
        )

    @cached_property
    def _polled(self) -> Mapping[str, float]:
        """Returns the newest list of the poll that seeds the field.

        One that is dated up to three days after this day counts too.
        """
        polls = self.setup.rules.polls.get(self._rules.by, ())
        known = [
            poll for poll in polls if ((poll.date or date.min) - (self.day or date.max)).days < 4
        ]
        return max(known, key=lambda poll: poll.date or date.max).ranks if known else {}

    @cached_property
    def _poll(self) -> Floats | None:
        finder = index_of(self.teams, self.setup)
        rank = {finder.loosely(name): place for name, place in self._polled.items()}
        return np.array(self.teams["team_id"].map(rank), float) if rank else None

    def _are_named(self, names: Sequence[str]) -> Bools:
        """Returns which teams are named, or are in a conference that is."""
        finder, folded = index_of(self.teams, self.setup), {name.casefold() for name in names}
        is_in = self.teams["conference"].astype(str).str.casefold().isin(folded)
        return np.asarray(is_in | self.teams["team_id"].isin([*map(finder.exactly, names)]), bool)

    def _chosen(self, merit: Floats, field: Field, is_champion: Bools) -> list[Chosen]:
        return [
            chosen_from(pool, merit + 1e-9 * field.lot, is_champion, self.claims, self._rules)
            for pool in field.members(field.pool)
        ]

    @cached_property
    def _schedules(self) -> Schedules:
        return Schedules(self.places.tally.field, self.setup)

    def _merit(self, places: Places, resumes: Resumes, is_champion: Bools) -> Floats:
        by, model = self._rules.by, self._rules.committee
        if by == "table":
            return places.tally.table_points if places.tally.points else places.tally.percentage
        if by in places.tally.field.ranks:
            return stand_in(by, resumes)
        terms = terms_of(resumes, is_champion, self.is_major, model.bubble)
        return np.asarray(sum(weight * terms[name]() for name, weight in model.weights.items()))

    def _merit_at_the_end(self, places: Places, games: Games, extras: Sequence[Played]) -> Floats:
        """Returns the merits at the season's end.

        What today's real order sees, and our quick one does not, fades as games are played.
        """
        assert places.is_champion is not None
        resumes = self._schedules.resumes(games.followed_by(self.played), extras)
        unseen = self.merit_today - self._merit(self.places, self.resumes, self._leaders)
        known = self.resumes.schedule.played / np.maximum(resumes.schedule.played, 1)
        return np.asarray(self._merit(places, resumes, places.is_champion) + known * unseen)
