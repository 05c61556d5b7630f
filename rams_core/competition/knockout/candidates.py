"""Which teams may be at each entrant of a knockout, as its matchups are settled round by round."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from math import inf
from typing import NamedTuple

from rams_core.competition.format import Drawn, Entrant, Knockout, Loser, Marks, Place, Winner
from rams_core.competition.sides import Named

# The teams that may be somewhere, each with the marks that it is sure to have if it is.
Holding = Mapping[str, Marks]


class Takings(NamedTuple):
    """What finished tables show of a pot that leaves some of its entrants out."""

    slots: Sequence[Collection[str]] = ()  # per slot, the teams that may get it
    sure: Collection[str] = ()  # of a slot


class Candidates:
    """`ranks` has every team, with the ranks that it may have in its pool."""

    def __init__(
        self,
        knockout: Knockout,
        ranks: Mapping[str, range],
        takings: Mapping[int, Takings],
        withdrawn: Collection[str],
        seeds: Mapping[str, int],
    ) -> None:
        self._knockout, self._takings, self.withdrawn = knockout, takings, withdrawn
        self.seeds = dict(seeds)  # that the teams play as
        named = {e: {e.name: Marks()} for e in knockout.entrants if isinstance(e, Named)}
        placed = {
            e: dict.fromkeys(
                (t for t in knockout.pools[e.pool].teams if e.rank in ranks[t]), Marks()
            )
            for e in knockout.entrants
            if isinstance(e, Place)
        }
        self.entrants = Counter(chain(*named.values(), *placed.values()))  # that each team may be
        may_be_out = {
            team: Marks()
            for team in ranks
            if self.entrants[team] < len(ranks[team]) and Named(team) not in named
        }
        # The entrants that have yet to play, or that go no further. None has those that are out.
        self._open: dict[Entrant | None, Holding] = dict(
            [*named.items(), *placed.items(), (None, may_be_out)]
        )

    def rounds(self) -> Iterator[list[int]]:
        """Yields the matchups of each round, all of which must then be settled."""
        for matchups, pots in self._knockout.rounds:
            for pot in pots:
                self._fill(pot)
            yield matchups

    def of(self, entrant: Entrant) -> Collection[str]:
        return self._open[entrant].keys()

    def only(self, entrant: Entrant) -> str | None:
        """Returns the team of an entrant that can be no other."""
        return min(self.of(entrant)) if len(self.of(entrant)) == 1 else None

    def put(self, entrant: Entrant, team: str) -> None:
        """Gives an entrant its real team. Any that it displaces goes where that would have been.

        If that is out of the knockout, the team also takes over the rounds that it would lack.
        """
        holding = self._open.pop(entrant)
        displaced = {other: marks for other, marks in holding.items() if other != team}
        ways_here = [{team: holding[team]}] if team in holding else []
        for key in self._open if displaced else [None]:
            if team not in (elsewhere := self._open[key]):
                continue
            last = inf if key in self._knockout.entrants else max(elsewhere[team], default=-1)
            kept = {t: Marks(m for m in marks if m <= last) for t, marks in displaced.items()}
            ways_here += [{team: elsewhere[team] | (displaced[t] - kept[t])} for t in displaced]
            rest = {other: marks for other, marks in elsewhere.items() if other != team}
            self._open[key] = _merged([rest, kept])
        self._open[entrant] = _merged(ways_here) or {team: Marks()}

    def settle(self, at: int, winner: str | None) -> None:
        """Plays a matchup. With no `winner`, either side may win it."""
        matchup, marks = self._knockout.matchups[at], self._knockout.marks_of(at)
        both = _merged(map(self._open.pop, matchup.sides))
        with_these = {earlier: earlier | marks for earlier in set(both.values())}
        teams = {team: with_these[earlier] for team, earlier in both.items()}
        winners = [winner] if winner else [team for team in teams if team not in self.withdrawn]
        self._open[Winner(at)] = {team: teams[team] for team in winners or teams}
        self._open[Loser(at)] = {
            team: achieved for team, achieved in teams.items() if team != winner
        }
        if winner and matchup.winner_seed:
            self.seeds[winner] = matchup.winner_seed

    def sure_marks(self) -> Holding:
        """Returns, once every round is settled, the marks that each team has wherever it ends."""
        holdings = self._open | {
            entrant: {team: marks | won for team, marks in self._open[entrant].items()}
            for entrant, won in self._knockout.end_marks.items()
        }
        only = (holdings[entrant] for entrant in self._knockout.champions if self.only(entrant))
        return {**_merged(holdings.values()), **_merged(only)}

    def _fill(self, at: int) -> None:
        pot, takings = self._knockout.pots[at], self._takings.get(at, Takings())
        holdings = [self._open.pop(entrant) for entrant in pot.entrants]
        if pot.is_by_seed:
            slots = self._by_seed(holdings)
        else:
            merged = {open_to: _merged(holdings[n] for n in open_to) for open_to in set(pot.slots)}
            slots = [merged[open_to] for open_to in pot.slots]
        for slot, teams in enumerate(takings.slots):
            slots[slot] = {t: marks for t, marks in slots[slot].items() if t in teams} or slots[
                slot
            ]
        self._open |= {Drawn(at, slot): holding for slot, holding in enumerate(slots)}
        if pot.leaves_some_out:
            left_out = {t: marks for t, marks in _merged(holdings).items() if t not in takings.sure}
            self._open[None] = _merged([self._open[None], left_out])

    def _by_seed(self, holdings: Sequence[Holding]) -> list[Holding]:
        """Returns them in order of seed. But for the top seed, none is placed until all can be."""

        def seed(holding: Holding) -> float:
            return self.seeds.get(min(holding), inf) if len(holding) == 1 else inf

        in_order = sorted(holdings, key=seed)
        if all(len(holding) == 1 for holding in holdings):
            return in_order
        known = 1 if seed(in_order[0]) == 1 else 0
        return [*in_order[:known], *[_merged(in_order[known:])] * (len(holdings) - known)]


def _merged(holdings: Iterable[Holding]) -> Holding:
    """Returns the teams of them all, each with the marks that it has in every one.

    Teams share their sets of marks where they can, since thousands may be at each entrant.
    """
    merged: dict[str, Marks] = {}
    for holding in holdings:
        for team, marks in holding.items():
            merged[team] = merged[team] & marks if merged.get(team, marks) != marks else marks
    return merged
