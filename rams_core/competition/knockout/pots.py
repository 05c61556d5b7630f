"""Filling the sides that a draw leaves open, in many seasons at once."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
import scipy  # which loads its optimisers on first use
from numpy.random import Generator

from rams_core.competition.format import Entrant, Knockout, Place, Pot
from rams_core.competition.knockout.candidates import Takings
from rams_core.competition.table.places import Places
from rams_core.competition.table.sorting import Sorter
from rams_core.competition.table.tally import Array
from rams_core.schedule import Ints

WAYS_TO_FILL = 8  # that are tried, for each set of groups that the best teams may come from


def teams_at_places(
    knockout: Knockout, ranks: Array, number: Mapping[str, int]
) -> dict[Entrant, Ints]:
    """Returns the team of each place, per season. The lower of two `ranks` is the better."""
    pools = [np.array([number[team] for team in pool.teams]) for pool in knockout.pools]
    ordered = [teams[ranks[:, teams].argsort(axis=1)] for teams in pools]
    places = (entrant for entrant in knockout.entrants if isinstance(entrant, Place))
    return {place: ordered[place.pool][:, place.rank - 1].copy() for place in places}


def best_of_pot(pot: Pot, teams: Ints, places: Places) -> Ints:
    """Returns, per season, the columns of `teams` that get a slot, in their own order."""
    seasons, slots = np.arange(len(teams)), len(pot.slots)
    if not pot.leaves_some_out:
        return np.tile(np.arange(slots), (len(teams), 1))
    best = Sorter(places.tally, places.table, True).by_table(seasons, teams)[:, :slots]
    return np.sort((teams[:, None, :] == best[:, :, None]).argmax(axis=2), axis=1)


def in_slots(pot: Pot, chosen: Ints, rng: Generator) -> Ints:
    """Returns, per season, the `chosen` entrants in the order of the slots that they get."""
    if not pot.fillings and all(len(open_to) == len(pot.entrants) for open_to in pot.slots):
        return rng.permuted(chosen, axis=1)
    sets, which = np.unique(chosen, axis=0, return_inverse=True)
    ways = np.array(
        [
            [pot.fillings[entrants]] * WAYS_TO_FILL
            if entrants in pot.fillings
            else _fillings(tuple(pot.slots), entrants)
            for entrants in map(tuple, sets.tolist())
        ]
    )
    return np.asarray(ways[which, rng.integers(WAYS_TO_FILL, size=len(chosen))])


def takings_of(knockout: Knockout, final: Places, ids: Sequence[str]) -> dict[int, Takings]:
    """Returns whom the pots of places take. `final` has the finished tables, under some lots."""
    return {
        at: _takings(pot, knockout, final, ids)
        for at, pot in enumerate(knockout.pots)
        if pot.leaves_some_out and all(isinstance(entrant, Place) for entrant in pot.entrants)
    }


def _takings(pot: Pot, knockout: Knockout, final: Places, ids: Sequence[str]) -> Takings:
    team_at = teams_at_places(knockout, final.group_rank, {team: n for n, team in enumerate(ids)})
    teams = np.column_stack([team_at[entrant] for entrant in pot.entrants])
    slots, taken = [set[str]() for _ in pot.slots], list[set[str]]()
    for season, chosen in zip(teams, best_of_pot(pot, teams, final).tolist(), strict=True):
        taken.append({ids[team] for team in season[chosen]})
        filling = pot.fillings.get(tuple(chosen))
        for slot, may_get_it in enumerate(slots):
            may_get_it |= {ids[season[filling[slot]]]} if filling else taken[-1]
    return Takings(slots, set.intersection(*taken))


@lru_cache(4096)
def _fillings(slots: tuple[tuple[int, ...], ...], chosen: tuple[int, ...]) -> Ints:
    """Returns some ways to give each slot one of the `chosen` entrants that it is open to."""
    is_closed, size = ~np.array([np.isin(chosen, open_to) for open_to in slots]), len(chosen)
    costs = np.random.default_rng(chosen).random((WAYS_TO_FILL, size, size)) + size * is_closed
    return np.array(chosen)[[scipy.optimize.linear_sum_assignment(cost)[1] for cost in costs]]
