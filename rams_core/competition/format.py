"""A season's stages in order of play, and what a knockout is made of."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count
from math import inf
from typing import Literal, NamedTuple, Self

from rams_core.competition.rounds import is_for_a_place
from rams_core.competition.rules import Playoffs, Rules
from rams_core.competition.sides import Named, Places
from rams_core.competition.stage_rules import StageRule
from rams_core.grouping import grouped

# The names of stages, which are also the values of a game's `stage`.
REGULAR, PLAYOFFS = "regular", "playoffs"
SPLIT = "split"  # the table, after it has split into sections
CONFERENCE = "conference"  # the conferences' title games and tournaments
CUP = "cup"  # of a game in no stage: a knockout game in mid-season, or a bowl


class Format(NamedTuple):
    """The stages that follow a season's table, in order of play."""

    split: StageRule | None
    has_conferences: bool  # whose champions come from title games or tournaments
    has_playoffs: bool = False
    seeding: Playoffs | None = None  # how teams get seeds, where they enter the playoffs by those
    rounds: Sequence[StageRule] = ()  # who meets whom. With none, the best seeds meet last

    @classmethod
    def of(cls, rules: Rules, is_unseeded: bool = False) -> Self:
        """Returns the stages that the rules stand for. Places in an unseeded draw are no seeds."""
        return cls(
            split=next((rule for rule in rules.stages if rule.split), None),
            has_conferences=bool(rules.conferences or rules.selecting),
            has_playoffs=bool(rules.playoffs or rules.rounds),
            seeding=rules.playoffs or (None if is_unseeded else _seeding_of(rules.rounds)),
            rounds=rules.rounds,
        )

    @property
    def prize(self) -> str | None:
        """Returns what the winner of the playoffs gets, if that is not the title."""
        return next((rule.prize for rule in reversed(self.rounds) if rule.prize), None)


def _seeding_of(rounds: Sequence[StageRule]) -> Playoffs | None:
    """Returns the seeding of rounds whose entrants are just the first places of the table."""
    sides = [side for rule in rounds for match in rule.ties for side in match.sides]
    places = [side for side in sides if isinstance(side, Places)]
    has_teams = any(isinstance(side, Named) for side in sides)
    if has_teams or any(place.groups or place.room > 1 for place in places):
        return None
    ranks = {rank for place in places for rank in place.ranks}
    return Playoffs(places=len(ranks), per="league") if 1 < len(ranks) == max(ranks) else None


@dataclass(frozen=True)
class Place:
    pool: int
    rank: int


@dataclass(frozen=True)
class Winner:
    matchup: int


@dataclass(frozen=True)
class Loser:
    matchup: int


@dataclass(frozen=True)
class Drawn:
    """One of the sides that a pot fills."""

    pot: int
    slot: int


Entrant = Named | Place | Winner | Loser | Drawn


class Pool(NamedTuple):
    """Teams that are ranked together: a table, or those that vie for one set of seeds."""

    title: str | None
    teams: Sequence[str]
    division: str = ""
    labels: frozenset[str] = frozenset()  # all that a side of a written draw may call it


class Pot(NamedTuple):
    """Entrants that share some sides. Where those are too few, the best by the table get them."""

    entrants: Sequence[Entrant]
    slots: Sequence[tuple[int, ...]]  # per slot, the entrants that it is open to
    is_by_seed: bool = False  # the slots are filled in order of seed, and not by lot
    # A published table, in place of a lot: by the entrants that get in, the one for each slot.
    fillings: Mapping[tuple[int, ...], Sequence[int]] = {}

    @property
    def leaves_some_out(self) -> bool:
        return len(self.slots) < len(self.entrants)


class Hosting(NamedTuple):
    """Who is at home in a matchup's first game. By name with no `teams`, nobody is."""

    by: Literal["first_side", "seed", "record", "name"]
    teams: Sequence[str] = ()
    worst_seed: float = inf  # that may host


@dataclass(frozen=True)
class Matchup:
    name: str  # of its round
    sides: tuple[Entrant, Entrant]
    depth: int  # no matchup has an entrant from one that is as deep. The first round's is 1
    to_go: int  # the matchups to win for the title, this one included, or 0 if it is for none
    hosting: Hosting
    best_of: int = 1  # 2 for two legs
    away_goals: bool = False
    pools: frozenset[int] = frozenset()  # that its teams are of, where no others can be in it
    apart: Sequence[str] = ()  # what its two teams may not share, if a lot draws them
    is_double: bool = False  # the first side must be beaten twice
    is_play_in: bool = False  # so that its teams are not yet in the playoffs
    winner_seed: int | None = None  # where the winner does not keep its own
    number: str | None = None  # as a draw that is written out has it
    labels: tuple[str, str] = ("", "")  # what that draw calls its sides


# What a team can achieve in a knockout is a mark. After these two comes one for each round.
TITLE, ENTERED, FIRST_ROUND = range(3)
Marks = frozenset[int]


class Round(NamedTuple):
    matchups: list[int]  # that can be played at the same time
    pots: list[int]  # that must be drawn first


@dataclass(frozen=True, eq=False)
class Knockout:
    pools: Sequence[Pool]
    matchups: list[Matchup] = field(default_factory=list)
    pots: list[Pot] = field(default_factory=list)
    champions: list[Entrant] = field(default_factory=list)

    def add(self, matchup: Matchup) -> int:
        """Adds a matchup, and returns its place among them."""
        self.matchups.append(matchup)
        return len(self.matchups) - 1

    @cached_property
    def entrants(self) -> Counter[Entrant]:
        """Counts the entrants that go on: to a matchup, a pot or a title."""
        sides = (side for matchup in self.matchups for side in matchup.sides)
        return Counter(chain(sides, *(pot.entrants for pot in self.pots), self.champions))

    @cached_property
    def rounds(self) -> list[Round]:
        at_depth = grouped((matchup.depth, at) for at, matchup in enumerate(self.matchups))
        depths_of_pot = grouped(
            (side.pot, matchup.depth)
            for matchup in self.matchups
            for side in matchup.sides
            if isinstance(side, Drawn)
        )
        drawn_at = grouped((min(depths), pot) for pot, depths in sorted(depths_of_pot.items()))
        return [Round(at_depth[depth], drawn_at.get(depth, [])) for depth in sorted(at_depth)]

    @cached_property
    def round_marks(self) -> dict[str, int]:
        """Returns the mark of each round by its name, in order of play."""
        depths = {m.name: m.depth for m in sorted(self.matchups, key=lambda m: m.depth)}
        return dict(zip(sorted(depths, key=depths.__getitem__), count(FIRST_ROUND), strict=False))

    @cached_property
    def end_marks(self) -> dict[Entrant, Marks]:
        """Returns what is won at the end: each title, and the place that a game was for."""
        return dict.fromkeys(self.champions, Marks([TITLE, ENTERED])) | {
            Winner(at): Marks([self.round_marks[matchup.name]])
            for at, matchup in enumerate(self.matchups)
            if is_for_a_place(matchup.name) and Winner(at) not in self.entrants
        }

    def entrants_of(self, side: Entrant) -> Sequence[Entrant]:
        """Returns the entrants that may fill a side: those of its pot, or else just itself."""
        return self.pots[side.pot].entrants if isinstance(side, Drawn) else [side]

    def marks_of(self, at: int) -> Marks:
        """Returns what both teams of a matchup have by being in it. A place must still be won."""
        matchup = self.matchups[at]
        marks = Marks([self.round_marks[matchup.name]]) - self.end_marks.get(Winner(at), Marks())
        return marks if matchup.is_play_in else marks | {ENTERED}

    @cached_property
    def joins_pools(self) -> bool:
        """Returns whether the winners of two brackets meet in a final."""
        return any(len(matchup.pools) > 1 for matchup in self.matchups)
