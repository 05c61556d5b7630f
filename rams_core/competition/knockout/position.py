"""A knockout from wherever the real one has got to: what the proof and the odds both read."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rams_core.competition.format import FIRST_ROUND, Entrant, Knockout
from rams_core.competition.knockout.candidates import Candidates, Takings
from rams_core.competition.knockout.pairing import Pairing
from rams_core.names import COUNTRY
from rams_core.schedule import Bools, Ints


@dataclass(frozen=True, eq=False)
class KnockoutPosition:
    knockout: Knockout
    known: Sequence[Pairing]  # the matchups whose two teams are known
    names: Mapping[str, str]  # of all the season's teams by id, in the order that arrays have
    withdrawn: Collection[str] = ()  # who lose any matchup that is still to come

    @cached_property
    def number(self) -> dict[str, int]:
        return {team: at for at, team in enumerate(self.names)}

    @cached_property
    def pairings(self) -> dict[int | None, Pairing]:
        return {pairing.at: pairing for pairing in self.known}

    @cached_property
    def countries(self) -> Ints:
        """Returns a number per team, which those of one country share."""
        said = [m[1] if (m := re.search(COUNTRY, name)) else name for name in self.names.values()]
        return np.unique(said, return_inverse=True)[1]

    @property
    def marks(self) -> int:
        return FIRST_ROUND + len(self.knockout.round_marks)

    def real_sides(self, matchups: Sequence[int]) -> Iterator[tuple[Entrant, str]]:
        """Yields each side of the matchups that has a real team, with that team."""
        for at in matchups:
            if (pairing := self.pairings.get(at)) and pairing.is_real:
                yield from zip(self.knockout.matchups[at].sides, pairing.known_teams, strict=True)

    def proved(self, ranks: Sequence[range], takings: Mapping[int, Takings]) -> tuple[Bools, Bools]:
        """Returns, per mark and team, whether it may still achieve that, and whether it must.

        `ranks` are those that each team may still have in its pool.
        """
        knockout, number = self.knockout, self.number
        may, must = np.zeros((2, self.marks, len(number)), bool)
        candidates = Candidates(
            knockout, dict(zip(number, ranks, strict=True)), takings, self.withdrawn, {}
        )

        def allow(entrant: Entrant, marks: Collection[int]) -> None:
            may[np.ix_(list(marks), [number[team] for team in candidates.of(entrant)])] = True

        for matchups in candidates.rounds():
            for side, team in self.real_sides(matchups):
                candidates.put(side, team)
            for at in matchups:
                for side in knockout.matchups[at].sides:
                    allow(side, knockout.marks_of(at))
                candidates.settle(at, self.pairings[at].winner if at in self.pairings else None)
        for entrant, marks in knockout.end_marks.items():
            allow(entrant, marks)
        for team, marks in candidates.sure_marks().items():
            must[list(marks), number[team]] = True
        return may, must & may
