"""Who would go through from a cup's groups, as the tables stand."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from rams_core.competition.format import Place
from rams_core.competition.knockout.pots import teams_at_places
from rams_core.competition.season import SeasonState
from rams_core.competition.table.sorting import Sorter


class BestOf(NamedTuple):
    """The teams in one place of several groups, of which only some go through."""

    place: int
    team_ids: Sequence[str]  # the best first
    slots: int


class Qualifying(NamedTuple):
    through: Collection[str] = ()  # by their place in their own table
    best_of: Sequence[BestOf] = ()


def qualifying_of(state: SeasonState) -> Qualifying:
    """Returns nobody for playoffs that go by seeds, which a table shows already."""
    if state.format.seeding or not (bracket := state.bracket()):
        return Qualifying()
    ids, places = state.teams["team_id"].tolist(), state.places
    number = {team: at for at, team in enumerate(ids)}
    team_at = teams_at_places(bracket.knockout, places.group_rank, number)
    best_of = []
    for pot in bracket.knockout.pots:
        if pot.leaves_some_out and isinstance(first := pot.entrants[0], Place):
            teams = np.column_stack([team_at.pop(entrant) for entrant in pot.entrants])
            (order,) = Sorter(places.tally, places.table, True).by_table(np.arange(1), teams)
            best_of.append(BestOf(first.rank, [ids[team] for team in order], len(pot.slots)))
    return Qualifying({ids[team] for (team,) in team_at.values()}, best_of)
