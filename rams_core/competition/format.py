"""A season's stages in order of play, and what a knockout is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import Literal, NamedTuple, Self

from rams_core.competition.rounds import is_for_a_place
from rams_core.competition.rules import Playoffs, Rules
from rams_core.competition.sides import Named, Places
from rams_core.competition.stage_rules import StageRule

# The names of stages, which are also the values of a game's `stage`.
REGULAR, PLAYOFFS = "regular", "playoffs"
SPLIT = "split"  # the table, after it has split into sections
CONFERENCE = "conference"  # the conferences' title games and tournaments
CUP = "cup"  # of a game in no stage: a knockout game in mid-season, or a bowl


class KnockoutStage(NamedTuple):
    seeding: Playoffs | None = None  # how teams get seeds, where they enter by those
    rounds: Sequence[StageRule] = ()  # who meets whom. With none, the best seeds meet last
    is_partial: bool = False  # its rounds are not known to lead to a final


class Format(NamedTuple):
    """The stages that follow a season's table, in order of play."""

    split: StageRule | None
    has_conferences: bool  # whose champions come from title games or tournaments
    playoffs: KnockoutStage | None

    @classmethod
    def of(cls, rules: Rules, playoffs: KnockoutStage | None = None) -> Self:
        """Returns the stages that the rules stand for, with any `playoffs` in place of theirs."""
        if not playoffs and (rules.playoffs or rules.rounds):
            playoffs = KnockoutStage(rules.playoffs or _seeding_of(rules.rounds), rules.rounds)
        split = next((rule for rule in rules.stages if rule.split), None)
        return cls(split, bool(rules.conferences or rules.selecting), playoffs)

    @property
    def seeding(self) -> Playoffs | None:
        return self.playoffs.seeding if self.playoffs else None

    @property
    def prize(self) -> str | None:
        """Returns what the winner of the playoffs gets, if that is not the title."""
        rounds = self.playoffs.rounds if self.playoffs else ()
        return next((rule.prize for rule in reversed(rounds) if rule.prize), None)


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
    def entrants(self) -> list[Entrant]:
        """Returns every entrant that goes on: to a matchup, a pot or a title."""
        sides = [side for matchup in self.matchups for side in matchup.sides]
        return [
            *sides,
            *(entrant for pot in self.pots for entrant in pot.entrants),
            *self.champions,
        ]

    @cached_property
    def going_on(self) -> frozenset[Entrant]:
        return frozenset(self.entrants)

    @cached_property
    def rounds(self) -> list[Round]:
        rounds, drawn = list[Round](), set[int]()
        for depth in sorted({matchup.depth for matchup in self.matchups}):
            numbers = [at for at, matchup in enumerate(self.matchups) if matchup.depth == depth]
            sides = (side for at in numbers for side in self.matchups[at].sides)
            pots = {side.pot for side in sides if isinstance(side, Drawn)}
            rounds.append(Round(numbers, sorted(pots - drawn)))
            drawn |= pots
        return rounds

    @cached_property
    def round_marks(self) -> dict[str, int]:
        """Returns the mark of each round by its name, in order of play."""
        depths = {m.name: m.depth for m in sorted(self.matchups, key=lambda m: m.depth)}
        names = sorted(depths, key=depths.__getitem__)
        return {name: at for at, name in enumerate(names, FIRST_ROUND)}

    @cached_property
    def end_marks(self) -> dict[Entrant, Marks]:
        """Returns what is won at the end: each title, and the place that a game was for."""
        marks = dict.fromkeys(self.champions, Marks([TITLE, ENTERED]))
        for at, matchup in enumerate(self.matchups):
            if is_for_a_place(matchup.name) and Winner(at) not in self.going_on:
                marks[Winner(at)] = Marks([self.round_marks[matchup.name]])
        return marks

    def entrants_of(self, side: Entrant) -> Sequence[Entrant]:
        """Returns the entrants that may fill a side: those of its pot, or else just itself."""
        return self.pots[side.pot].entrants if isinstance(side, Drawn) else [side]

    def marks_of(self, at: int) -> Marks:
        """Returns what both teams of a matchup have achieved by being in it."""
        matchup = self.matchups[at]
        marks = Marks([self.round_marks[matchup.name]])
        if matchup.to_go == 0:
            marks -= self.end_marks.get(Winner(at), Marks())
        return marks if matchup.is_play_in else marks | {ENTERED}

    @cached_property
    def joins_pools(self) -> bool:
        """Returns whether the winners of two brackets meet in a final."""
        return any(len(matchup.pools) > 1 for matchup in self.matchups)
