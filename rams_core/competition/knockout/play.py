"""Playing out a knockout in many seasons at once, from wherever the real one has got to."""

from collections.abc import Collection

import numpy as np

from rams_core.competition.format import Drawn, Entrant, Loser, Matchup, Round, Winner
from rams_core.competition.knockout.pairing import site_of
from rams_core.competition.knockout.position import KnockoutPosition
from rams_core.competition.knockout.pots import best_of_pot, in_slots, teams_at_places
from rams_core.competition.knockout.series import CLEAR_LEAD, Luck, Played, Site, play_matchup
from rams_core.competition.sides import Named
from rams_core.competition.table.places import Places
from rams_core.competition.table.tally import Array
from rams_core.schedule import Ints

MOST_REDRAWS = 2000  # after which a draw is taken to be impossible, and stands as it is


class PlayedOut:
    """`ranks` order each pool's teams per season, with the lowest first, and are their seeds.

    A knockout that is already decided needs no `luck`.
    """

    def __init__(
        self, position: KnockoutPosition, places: Places, ranks: Array, luck: Luck | None
    ) -> None:
        self._position, self._places, self._luck = position, places, luck
        self._seasons, self._seeds = np.arange(len(ranks)), ranks.copy()
        knockout, number = position.knockout, position.number
        # The entrants that have yet to play, or that go no further, with their team per season.
        self._open = teams_at_places(knockout, ranks, number)
        named = (entrant for entrant in knockout.entrants if isinstance(entrant, Named))
        self._open |= {team: np.full(len(ranks), number[team.name]) for team in named}
        self.achieved = np.zeros((position.marks, *ranks.shape), bool)  # per mark, season and team
        self.played: dict[int, Played] = {}  # the matchups that were open

        for level in knockout.rounds:
            self._draw(level)
            for side, team in position.real_sides(level.matchups):
                self._put(side, number[team])
            for at in level.matchups:
                self._settle(at)
        for entrant, marks in knockout.end_marks.items():
            self._mark(self._open[entrant], marks)

    @property
    def next_leads(self) -> Array:
        """Returns, per known matchup and season, a clear lead for the winner of its next game."""
        leads = np.zeros((len(self._position.known), len(self._seasons)), np.float32)
        for row, pairing in zip(leads, self._position.known, strict=True):
            if pairing.at in self.played:
                first, second = map(self._position.number.get, pairing.known_teams)
                played = self.played[pairing.at]
                is_it = (played.first == first) & (played.second == second)
                row[:] = np.where(played.lead > 0, CLEAR_LEAD, -CLEAR_LEAD) * is_it
        return leads

    def _mark(self, teams: Ints, marks: Collection[int]) -> None:
        for mark in marks:
            self.achieved[mark, self._seasons, teams] = True

    def _put(self, entrant: Entrant, team: int) -> None:
        """Does in each season what `Candidates.put` does in them all."""
        displaced, seasons, achieved = self._open.pop(entrant), self._seasons, self.achieved
        is_out = displaced != team
        for key, teams in self._open.items() if is_out.any() else ():
            if key in self._position.knockout.entrants:
                is_out &= teams != team
            np.copyto(teams, displaced, where=teams == team)
        if is_out.any():
            is_lacking = achieved[::-1, :, team].cumsum(axis=0)[::-1] == 0
            taken_over = achieved[:, seasons, displaced] & is_lacking & is_out
            achieved[:, seasons, displaced] &= ~taken_over
            achieved[:, :, team] |= taken_over
        self._open[entrant] = np.full(len(seasons), team)

    def _settle(self, at: int) -> None:
        position = self._position
        matchup, so_far = position.knockout.matchups[at], position.pairings.get(at)
        first, second = map(self._open.pop, matchup.sides)
        self._mark(np.array([first, second]), position.knockout.marks_of(at))
        if so_far and so_far.winner:
            is_won = first == position.number[so_far.winner]
        else:
            assert self._luck
            known = [position.number[team] for team in so_far.known_teams] if so_far else []
            host = self._host(matchup, first, second)
            played = play_matchup(self._luck, matchup, first, second, host, so_far, known)
            is_won = played.is_won
            if gone := [position.number[team] for team in position.withdrawn]:
                is_won = (is_won | np.isin(second, gone)) & ~np.isin(first, gone)
            self.played[at] = played._replace(is_won=is_won)
        self._open[Winner(at)] = np.where(is_won, first, second)
        self._open[Loser(at)] = np.where(is_won, second, first)
        if matchup.winner_seed:
            self._seeds[self._seasons, self._open[Winner(at)]] = matchup.winner_seed

    def _host(self, matchup: Matchup, first: Ints, second: Ints) -> Site:
        by, tally, number = matchup.hosting.by, self._places.tally, self._position.number
        if by == "first_side":
            return 1
        if by == "name":
            hosts = [number[team] for team in matchup.hosting.teams if team in number]
            return 1 * np.isin(first, hosts) - np.isin(second, hosts) if hosts else 0
        record = tally.table_points if tally.points else tally.percentage
        claims = self._seeds if by == "seed" else -record
        return site_of(matchup, claims[self._seasons, first], claims[self._seasons, second])

    def _draw(self, level: Round) -> None:
        """Fills a round's pots. A lot is drawn again in the seasons where it breaks a rule."""
        knockout, seasons = self._position.knockout, self._seasons
        rng, by_lot = self._luck.rng if self._luck else np.random.default_rng(0), {}
        for at in level.pots:
            pot = knockout.pots[at]
            teams = np.column_stack([self._open.pop(entrant) for entrant in pot.entrants])
            if pot.is_by_seed:
                columns = self._seeds[seasons[:, None], teams].argsort(axis=1)
            else:
                columns = best_of_pot(pot, teams, self._places)
            slots = np.take_along_axis(teams, columns, axis=1)
            self._open |= {Drawn(at, slot): drawn for slot, drawn in enumerate(slots.T)}
            if not pot.is_by_seed:
                by_lot[at] = teams, columns, slots
        kinds = {"group": self._places.tally.field.group, "country": self._position.countries}
        matchups = (knockout.matchups[at] for at in level.matchups)
        apart = [(kinds[kind], *matchup.sides) for matchup in matchups for kind in matchup.apart]
        for _ in range(MOST_REDRAWS if by_lot else 0):
            for at, (teams, chosen, slots) in by_lot.items():
                columns = in_slots(knockout.pots[at], chosen[seasons], rng)
                slots[seasons] = teams[seasons[:, None], columns]
            clashes = [
                kind[self._open[first][seasons]] == kind[self._open[second][seasons]]
                for kind, first, second in apart
            ]
            if not np.any(clashes):
                return
            seasons = seasons[np.any(clashes, axis=0)]
