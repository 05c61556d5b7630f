"""All that a season depends on besides its own games. It is stored with the season's table."""

from collections.abc import Mapping
from datetime import date
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel, field_validator

from rams_core.competition.format import Format
from rams_core.competition.rules import COMMITTEE, Playoffs, Poll, Rules
from rams_core.competition.stage_rules import Slot, Stages
from rams_core.errors import GamesError


class NoTableError(GamesError):
    """The season lists no team yet, or its source lacks what the rules need."""


class NoOddsError(GamesError):
    """The rest of the season is not known well enough to be played out."""


class DrawError(GamesError):
    """A draw names a place or a team that the season does not have."""


Contest = Literal["teams", "players", "chess"]


class LastSeason(BaseModel):
    games: float = 0  # of its median team
    teams: int = 0
    had_playoffs: bool = False


class Guess(NamedTuple):
    reason: str
    is_told: bool = False  # with every answer, and not only to one who asks


class Sites(NamedTuple):
    is_neutral: bool = False  # as most of the season's games are
    hosts: tuple[str, ...] = ()  # the teams that are at home all the same


class Shown(BaseModel):
    """What a source says of a season besides its games."""

    slots: tuple[Slot, ...] = ()  # of its knockout
    byes: tuple[Slot, ...] = ()  # of its table
    rules: str | None = None  # the rule book that its title implies
    contest: Contest = "teams"  # as its headers tell
    seeds: dict[str, int] = {}  # that a committee gave, by team id
    regions: dict[str, str] = {}  # of its bracket, where each has those seeds
    guesses: tuple[Guess, ...] = ()  # that were made as it was read
    divisions: tuple[str, ...] = ()  # in a user's order, unless numbers give one

    @property
    def entrants(self) -> dict[str, str]:
        """Returns the names of the teams that its slots have, by id."""
        return {team: name for slot in self.slots for team, name in slot.names.items()}


class ListedField(BaseModel):
    """A committee's real field."""

    known_from: date | None
    stages: Stages = ()  # its draw, where that is not the rules' bracket of its seeds
    seeds: dict[str, int] = {}  # by team id
    guessed: tuple[str, ...] = ()  # the teams whose seeds the source has not given


class OfficialSeeds(BaseModel):
    label: str
    as_of: date
    seeds: dict[str, int]  # by team id


class Setup(BaseModel):
    rules: Rules
    sport: str | None
    ranking: str
    rating_settings: dict[str, Any]
    contest: Contest = "teams"
    date_order: str | None = None  # of its files, for a poll that a reader brings
    former_names: dict[str, str] = {}  # each with its team's id, or its next name
    overrides: tuple[str, ...] = ()  # the user's own changes to its games, and its hosts
    is_finished: bool = False  # its last listed game is past by FINISHED_AFTER
    is_abandoned: bool = False  # and by ABANDONED_AFTER, so that what it lacks will not come
    is_followed: bool = False  # a later season has a result
    last_season: LastSeason = LastSeason()
    byes: tuple[Slot, ...] = ()  # those of the table
    divisions: tuple[str, ...] = ()  # as `Shown` has them
    entrants: dict[str, str] = {}  # the names of teams that only the draw has, by id
    guesses: tuple[Guess, ...] = ()
    linked_sets: dict[str, str] = {}  # each team's table, where only the schedule parts them
    sites: Sites = Sites()
    is_unseeded: bool = False  # its draw's places are not to be taken for seeds
    is_draw_partial: bool = False  # its rounds do not lead to a final
    refusal: str | None = None  # why the season can have no table under these rules
    official: OfficialSeeds | None = None  # which the bracket keeps to, from their day
    listed_field: ListedField | None = None
    is_projected: bool = False  # the real playoffs are left out, to see whom a ranking would choose

    @field_validator("rules", mode="before")
    @classmethod
    def _as_first_frozen(cls, rules: Any) -> Any:
        """A table that format 3 froze with a committee's field has a key that is no rule."""
        return (
            {k: v for k, v in rules.items() if k != "is_field"}
            if isinstance(rules, dict)
            else rules
        )

    @property
    def game(self) -> str | None:
        """Returns the sport in whose terms the season is shown."""
        return "chess" if self.contest == "chess" else self.sport

    @property
    def format(self) -> Format:
        shape = Format.of(self.rules, self.is_unseeded or self.is_draw_partial)
        if (real := self.listed_field) and real.stages:
            # Its seeds are then as the league calls them, and several teams may share each.
            lines = max(real.seeds.values(), default=0)
            seeding = Playoffs.model_construct(places=lines, per="league", by=COMMITTEE)
            return shape._replace(has_playoffs=True, seeding=seeding, rounds=real.stages)
        return shape._replace(has_playoffs=shape.has_playoffs or self.is_draw_partial)

    @property
    def has_own_entrants(self) -> bool:
        """Returns whether its knockout can be shown with no seeds from its table."""
        return self.format.has_playoffs and bool(self.listed_field or not self.format.seeding)

    @property
    def remarks(self) -> list[str]:
        """Returns the reasons of the guesses that every reader is told of."""
        return [guess.reason for guess in self.guesses if guess.is_told]

    def noting(self, *guesses: Guess, **fields: Any) -> Self:
        """Returns it with some fields changed, and with any guesses that are new."""
        every = tuple(dict.fromkeys([*self.guesses, *guesses]))
        return self.model_copy(update={"guesses": every, **fields})

    def with_rules(self, *guesses: Guess, **changes: Any) -> Self:
        """Returns it with some of its rules changed and checked, and with any guesses why."""
        return self.noting(*guesses, rules=Rules.model_validate(dict(self.rules) | changes))

    def on(self, day: date | None) -> Self:
        """Returns it as it holds on a day, with no real field before that is known."""
        real = self.listed_field
        if real and (self.is_projected or (day or date.max) < (real.known_from or date.min)):
            return self.noting(listed_field=None)
        return self

    def seeded_by(self, by: str, polls: Mapping[str, tuple[Poll, ...]]) -> Self:
        """Returns it with the field that a ranking, the committee's model or a poll would give."""
        if not (playoffs := self.rules.playoffs):
            raise NoTableError("Its rules have no playoffs to choose a field for.")
        changes = {"playoffs": playoffs.model_copy(update={"by": by}), "polls": polls}
        return self.noting(
            rules=self.rules.model_copy(update=changes), is_projected=True, official=None
        )
