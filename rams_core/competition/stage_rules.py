"""The stages that follow a table, as data. Checking them needs no numerical library."""

import datetime
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, field_validator, model_validator

from rams_core.competition.rule_model import Count, RuleModel, require_odd
from rams_core.competition.sides import Outcomes, Side, match_label, read_side

SIDES_WORDS = (
    "A side is a team, or the like of 1A, 5th Division 1, 3A/B/C, 1*, 4, 9/10, W7, L7 or W1/W2"
)
_MATCHUP = re.compile(
    r"(?:(?P<number>\d+): *)?(?P<first>.+?) vs?\.? (?P<second>.+?)(?: @ (?P<host>.+))?"
)


class _TwoSides(BaseModel):
    first: Side
    second: Side
    number: str | None = None
    hosts: tuple[str, ...] | None = None  # the teams that would be at home there

    @field_validator("first", "second", mode="before")
    @classmethod
    def _from_text(cls, side: Any) -> Any:
        return read_side(side) if isinstance(side, str) else side

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.first, self.second


class Slot(_TwoSides):
    """A row of a fixture list that is no game of two teams: it names a place, or is a bye."""

    names: dict[str, str] = {}  # of a side that is a team, by its id
    day: datetime.date | None = None
    start_time: str | None = None  # as HH:MM
    round: str | None = None
    is_neutral: bool = False
    share: float | None = None  # of a win, that a bye is given


class Match(RuleModel, _TwoSides):
    """One matchup. What it leaves unsaid is as its stage says."""

    games: Count | None = None  # 2 for two legs
    neutral: bool | None = None
    is_double: bool = False  # the first side must be beaten twice

    @model_validator(mode="before")
    @classmethod
    def _from_one_text(cls, values: Any) -> Any:
        if not isinstance(values, str):
            return values
        if not (parsed := _MATCHUP.fullmatch(values.strip())):
            raise ValueError(f"'{values}' is not a tie such as '1A v 2B'. {SIDES_WORDS}")
        return {key: parsed[key] for key in ("first", "second", "number")} | (
            {"neutral": True, "hosts": [parsed["host"]]} if parsed["host"] else {}
        )


class StageRule(RuleModel):
    name: str = Field(min_length=1)
    ties: tuple[Match, ...] = ()
    draw: Literal["in_order", "open"] = "in_order"  # of the last stage's winners, with no `ties`
    apart: tuple[Literal["group", "country"], ...] = ()
    legs: Literal[1, 2] = 1
    away_goals: bool = False
    best_of: Annotated[Count, AfterValidator(require_odd)] = 1
    neutral: bool | None = None
    prize: str | None = None  # what the winner gets, if that is not the title
    split: dict[str, Count] = {}  # each section's name and size, from the top
    round_robin: Annotated[int, Field(ge=1, le=20)] = 1
    carry: Literal["all", "half_up", "half_down", "none"] = "all"

    @model_validator(mode="after")
    def _check_is_of_one_kind(self) -> Self:
        of_split, given = {"split", "round_robin", "carry"}, self.model_fields_set - {"name"}
        if self.split and (others := sorted(given - of_split)):
            raise ValueError(f"a split takes round_robin and carry, and no {others[0]}")
        if len(self.split) < 2 and given & of_split:
            raise ValueError('a split has sections, as in split = { "Top" = 6, "Bottom" = 6 }')
        if self.ties and "draw" in given:
            raise ValueError("give its ties or a draw, and not both")
        if self.legs == 2 and self.best_of > 1:
            raise ValueError("give legs or best_of, and not both")
        return self

    @property
    def games(self) -> int:
        return 2 if self.legs == 2 else self.best_of


def numbered_matches(stages: Sequence[StageRule]) -> Iterator[tuple[StageRule, str, Match]]:
    """Yields every match with its stage and number. They count from 1, unless they give theirs."""
    count, feeding = 0, list[str]()
    for stage in (stage for stage in stages if not stage.split):
        matches, numbers = stage.ties or _matches_of_winners(stage, feeding), list[str]()
        for match in matches:
            count = int(match.number) if match.number and match.number.isdecimal() else count + 1
            numbers.append(match_label(match.number or str(count)))
            yield stage, numbers[-1], match
        # A game for third place comes between the semi-finals and the final.
        if not all(isinstance(s, Outcomes) and not s.is_winner for m in matches for s in m.sides):
            feeding = numbers


def _matches_of_winners(stage: StageRule, numbers: list[str]) -> Sequence[Match]:
    if not numbers or len(numbers) % 2:
        raise ValueError(
            f"the stage '{stage.name}' would have the winners of {len(numbers)} ties. Give it ties "
            f"such as ['1A v 2B'], or a split. {SIDES_WORDS}"
        )
    return matches_between(
        [Outcomes(tuple(numbers) if stage.draw == "open" else (n,), True) for n in numbers]
    )


def matches_between(sides: Sequence[Side]) -> tuple[Match, ...]:
    """Returns a match of the first two sides, one of the next two, and so on."""
    return tuple(Match(first=a, second=b) for a, b in zip(sides[::2], sides[1::2], strict=True))


def _check_stages(stages: tuple[StageRule, ...]) -> tuple[StageRule, ...]:
    if any(stage.split for stage in stages[1:]):
        raise ValueError("a split must be the first stage")
    earlier, uses = dict[str, None](), Counter[Side]()
    for stage, number, match in numbered_matches(stages):
        for side in filter(None, match.sides):
            if isinstance(side, Outcomes) and not {*side.numbers} <= earlier.keys():
                listed = list(earlier)
                valid = f"Those are {listed[0]} to {listed[-1]}" if listed else "There is none"
                raise ValueError(f"in '{stage.name}', {side} names no earlier tie. {valid}")
            uses[side] += 1
            if uses[side] > side.room:
                raise ValueError(f"in '{stage.name}', {side} has a place in another tie already")
        if number in earlier:
            raise ValueError(f"two ties have the number {number}")
        earlier[number] = None
    return stages


Stages = Annotated[tuple[StageRule, ...], AfterValidator(_check_stages)]
