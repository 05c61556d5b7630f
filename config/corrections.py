"""A league's file of corrections: what it may hold."""

import datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_snake

from config.models import League
from config.section import SeasonNumber, Section
from config.settings import read_toml, validated


def _is_a_number(value: object) -> object:
    if type(value) not in (int, float):
        raise ValueError("write a score as a number, with no quotes")
    return value


Score = Annotated[int | float, Field(ge=0, le=9999), BeforeValidator(_is_a_number)]
Name = Annotated[str, Field(min_length=1)]


class Entry(Section):
    """Names a game: by its id, or by its date and teams."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    game_id: Name | None = None
    date: datetime.date | None = None
    home_team: Name | None = None
    away_team: Name | None = None
    season: SeasonNumber | None = None
    note: str = ""

    def _faults(self) -> dict[str, object]:
        return {
            "name the game by game_id, or by date, home_team and away_team": not (
                self.game_id or (self.date and self.home_team and self.away_team)
            ),
            "give both home_team and away_team, or neither": (
                (self.home_team is None) != (self.away_team is None)
            ),
        }

    @property
    def kind(self) -> str:
        """Returns the heading of such entries, for which their class is named."""
        return to_snake(type(self).__name__)

    def __str__(self) -> str:
        teams = self.home_team and f"{self.home_team} v {self.away_team}"
        which = " ".join(str(part) for part in (self.game_id, self.date, teams) if part)
        return f"[[{self.kind}]] {which}" + (f" of season {self.season}" if self.season else "")


class Scored(Entry):
    home_score: Score | None = None
    away_score: Score | None = None
    site: Name | None = None  # "neutral", or the team that was at home
    decided_in: Literal["regulation", "overtime", "shootout"] | None = None

    def _faults(self) -> dict[str, object]:
        return super()._faults() | {
            "give both home_score and away_score": (
                (self.home_score is None) != (self.away_score is None)
            )
        }


class Fix(Scored):
    new_date: datetime.date | None = None

    def _faults(self) -> dict[str, object]:
        return super()._faults() | {
            "give the scores, a site, a new_date or decided_in": (
                self.home_score is None and not (self.site or self.new_date or self.decided_in)
            )
        }


class Add(Scored):
    date: datetime.date
    home_team: Name
    away_team: Name
    postseason: bool = False


class Forfeit(Entry):
    winner: Name


class LeaveOut(Entry):
    """Its game counts for nothing."""


class Ruling(Section):
    """Changes a table, and no game or rating."""

    season: SeasonNumber
    date: datetime.date | None = None
    note: str = ""


class Deduct(Ruling):
    team: Name
    points: float


class Order(Ruling):
    teams: list[Name] = Field(min_length=2)


class Withdraw(Ruling):
    team: Name
    record: Literal["struck", "stands", "forfeits"]


class Corrections(Section):
    merge: dict[Name, Name] = Field(default_factory=dict)
    add: list[Add] = Field(default_factory=list)
    fix: list[Fix] = Field(default_factory=list)
    forfeit: list[Forfeit] = Field(default_factory=list)
    leave_out: list[LeaveOut] = Field(default_factory=list)
    deduct: list[Deduct] = Field(default_factory=list)
    order: list[Order] = Field(default_factory=list)
    withdraw: list[Withdraw] = Field(default_factory=list)


def load_corrections(path: Path | None) -> Corrections:
    return validated(Corrections, read_toml(path, "corrections") if path else {}, str(path))


def is_pending(ruling: Ruling, league: League) -> bool:
    return (ruling.date or datetime.date.min) > league.today()
