"""The knockout that rounds which are written out stand for, among one season's tables and teams."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from rams_core.competition.format import (
    Drawn,
    Entrant,
    Hosting,
    Knockout,
    Loser,
    Matchup,
    Place,
    Pool,
    Pot,
    Winner,
)
from rams_core.competition.knockout.paths import Paths, Step
from rams_core.competition.rules import ThirdPlaces
from rams_core.competition.setup import DrawError, Setup
from rams_core.competition.sides import ANY, Named, Outcomes, Places, Side
from rams_core.competition.stage_rules import SIDES_WORDS, StageRule, numbered_matches
from rams_core.names import some_of

MOST_NAMED = 3  # of the matches whose winners a side's label lists
NOBODY = None, ""  # the entrant and the label of a bye


def written_knockout(
    rounds: Sequence[StageRule],
    groups: Sequence[Pool],
    find: Callable[[str], str | None],
    setup: Setup,
) -> Knockout:
    """Returns the knockout, or raises `DrawError`. `find` gives the id of a team that is named."""
    matches = list(numbered_matches(rounds))
    paths = Paths([Step(rule.name, [*match.sides], [number]) for rule, number, match in matches])
    knockout, entrants = Knockout(groups), _Entrants(groups, find)
    for rule, number, match in matches:
        (first, first_label), (second, second_label) = sides = [*map(entrants.of, match.sides)]
        winner, loser = Outcomes((number,), True), Outcomes((number,), False)
        if not (first and second):  # a bye
            entrants.known |= {winner: sides[0] if first else sides[1], loser: NOBODY}
            continue
        to_go, best_of = paths.to_go.get(number, 0), match.games or rule.games
        usual = setup.sites.is_neutral or (to_go <= 1 and best_of == 1)
        is_neutral = next(said for said in (match.neutral, rule.neutral, usual) if said is not None)
        hosts = (
            setup.sites.hosts if match.hosts is None else [*filter(None, map(find, match.hosts))]
        )
        at = knockout.add(
            Matchup(
                rule.name,
                (first, second),
                paths.depth[number],
                to_go,
                Hosting("name", hosts) if is_neutral else Hosting("first_side"),
                best_of,
                rule.away_goals,
                apart=rule.apart,
                is_double=match.is_double,
                number=number,
                labels=(first_label, second_label),
            )
        )
        entrants.known |= {winner: (Winner(at), str(winner)), loser: (Loser(at), str(loser))}
    knockout.champions.extend(entrants.from_matches(paths.finals, is_winner=True))
    table = setup.rules.third_places
    knockout.pots.extend(
        pot._replace(fillings=dict(_fillings(pot, at, knockout, table))) if table else pot
        for at, pot in enumerate(entrants.pots())
    )
    if any(uses > 1 for uses in knockout.entrants.values()):
        raise DrawError("The draw has one team or place in two ties.")
    return knockout


def _fillings(
    pot: Pot, at: int, knockout: Knockout, table: ThirdPlaces
) -> Iterator[tuple[tuple[int, ...], list[int]]]:
    """Yields the rows of a published table of third places, if it is for this pot's sides."""
    pool = {label.upper(): n for n, group in enumerate(knockout.pools) for label in group.labels}
    opponent = {
        side: other
        for matchup in knockout.matchups
        for side, other in (matchup.sides, matchup.sides[::-1])
    }
    opponents = [opponent.get(Drawn(at, slot)) for slot in range(len(pot.slots))]
    winners: list[Entrant | None] = [Place(pool.get(letter, -1), 1) for letter in table.against]
    third = {entrant: n for n, entrant in enumerate(pot.entrants)}
    for row in table.rows if set(opponents) == set(winners) else ():
        thirds = [Place(pool.get(row[winners.index(winner)], -1), 3) for winner in opponents]
        if all(place in third for place in thirds):
            yield tuple(sorted(third[place] for place in thirds)), [third[p] for p in thirds]


class _Entrants:
    def __init__(self, groups: Sequence[Pool], find: Callable[[str], str | None]) -> None:
        self._groups, self._find = groups, find
        # The winner and the loser of each match so far.
        self.known: dict[Side, tuple[Entrant | None, str]] = {}
        self._slots = defaultdict[object, list[list[Entrant]]](list)  # by pot

    def from_matches(self, numbers: Sequence[str], is_winner: bool) -> list[Entrant]:
        """Returns the winners or the losers of some matches. A bye has no loser."""
        return [*filter(None, (self.known[Outcomes((n,), is_winner)][0] for n in numbers))]

    def of(self, side: Side) -> tuple[Entrant | None, str]:
        """Returns a side's entrant, which is None for a bye, and what to call it."""
        if side is None or side in self.known:
            return self.known.get(side, NOBODY)
        if isinstance(side, Outcomes):
            pot = frozenset(side.numbers), side.is_winner
            drawn = self._drawn(pot, self.from_matches(side.numbers, side.is_winner))
            return drawn, str(side) if side.room <= MOST_NAMED else "by draw"
        if isinstance(side, Places) and (tables := self._tables(side)):
            return self._place(side, tables)
        name = side.name if isinstance(side, Named) else side.text or str(side)
        if team := self._find(name):
            return Named(team), ""
        titles = some_of([group.title for group in self._groups if group.title])
        tables_are = f" The tables are {titles}." if titles else ""
        raise DrawError(
            f"The draw has '{name}', which is no team or place of this season.{tables_are} "
            f"{SIDES_WORDS}."
        )

    def pots(self) -> Iterator[Pot]:
        for slots in self._slots.values():
            entrants = list(dict.fromkeys(entrant for slot in slots for entrant in slot))
            if len(entrants) < len(slots):
                raise DrawError(f"The draw shares {len(entrants)} teams among {len(slots)} sides.")
            if any(isinstance(entrant, Drawn) for entrant in entrants):
                raise DrawError("The draw gives a bye between one lot and another.")
            number = {entrant: at for at, entrant in enumerate(entrants)}
            yield Pot(entrants, [tuple(map(number.__getitem__, slot)) for slot in slots])

    def _tables(self, side: Places) -> list[int]:
        if ANY in side.groups or (not side.groups and len(self._groups) == 1):
            return list(range(len(self._groups)))
        # 3ABC is three groups, unless one is called so.
        for labels in (side.groups, "".join(side.groups)):
            fitting = [
                [at for at, group in enumerate(self._groups) if label in group.labels]
                for label in labels
            ]
            if fitting and all(len(tables) == 1 for tables in fitting):
                return [tables[0] for tables in fitting]
        return []

    def _place(self, side: Places, tables: list[int]) -> tuple[Entrant, str]:
        places: list[Entrant] = [
            Place(at, rank)
            for at in tables
            for rank in side.ranks
            if rank <= len(self._groups[at].teams)
        ]
        if not places:
            raise DrawError(f"The draw has place {max(side.ranks)}, and no table is so long.")
        ranks, titles = (
            "/".join(map(str, side.ranks)),
            [self._groups[at].title or "" for at in dict.fromkeys(tables)],
        )
        if len(self._groups) == 1:
            label = f"place {ranks}"
        elif len(titles) > 5:
            label = ranks + ANY
        else:
            label = ranks + (" " if max(map(len, titles)) > 1 else "") + "/".join(titles)
        return places[0] if len(places) == 1 else self._drawn(side.ranks, places), label

    def _drawn(self, pot: object, entrants: list[Entrant]) -> Drawn:
        self._slots[pot].append(entrants)
        return Drawn(list(self._slots).index(pot), len(self._slots[pot]) - 1)
