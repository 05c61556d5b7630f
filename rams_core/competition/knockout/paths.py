"""How the numbered matches of a draw lead to one another."""

from collections.abc import Sequence
from typing import NamedTuple

from rams_core.competition.rounds import is_for_a_place, matchups_to_go
from rams_core.competition.sides import Outcomes, Side


class Step(NamedTuple):
    number: str
    round: str | None
    sides: Sequence[Side]


class Paths:
    """Each step comes after those that it names. All that is found goes by a step's number."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self.depth: dict[str, int] = {}
        self.beaten = set[str]()  # those that only teams which have lost can be in
        leads_to: dict[str, str] = {}
        for number, _, sides in steps:
            fed = [side for side in sides if isinstance(side, Outcomes)]
            earlier = (self.depth[feeder] for side in fed for feeder in side.numbers)
            self.depth[number] = 1 + max(earlier, default=0)
            leads_to |= {
                feeder: number for side in fed if side.is_winner for feeder in side.numbers
            }
            if fed and all(self._has_lost(side) for side in sides if side):
                self.beaten.add(number)

        # Those whose winners go no further, less any that is only for a place.
        self.last = [
            step
            for step in steps
            if step.number not in leads_to
            if step.number not in self.beaten and not is_for_a_place(step.round)
        ]
        named = [step for step in self.last if matchups_to_go(step.round) == 1]
        self.finals = [step.number for step in named or self.last]
        # The matches to win for a title, this one included. One that leads to none is absent.
        self.to_go = dict.fromkeys(self.finals, 1)
        for number, *_ in reversed(steps):
            if leads_to.get(number) in self.to_go:
                self.to_go[number] = self.to_go[leads_to[number]] + 1

    def _has_lost(self, side: Side) -> bool:
        if not isinstance(side, Outcomes):
            return False
        return not side.is_winner or self.beaten.issuperset(side.numbers)
