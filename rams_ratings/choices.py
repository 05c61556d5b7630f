"""A caller's choice of snapshots and seasons, however it is typed."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any, cast

from pydantic import field_validator

from config.clock import utc_moment
from config.models import Section
from config.settings import validated
from tasks.analysis.parts import Part, Question
from warehouse.rankings import When


class _Choice(Section):
    season: int | None = None
    as_of: date | None = None
    week: int | None = None
    version: int | None = None
    published_at: datetime | None = None

    @field_validator("published_at", mode="before")
    @classmethod
    def _in_utc(cls, moment: Any) -> datetime | None:
        return moment and utc_moment(str(moment))


def snapshot_of(choice: Mapping[str, Any] | str | date | None) -> When:
    """Keywords, or text as `rams diff` takes it: a day, a day and @version, or @version."""
    if isinstance(choice, str | date):
        day, at, version = str(choice).partition("@")
        choice = ({"as_of": day} if day or not at else {}) | ({"version": version} if at else {})
    return cast(When, validated(_Choice, dict(choice or {}), "").model_dump(exclude_none=True))


def season_of(season: Any) -> int | None:
    return snapshot_of({"season": season}).get("season")


def seasons_of(seasons: Any) -> list[int]:
    is_one = isinstance(seasons, str) or not hasattr(seasons, "__iter__")
    return list(filter(None, map(season_of, [seasons] if is_one else seasons)))


def part_of(choice: dict[str, Any]) -> Part:
    """Takes its keywords out of `choice`."""
    return Part(*(choice.pop(kind, None) for kind in ("division", "conference", "group")))


def changes_of(what_if: Sequence[str] | None) -> Sequence[str]:
    return [what_if] if isinstance(what_if, str) else what_if or ()


def question_of(choice: dict[str, Any]) -> Question:
    when = snapshot_of({key: choice.pop(key, None) for key in ("season", "as_of")})
    changes = changes_of(choice.pop("what_if", None))
    return Question(part_of(choice), when.get("season"), when.get("as_of"), changes, **choice)
