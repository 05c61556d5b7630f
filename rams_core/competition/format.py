"""A season's stages in order of play, and what a knockout is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from math import inf
from typing import Literal, NamedTuple, Self

from rams_core.competition.rounds import is_for_a_place
from rams_core.competition.rules import Playoffs, Rules, Table
from rams_core.competition.sides import Named, Places
from rams_core.competition.stage_rules import StageRule

# The names of stages, which are also the values of a game's `stage`.
REGULAR, PLAYOFFS = "regular", "playoffs"
SPLIT = "split"  # the table, after it has split into sections
CONFERENCE = "conference"  # the conferences' title games and tournaments
CUP = "cup"  # of a game in no stage: a knockout game in mid-season, or a bowl


class TableStage(NamedTuple):
    name: str
    table: Table
    sections: StageRule | None = None


class KnockoutStage(NamedTuple):
    name: str
    seeding: Playoffs | None = None  # how teams get seeds, where they enter by those
    rounds: Sequence[StageRule] = ()  # who meets whom. With none, the best seeds meet last
    is_partial: bool = False  # its rounds are not known to lead to a final

    @property
    def prize(self) -> str | None:
        """Returns what its winner gets, if that is not the title."""
        return next((rule.prize for rule in reversed(self.rounds) if rule.prize), None)


Stage = TableStage | KnockoutStage


@dataclass(frozen=True)
class Format:
    stages: tuple[Stage, ...]

    @classmethod
    def of(cls, rules: Rules, playoffs: KnockoutStage | None = None) -> Self:
        """Returns the stages that the rules stand for, with any `playoffs` in place of theirs."""
        stages: list[Stage] = [TableStage(REGULAR, rules.table)]
        stages += [TableStage(SPLIT, rules.table, rule) for rule in rules.stages if rule.split]
        if rules.conferences or (rules.playoffs and rules.playoffs.is_selected):
            stages.append(KnockoutStage(CONFERENCE))
        if playoffs:
            stages.append(playoffs)
        elif rules.playoffs or rules.rounds:
            seeding = rules.playoffs or _seeding_of(rules.rounds)
            stages.append(KnockoutStage(PLAYOFFS, seeding, rules.rounds))
        return cls(tuple(stages))

    def has(self, name: str) -> bool:
        return any(stage.name == name for stage in self.stages)

    @property
    def split(self) -> StageRule | None:
        """Returns how the table splits, if it does."""
        return [stage.sections for stage in self.stages if isinstance(stage, TableStage)][-1]

    @property
    def playoffs(self) -> KnockoutStage | None:
        last = self.stages[-1]
        return last if isinstance(last, KnockoutStage) and last.name == PLAYOFFS else None

    @property
    def seeding(self) -> Playoffs | None:
        return self.playoffs.seeding if self.playoffs else None

    @property
    def prize(self) -> str | None:
        return self.playoffs.prize if self.playoffs else None


def _seeding_of(rounds: Sequence[StageRule]) -> Playoffs | None:
    """Returns the seeding of rounds whose entrants are just the first places of the table."""
    ranks = set[int]()
    for side in (side for rule in rounds for match in rule.ties for side in match.sides):
        if isinstance(side, Named) or (isinstance(side, Places) and (side.groups or side.room > 1)):
            return None
        if isinstance(side, Places):
            ranks.update(side.ranks)
    is_the_top = len(ranks) > 1 and max(ranks) == len(ranks)
    return Playoffs(places=len(ranks), per="league") if is_the_top else None


@dataclass(frozen=True)
class Team:
    team_id: str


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


Entrant = Team | Place | Winner | Loser | Drawn


class Pool(NamedTuple):
    """Teams that are ranked together: a table, or those that vie for one set of seeds."""

    title: str | None
    teams: Sequence[str]
    division: str = ""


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
        in_order = sorted(range(len(self.matchups)), key=lambda at: self.matchups[at].depth)
        for _, alike in groupby(in_order, lambda at: self.matchups[at].depth):
            numbers = list(alike)
            sides = (side for at in numbers for side in self.matchups[at].sides)
            pots = {side.pot for side in sides if isinstance(side, Drawn)}
            rounds.append(Round(numbers, sorted(pots - drawn)))
            drawn |= pots
        return rounds

    @cached_property
    def round_marks(self) -> dict[str, int]:
        """Returns the mark of each round by its name, in order of play."""
        depths = {self.matchups[at].name: self.matchups[at].depth for at in self._in_order}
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

    @property
    def _in_order(self) -> list[int]:
        return [at for level in self.rounds for at in level.matchups]
