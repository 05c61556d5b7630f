"""How the numbered matches of a draw lead to one another."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from rams_core.competition.rounds import is_for_a_place, matchups_to_go
from rams_core.competition.sides import Outcomes, Side


@dataclass(eq=False)
class Step:
    """A match of a draw, whose sides may name the winners and losers of others."""

    round: str | None
    sides: list[Side]
    numbers: list[str]  # of its rows. Later matches name it by the first

    @property
    def number(self) -> str:
        return self.numbers[0]

    def fed_by(self, is_winner: bool | None = None) -> list[str]:
        """Returns the numbers of the matches whose winners, losers, or either may be in it."""
        fed = (side for side in self.sides if isinstance(side, Outcomes))
        return [n for side in fed if is_winner in (None, side.is_winner) for n in side.numbers]


AnyStep = TypeVar("AnyStep", bound=Step)


class Paths(Generic[AnyStep]):
    """Each step comes after those that it names. All that is found goes by a step's number."""

    def __init__(self, steps: Sequence[AnyStep]) -> None:
        self.depth: dict[str, int] = {}
        self.beaten = set[str]()  # those that only teams which have lost can be in
        for step in steps:
            self.depth[step.number] = 1 + max((self.depth[n] for n in step.fed_by()), default=0)
            is_fed = step.fed_by() and all(isinstance(s, Outcomes) for s in step.sides if s)
            if is_fed and self.beaten.issuperset(step.fed_by(True)):
                self.beaten.add(step.number)

        leads_to = {feeder: step.number for step in steps for feeder in step.fed_by(True)}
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
        for step in reversed(steps):
            if leads_to.get(step.number) in self.to_go:
                self.to_go[step.number] = self.to_go[leads_to[step.number]] + 1
