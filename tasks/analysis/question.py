"""What a reader asks of a league: which day, which teams, and on what suppositions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Any, cast

from pydantic import field_validator

from config.clock import utc_moment
from config.errors import RamsError
from config.section import Section
from rams_core.methods.catalogue import METHODS
from tasks.analysis.forecasts.adjustments import Adjustments
from tasks.analysis.ratings.orderings import ordering_by
from warehouse.queries import AnyRow
from warehouse.rankings import When


@dataclass(frozen=True)
class Part:
    """One division, conference or group of a league, or else all of it."""

    chosen: dict[str, str] = field(default_factory=dict)  # the name of each kind, widest first

    def among(self, teams: Sequence[AnyRow]) -> list[AnyRow]:
        """Returns those of `teams` that are in this part, in any letter case."""
        for kind, name in self.chosen.items():
            column = "group_name" if kind == "group" else kind
            names = sorted({team[column] for team in teams} - {None})
            teams = [team for team in teams if (team[column] or "").casefold() == name.casefold()]
            if not teams:
                choice = f"Choose from {', '.join(names)}." if names else "The league has none."
                raise RamsError(f"There is no {kind} '{name}'. {choice}")
        return list(teams)


class Question(Section):
    """Each field is a command's option, and a keyword in Python, of the same name."""

    season: int | None = None
    as_of: date | None = None
    week: int | None = None
    version: int | None = None
    published_at: datetime | None = None
    official: str | None = None

    division: Any = None  # a frame may give these three as numbers
    conference: Any = None
    group: Any = None
    by: str | None = None
    top: int | None = None
    format: str | None = None

    what_if: Sequence[str] = ()
    field: str | None = None
    poll: Sequence[str] = ()
    simulations: int | None = None
    adjust: Any = None  # these two are checked by `Adjustments`
    ratings: Any = None

    @field_validator("published_at", mode="before")
    @classmethod
    def _in_utc(cls, moment: Any) -> datetime | None:
        return moment and utc_moment(str(moment))

    @field_validator("what_if", "poll", mode="before")
    @classmethod
    def _as_texts(cls, given: Any) -> list[str]:
        return [str(given)] if given and isinstance(given, str | Path) else [*map(str, given or ())]

    @field_validator("top")
    @classmethod
    def _above_zero(cls, top: int | None) -> int | None:
        if top is not None and top < 1:
            raise RamsError("top must be 1 or more.")
        return top

    @property
    def when(self) -> When:
        return cast(When, self.model_dump(include=set(When.__annotations__), exclude_none=True))

    @property
    def part(self) -> Part:
        names = {"division": self.division, "conference": self.conference, "group": self.group}
        return Part({kind: str(name) for kind, name in names.items() if name is not None})

    @property
    def adjustments(self) -> Adjustments:
        return Adjustments(self.adjust, self.ratings)

    @property
    def whose_field(self) -> tuple[str | None, Path | None]:
        """Returns the name of whoever chooses the field, and the file of a poll to seed it by."""
        if len(self.poll) > 1:
            raise RamsError("A field is seeded by one poll.")
        return self.field, Path(self.poll[0]) if self.poll else None

    def methods_shown(self, by: str) -> set[str]:
        """Returns the methods that a ranking in some order needs. Only a table leaves any out."""
        return ordering_by(by).methods if self.format == "table" else set(METHODS)

    def refuse(self, reason: str, *keys: str) -> None:
        """Raises an error with that reason if any of these was given."""
        for key in keys:
            if getattr(self, key):
                raise RamsError(f"{reason}, so it takes no {key}.")
