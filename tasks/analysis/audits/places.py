"""How many teams a season's format gives each outcome to, and which outcomes it takes first."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from rams_core.competition.format import Drawn, Entrant, Knockout, Loser, Marks, Place, Winner
from rams_core.competition.odds.outcomes import CONFERENCE, MARKS, PLACE, SEED, Outcome
from rams_core.competition.season import SeasonState


def room_in(outcome: Outcome, state: SeasonState) -> tuple[int, int]:
    """Returns its fewest and most places, which differ only where one team could fill two."""
    position, field = state.position, state.position.field
    knockout = position.playoffs.knockout if position.playoffs else Knockout([])
    if outcome.finish >= MARKS:
        return _room_with(outcome.finish - MARKS, knockout)
    if outcome.finish == CONFERENCE:
        titles = len(position.selection.titles.knockout.champions) if position.selection else 0
        return titles, titles
    finishes, is_in = state.places.seed[0], field.is_listed
    if outcome.finish == PLACE:
        finishes = pd.Series(is_in).groupby(field.group).cumsum().to_numpy()
        if position.rules.conferences and field.has_race is not None:
            is_in = is_in & field.has_race
    assert outcome.finish in (PLACE, SEED)
    places = int((is_in & (outcome.first <= finishes) & (finishes <= outcome.last)).sum())
    if not outcome.is_prize:
        return places, places
    ranks = [entrant.rank for entrant in knockout.entrants if isinstance(entrant, Place)]
    with_winners = places + len(knockout.champions)
    is_below = min(ranks, default=0) > np.max(outcome.last)
    return with_winners if is_below else places, with_winners


def marks_before(mark: int, knockout: Knockout) -> Marks:
    """Returns the marks that a team cannot have this one without."""
    held = [
        marks | (knockout.marks_of(at) if (at := _last_matchup(entrant)) is not None else Marks())
        for entrants, _, marks in _ways_to(mark, knockout)
        for entrant in entrants
    ]
    return Marks.intersection(*held) - {mark} if held else Marks()


def _room_with(mark: int, knockout: Knockout) -> tuple[int, int]:
    """Counts the sides that give a mark, less those whose team has it from an earlier matchup."""
    giving = {at for at in range(len(knockout.matchups)) if mark in knockout.marks_of(at)}
    after: set[int | None] = set(giving)  # the matchups whose teams may have it
    for at in (at for level in knockout.rounds for at in level.matchups):
        sides = knockout.matchups[at].sides
        if any(_last_matchup(e) in after for side in sides for e in knockout.entrants_of(side)):
            after.add(at)
    least = most = 0
    for entrants, slots, _ in _ways_to(mark, knockout):
        came_from = [*map(_last_matchup, entrants)]
        least += max(0, slots - sum(at in after for at in came_from))
        most += min(slots, sum(at not in giving for at in came_from))
    return least, most


def _ways_to(mark: int, knockout: Knockout) -> Iterator[tuple[Sequence[Entrant], int, Marks]]:
    """Yields the entrants that fill some sides with the mark, how many, and those sides' marks."""
    sides = [
        (side, knockout.marks_of(at))
        for at, matchup in enumerate(knockout.matchups)
        for side in matchup.sides
    ]
    slots = Counter(
        (Drawn(side.pot, 0) if isinstance(side, Drawn) else side, marks)
        for side, marks in (*sides, *knockout.end_marks.items())
        if mark in marks
    )
    for (side, marks), count in slots.items():
        yield knockout.entrants_of(side), count, marks


def _last_matchup(entrant: Entrant) -> int | None:
    return entrant.matchup if isinstance(entrant, Winner | Loser) else None
