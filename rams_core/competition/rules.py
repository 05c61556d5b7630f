"""One season's rules, as data. docs/rules.md explains each key."""

import datetime
from collections import Counter
from collections.abc import Collection
from difflib import get_close_matches
from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_serializer, model_validator

from rams_core.competition.rule_model import Count, RuleModel, Zones, require_odd
from rams_core.competition.stage_rules import StageRule, Stages
from rams_core.competition.table.steps import STEPS, UNSTORED
from rams_core.methods.catalogue import BUILT_IN_RANKS

Part = Literal["division", "conference", "group"]
Amount = Annotated[float, Field(ge=-1000, le=1000)]
COMMITTEE, EVERY = "committee", "*"
TERMS = ("strength", "wins_above_bubble", "good_wins", "colley", "losses", "champion", "major")
POINTS = (
    "win",
    "draw",
    "loss",
    "overtime_win",
    "overtime_loss",
    "forfeit_loss",
    "bye",
    "no_result",
)
# The results that may have points of their own, each with the one whose it has otherwise.
WORTH_AS_MUCH = {"overtime_win": "win", "overtime_loss": "loss", "forfeit_loss": "loss"}
OWN_RULES = "tiebreakers", "uneven_games"  # those of a table that a conference may replace


def _refusal(name: str, valid: Collection[str], what: str) -> str:
    near = get_close_matches(name.lower().replace("goal", "score"), list(valid), n=1)
    hint = f" Did you mean {near[0]}?" if near else ""
    return f"'{name}' is not {what}.{hint} Choose from {', '.join(valid)}"


def _one_of(valid: Collection[str], what: str) -> AfterValidator:
    def check(name: str) -> str:
        if name not in valid:
            raise ValueError(_refusal(name, valid, what))
        return name

    return AfterValidator(check)


def _checked_month_day(text: str) -> str:
    try:
        return datetime.date.fromisoformat(f"2000-{text}").strftime("%m-%d")
    except ValueError:
        raise ValueError(f"'{text}' is not a month and day such as '11-01'") from None


Tiebreakers = tuple[Annotated[str, _one_of([*STEPS, *UNSTORED], "a tie-break step")], ...]


class Table(RuleModel):
    points: dict[Annotated[str, _one_of(POINTS, "a kind of result")], Amount] | None = None
    by: (
        Literal["points", "percentage", "points_per_game", "group_record", "conference_record"]
        | None
    ) = None
    ties_count: bool = True
    forfeit_score: int = Field(default=0, ge=0, le=9999)
    tiebreakers: Tiebreakers | None = None
    tiebreakers_for_three: Tiebreakers | None = None
    tiebreakers_across_groups: Tiebreakers | None = None
    restart: bool = False
    one_at_a_time: bool | Literal["across_groups"] = False
    uneven_games: tuple[Count, ...] = ()
    least_meetings: int = Field(default=0, ge=0)
    per: tuple[Part, ...] | None = None
    groups: dict[str, tuple[str, ...]] = {}
    conferences: dict[str, tuple[str, ...]] = {}
    group_word: str = "group"
    top: dict[str, Count] = {}
    bottom: dict[str, Count] = {}
    divisions: dict[str, Zones] = {}  # those with zones of their own
    regular_games: Count | None = None
    round_robin: Annotated[int, Field(ge=1, le=20)] | None = None
    regular_season_ends: Annotated[str, AfterValidator(_checked_month_day)] | None = None
    playoffs_are_marked: bool = False
    cup_finals: tuple[datetime.date, ...] = ()

    @model_validator(mode="after")
    def _check_points(self) -> Self:
        needs_points = self.points is not None or self.by in ("points", "points_per_game")
        if needs_points and "win" not in (self.points or {}):
            raise ValueError("give points such as { win = 3, draw = 1, loss = 0 }")
        return self

    @property
    def leading_step(self) -> str:
        return self.by or ("points" if self.points else "percentage")

    @property
    def worth(self) -> dict[str, float]:
        """Returns the points for each result of a game, or else its share of a win."""
        points = {"draw": 0, "loss": 0, **(self.points or {"win": 1, "draw": 0.5})}
        return {kind: points[like] for kind, like in WORTH_AS_MUCH.items()} | points

    def zones_of(self, division: str | None) -> Zones:
        """Returns a division's own zones, in any letter case, or else the table's."""
        matching = (
            zones for name, zones in self.divisions.items() if name.lower() == str(division).lower()
        )
        return next(matching, Zones(top=self.top, bottom=self.bottom))

    @property
    def every_zone(self) -> Zones:
        """Returns the names of all divisions' zones, each with its largest size."""
        top, bottom = (
            reduce(
                or_, (Counter(getattr(zones, end)) for zones in (self, *self.divisions.values()))
            )
            for end in ("top", "bottom")
        )
        return Zones(top=top, bottom=bottom)

    def steps(self, level_teams: int, is_across_groups: bool) -> Tiebreakers:
        usual = ("head_to_head", "score_difference", "points_for")
        choices = (
            self.tiebreakers_across_groups if is_across_groups else None,
            self.tiebreakers_for_three if level_teams > 2 else None,
            self.tiebreakers,
            (*usual[1:], usual[0]) if self.points else usual,
        )
        return next(steps for steps in choices if steps is not None)


class Conference(RuleModel):
    @model_serializer
    def _with_its_defaults(self) -> dict[str, Any]:
        """Returns the section with its defaults written out.

        A stored one must not take from every conference what it had left at a default.
        """
        return dict(self)

    places: Annotated[int, Field(ge=0, le=4096)] | Literal["all"] = 0  # in its own knockout
    is_hosted: bool = False
    divisions: dict[str, tuple[str, ...]] = {}  # one with no teams has all the others
    tiebreakers: Tiebreakers | None = None
    uneven_games: tuple[Count, ...] | None = None
    is_independent: bool = False
    follows_thanksgiving: bool = False  # so that its title game is known without a name


class Committee(RuleModel):
    weights: dict[Annotated[str, _one_of(TERMS, "a term")], Amount] = {"wins_above_bubble": 1}
    majors: tuple[str, ...] = ()  # conferences, and teams that are treated as if in one
    bubble: Count = 45
    doubt: float = Field(default=1, ge=0, le=1000)  # the spread of what the terms miss


class Opening(RuleModel):
    """Games that the last teams in play for their places in the bracket."""

    name: str = "Opening round"
    at_large: Annotated[int, Field(ge=0, multiple_of=2)] = 0
    automatic: Annotated[int, Field(ge=0, multiple_of=2)] = 0
    at_large_seed: Count = 1  # that the first of their winners plays as


class Poll(RuleModel):
    date: datetime.date | None = None
    ranks: dict[str, float]  # by name


class Playoffs(RuleModel):
    places: Annotated[int, Field(ge=2, le=4096)]
    per: Literal["league"] | Part | None = None
    by: str = "table"
    group_places: int = Field(default=0, ge=0)
    group_seeds: Literal["first", "by_merit", "by_group"] = "first"
    reseed: bool = False
    play_in: bool = False
    best_of: tuple[Annotated[Count, AfterValidator(require_odd)], ...] = Field(
        default=(1,), min_length=1
    )
    legs: tuple[Literal[1, 2], ...] = ()
    away_goals: bool = False
    rounds: tuple[str, ...] = ()
    champions: Annotated[int, Field(ge=0)] | Literal["all"] = 0
    champion_seeds: int = Field(default=0, ge=0)
    assured: tuple[str, ...] = ()
    others_places: int = Field(default=0, ge=0)
    protected: tuple[str, ...] = ()
    committee: Committee = Committee()
    opening: Opening | None = None
    teams_per_seed: Count = 1
    hosted_rounds: Annotated[int, Field(ge=0)] | None = None
    hosting_seeds: Count = 4096

    @model_validator(mode="after")
    def _check_bracket(self) -> Self:
        opening = self.opening or Opening()
        return self._unless(
            {
                "a play_in is among the last four of the places": self.play_in and self.places < 4,
                "by_group is for 8 places, with 3 for each of two groups": (
                    self.group_seeds == "by_group" and (self.places, self.group_places) != (8, 3)
                ),
                "a field with champions, or by a committee, takes no group_places or play_in": (
                    self.is_selected and (self.group_places or self.play_in)
                ),
                "the opening games have more teams than the places leave room for": (
                    opening.at_large_seed - 1 + opening.at_large + opening.automatic > self.places
                ),
            }
        )

    @property
    def is_selected(self) -> bool:
        """Returns whether the field is more than the top of a table or of one of our rankings."""
        is_ours = self.by == "table" or self.by in BUILT_IN_RANKS
        return bool(self.champions or self.assured or self.opening or self.protected or not is_ours)

    def line_of(self, seed: int) -> int:
        """Returns what a seed is called, where several teams share each, as four regions' do."""
        if opening := self.opening:  # two teams of an opening game have one place
            waiting = min(max(seed - opening.at_large_seed + 1, 0), opening.at_large)
            seed -= waiting // 2 + max(seed - self.places + opening.automatic, 0) // 2
        return (seed - 1) // self.teams_per_seed + 1

    def games_in(self, round_number: int) -> int:
        """Returns the length of a round's matchups, which is 2 for two legs."""
        legs, best_of = (
            by_round[min(round_number, len(by_round)) - 1]
            for by_round in (self.legs or (1,), self.best_of)
        )
        return 2 if legs == 2 else best_of


class Ruling(RuleModel):
    date: datetime.date | None = None
    note: str = ""

    def holds_on(self, day: datetime.date | None) -> bool:
        return not (self.date and day and day < self.date)


class Deduction(Ruling):
    team: str
    points: Amount


class Order(Ruling):
    teams: tuple[str, ...]


class Withdrawal(Ruling):
    team: str
    record: Literal["struck", "stands", "forfeits"]


class ThirdPlaces(RuleModel):
    """A published table of whom the best third-placed teams meet."""

    against: str  # the groups whose winners meet them, a letter for each
    rows: tuple[str, ...]  # for each set of groups that may go through, theirs in that order


class Rules(RuleModel):
    table: Table = Table()
    playoffs: Playoffs | None = None
    stages: Stages = ()
    conferences: dict[str, Conference] = {}
    polls: dict[str, tuple[Poll, ...]] = {}
    third_places: ThirdPlaces | None = None
    has_title: bool = True
    deduct: tuple[Deduction, ...] = ()
    order: tuple[Order, ...] = ()
    withdraw: tuple[Withdrawal, ...] = ()
    aliases: dict[str, tuple[str, ...]] = {}
    note: str = ""

    @field_validator("conferences", mode="before")
    @classmethod
    def _inherit_from_every_conference(cls, given: Any) -> Any:
        if not (isinstance(given, dict) and isinstance(usual := given.get(EVERY), dict)):
            return given
        return {
            name: usual | section if isinstance(section, dict) else section
            for name, section in given.items()
        }

    @model_validator(mode="after")
    def _check_sections_agree(self) -> Self:
        table, conferences = self.table, self.conferences.values()
        is_uneven = table.uneven_games or any(own.uneven_games for own in conferences)
        ways = ["table", COMMITTEE, *self.polls, *BUILT_IN_RANKS]
        if self.playoffs and self.playoffs.by not in ways:
            raise ValueError(f"playoffs.by: {_refusal(self.playoffs.by, ways, 'a way to seed')}")
        return self._unless(
            {
                "give the knockout as playoffs or as stages, and not as both": (
                    self.playoffs and self.rounds
                ),
                "a conference has divisions, so table.per must have group too": (
                    any(conference.divisions for conference in conferences)
                    and "group" not in (table.per or ["group"])
                ),
                "uneven_games is for a table by conference_record": (
                    is_uneven and table.by != "conference_record"
                ),
            }
        )

    def conference(self, name: str) -> Conference:
        """Returns a conference's rules, in any letter case, or else those of every conference."""
        matching = (key for key in self.conferences if key.casefold() == name.casefold())
        return self.conferences.get(next(matching, EVERY)) or Conference()

    def table_of(self, name: str) -> Table:
        """Returns the table's rules, with those that a conference has of its own."""
        conference = self.conference(name)
        own = {key: value for key, value in conference if key in OWN_RULES and value}
        return self.table.model_copy(
            update={"by": "percentage"} if conference.is_independent else own
        )

    @property
    def rounds(self) -> tuple[StageRule, ...]:
        """Returns those of its stages that are rounds of a knockout."""
        return tuple(stage for stage in self.stages if not stage.split)

    @property
    def selecting(self) -> Playoffs | None:
        """Returns the playoffs, if their field is chosen."""
        return self.playoffs if self.playoffs and self.playoffs.is_selected else None

    @property
    def ruling_days(self) -> set[datetime.date]:
        return {ruling.date for ruling in self.deduct + self.order + self.withdraw if ruling.date}

    @property
    def ranks(self) -> list[str]:
        """Returns the rank columns that the rules read."""
        table, by = self.table, self.playoffs.by if self.playoffs else ""
        named = {by, *table.steps(2, False), *table.steps(3, False), *table.steps(2, True)}.union(
            *(conference.tiebreakers or () for conference in self.conferences.values())
        )
        return [name for name in BUILT_IN_RANKS if name in named]
