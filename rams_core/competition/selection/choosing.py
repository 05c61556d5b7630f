"""Who is chosen for the playoffs: today, and at the end of each simulated season."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from difflib import get_close_matches
from functools import cached_property

import numpy as np
import pandas as pd

from rams_core.competition.format import TITLE
from rams_core.competition.knockout.play import PlayedOut
from rams_core.competition.knockout.series import Luck
from rams_core.competition.odds.outcomes import NONE
from rams_core.competition.rules import COMMITTEE, Playoffs
from rams_core.competition.selection.field import Chosen, Claims, chosen_from
from rams_core.competition.selection.races import Race, conference_order, titles_of, units_of
from rams_core.competition.selection.resumes import Resumes, Schedules
from rams_core.competition.selection.stand_in import reordered_by_rank, stand_in, still_unseen
from rams_core.competition.setup import NoTableError, Setup
from rams_core.competition.table.membership import index_of
from rams_core.competition.table.places import Places
from rams_core.competition.table.tally import Array, Field, Games
from rams_core.names import some_of
from rams_core.notices import Notice
from rams_core.schedule import Bools, Floats, Ints

NO_FIELD = Playoffs(places=2)  # for a league with races alone: these choose nobody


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


class Selection:
    """The conferences' races and the field, with the tables as they stand in `places`.

    `played` has the results of the conferences' knockouts.
    """

    def __init__(
        self,
        teams: pd.DataFrame,
        setup: Setup,
        places: Places,
        races: Sequence[Race],
        played: Games,
        day: date | None,
        has_fixtures: bool,
    ) -> None:
        self._teams, self._places, self._played = teams, places, played
        self._setup, self._rules = setup, setup.rules.playoffs or NO_FIELD
        self._schedules = Schedules(places.tally.field, setup)
        self._finder = index_of(teams, setup)

        # The titles are what is left of the races' knockouts.
        self.races, self.titles = races, titles_of(races, self._finder.names)
        self._leaders = self._leaders_in(places)
        self.sure_champions = self._leaders[0] & self._are_in(r for r in races if r.is_decided)
        # Which teams are in their conference's knockout whatever their place.
        self.is_in_its_knockout = self._are_in(r for r in races if r.places == len(r.teams))
        # Whether all that the field is chosen on has been played.
        self.is_due = all(race.is_decided for race in races) and bool(
            not has_fixtures or (len(played.home) and setup.rules.conferences)
        )

        # The newest list of the poll that seeds the field. It may be dated up to three days ahead.
        polls = [
            poll
            for poll in setup.rules.polls.get(self._rules.by, ())
            if ((poll.date or date.min) - (day or date.max)).days <= 3
        ]
        self._polled = max(polls, key=lambda poll: poll.date or date.max).ranks if polls else {}
        is_told = setup.listed_field or (self._polled and self.is_due)
        # Whether others' minds are still to be made up.
        self.is_a_guess = not is_told and self._rules.by in (COMMITTEE, *setup.rules.polls)

    def fill(
        self, places: Places, games: Games | None = None, luck: Luck | None = None
    ) -> list[Array]:
        """Gives `places` their champions and seeds, after some seasons' `games` or else today's.

        Returns the home team's lead in each listed game of the conferences' knockouts.
        With no `luck`, the leaders are the champions.
        """
        titles = luck and PlayedOut(self.titles, places, conference_order(places), luck)
        places.is_champion = titles.achieved[TITLE] if titles else self._leaders_in(places)
        if listed := self._setup.listed_field:
            places.seed[:] = [listed.seeds.get(team, 0) for team in self._finder.names]
        elif self._rules.is_selected:
            merit = np.broadcast_to(self._merit_today, places.seed.shape)
            if games and not self.is_due:
                extras = list(titles.played.values()) if titles else []
                final = self._schedules.resumes(games.followed_by(self._played), extras)
                quick_today = self._merit(self._places, self.resumes, self._leaders)
                unseen = still_unseen(self._merit_today - quick_today, self.resumes, final)
                merit = self._merit(places, final, places.is_champion) + unseen
            if luck and self.is_a_guess:
                merit = merit + self._rules.committee.doubt * luck.rng.standard_normal(merit.shape)
            for chosen in self._chosen(merit, places.tally.field, places.is_champion):
                np.put_along_axis(places.seed, chosen.teams, chosen.seed, axis=1)
        return list(titles.next_leads) if titles else []

    def seeds_possible(self) -> tuple[Ints, Ints] | None:
        """Returns each team's best and worst seed, unless the tables alone bound those."""
        rules, ids = self._rules, self._teams["team_id"]
        if listed := self._setup.listed_field:
            told = ids.map(listed.seeds).mask(ids.isin(listed.guessed)).fillna(0).to_numpy(int)
            return np.where(told, told, 1 if listed.guessed else NONE), np.where(told, told, NONE)
        if not rules.is_selected or (self.is_due and not self.is_a_guess):
            return None
        has_a_place = self.sure_champions & (self._claims.is_assured | (rules.champions == "all"))
        return np.ones(len(ids), int), np.where(has_a_place, rules.places, NONE)

    def order_of_seeding(self) -> list[str]:
        """Returns the teams in the order in which they would be given the best seeds today."""
        teams, seeds, _ = (row[0] for row in self.bubbles[0])
        is_preferred = self._leaders[0, teams] & (self._rules.champion_seeds > 0)
        order = np.lexsort((np.where(seeds, seeds, NONE), ~is_preferred))
        return list(self._teams["team_id"].iloc[teams[order]])

    @property
    def bubbles(self) -> list[Chosen]:
        """Returns each pool's field and bubble, as they stand."""
        return self._chosen(self._merit_today, self._places.tally.field, self._leaders)

    @cached_property
    def resumes(self) -> Resumes:
        """Returns the teams' records and opponents, as they stand."""
        return self._schedules.resumes(self._places.tally.games.followed_by(self._played))

    @cached_property
    def is_major(self) -> Bools:
        return self._are_named(self._rules.committee.majors)

    @cached_property
    def notices(self) -> list[Notice]:
        by = self._rules.by
        if unknown := [name for name in self._polled if not self._finder.loosely(name)]:
            words = f"The poll names {some_of(unknown)}, which is no team of this season."
            near = get_close_matches(unknown[0], self._teams["team"].tolist(), n=1)
            words += f" Is {unknown[0]} {near[0]}?" if near else ""
            if self._polled[unknown[0]] <= self._rules.places:
                raise NoTableError(words)
            return [Notice(words, "unknown_team")]
        if by in self._setup.rules.polls and not self._polled:
            return [Notice(f"The poll {by} has no list yet, so a model stands in.", "doubt")]
        return []

    @cached_property
    def _merit_today(self) -> Floats:
        field = self._places.tally.field
        merit = self._merit(self._places, self.resumes, self._leaders)
        polled = {self._finder.loosely(name): place for name, place in self._polled.items()}
        poll = np.array(self._teams["team_id"].map(polled), float) if polled else None
        ranks = field.ranks.get(self._rules.by, poll)
        return merit if ranks is None else reordered_by_rank(merit[0], ranks, field.is_listed)[None]

    @cached_property
    def _claims(self) -> Claims:
        has_a_race = units_of(self._teams, self._setup.rules).notna().to_numpy()
        is_assured = self._are_named(self._rules.assured)
        return Claims(is_assured, has_a_race & ~is_assured, self._are_named(self._rules.protected))

    def _leaders_in(self, places: Places) -> Bools:
        """Returns, per season, which teams lead the conferences' races."""
        order, is_leader = conference_order(places), np.zeros(places.seed.shape, bool)
        for race in self.races:
            teams = np.array([self.titles.number[team] for team in race.teams])
            is_leader[np.arange(len(order)), teams[order[:, teams].argmin(axis=1)]] = True
        return is_leader

    def _are_in(self, races: Iterable[Race]) -> Bools:
        return self._teams["team_id"].isin([t for race in races for t in race.teams]).to_numpy()

    def _are_named(self, names: Sequence[str]) -> Bools:
        """Returns which teams are named, or are in a conference that is."""
        conferences = self._teams["conference"].astype(str).str.casefold()
        is_named = self._teams["team_id"].isin([*map(self._finder.exactly, names)])
        return np.asarray(is_named | conferences.isin([*map(str.casefold, names)]), bool)

    def _chosen(self, merit: Floats, field: Field, is_champion: Bools) -> list[Chosen]:
        return [
            chosen_from(pool, merit + 1e-9 * field.lot, is_champion, self._claims, self._rules)
            for pool in field.members(field.pool)
        ]

    def _merit(self, places: Places, resumes: Resumes, is_champion: Bools) -> Floats:
        by, model = self._rules.by, self._rules.committee
        if by == "table":
            return places.tally.table_points if places.tally.points else places.tally.percentage
        if by in places.tally.field.ranks:
            return stand_in(by, resumes)
        terms = terms_of(resumes, is_champion, self.is_major, model.bubble)
        return np.asarray(sum(weight * terms[name]() for name, weight in model.weights.items()))
