"""What may be set, with its types and defaults."""

import re
from datetime import date, datetime
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    SecretStr,
    field_validator,
    model_validator,
)

Sport = Literal["football", "basketball", "soccer", "hockey", "baseball"]
DateOrder = Literal["dmy", "mdy", "ymd"]
SeasonNumber = Annotated[int, Field(ge=1, le=9999)]

# The first zone to reach each new day: no real result can be dated later than today there.
EARLIEST_ZONE = "Pacific/Kiritimati"

RATING_SETTINGS = {
    "sport",
    "ranked_division",
    "fictitious_game_weight",
    "score_variance",
    "prior_width",
    "home_advantage",
    "form_days",
    "reference_teams",
}


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                (nearest,) = get_close_matches(key.lower(), cls.model_fields, n=1, cutoff=0)
                raise ValueError(f"unknown setting '{key}'. The nearest known one is '{nearest}'")
        return values


class Fetch(Section):
    timeout_seconds: float = Field(default=30, gt=0)
    deadline_seconds: float = Field(default=300, gt=0)
    attempts: int = Field(default=4, ge=1, le=10)
    backoff_seconds: float = Field(default=1, ge=0)
    max_megabytes: float = Field(default=256, gt=0)

    @property
    def max_bytes(self) -> int:
        return int(self.max_megabytes * 1_000_000)


def _known_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise ValueError(f"'{name}' is not a time zone such as 'Europe/London'") from None


Zone = Annotated[str, AfterValidator(_known_zone)]


class Schedule(Section):
    cron: str = "0 11 * * *"  # after the last American games of the day before
    timezone: Zone = "UTC"
    port: int = Field(default=4200, ge=1, le=65535)


class Status(Section):
    stale_hours: float = Field(default=36, gt=0, le=1e6)
    overdue_days: int = Field(default=3, ge=0)


class League(Section):
    feed: Literal["table", "nflverse", "cfbfastr"] = "table"
    # An address can hold a token. As a secret, it stays out of Prefect's record of parameters.
    url: SecretStr = Field(min_length=1)
    sport: Sport | None = None
    seasons: tuple[SeasonNumber, ...] | None = Field(default=None, min_length=1)
    first_season: int | None = Field(default=None, ge=1800)
    timezone: Zone | None = None
    ranked_division: str | None = None
    fictitious_game_weight: float = Field(default=0.5, ge=1e-6, le=0.5)
    score_variance: float | None = Field(default=None, ge=0.01, le=10_000)
    prior_width: float | None = Field(default=None, ge=0.01, le=10)
    home_advantage: float | None = Field(default=None, ge=-3, le=3)
    form_days: float | None = Field(default=None, ge=1)
    reference_teams: int | None = Field(default=None, ge=1)
    date_order: DateOrder | None = None
    season_start: str | None = None
    corrections: Path | None = None

    @field_validator("season_start")
    @classmethod
    def _is_a_day_of_the_year(cls, text: str | None) -> str | None:
        try:
            return text and date.fromisoformat(f"2000-{text}").strftime("%m-%d")
        except ValueError:
            raise ValueError(f"'{text}' is not a month and day such as '08-01'") from None

    @field_validator("ranked_division")
    @classmethod
    def _in_lower_case(cls, name: str | None) -> str | None:
        return name.lower() if name else None

    @model_validator(mode="after")
    def _knows_which_files(self) -> Self:
        if self.has_file_per_season and not (self.seasons or self.first_season):
            raise ValueError("a url with {season} needs 'seasons' or 'first_season'")
        return self

    @property
    def has_file_per_season(self) -> bool:
        return "{season}" in self.url.get_secret_value()

    @property
    def rating_settings(self) -> dict[str, Any]:
        """The arguments of `rams_core.rate`: all the settings that can move a rating."""
        return self.model_dump(include=RATING_SETTINGS, exclude_none=True)

    def today(self) -> date:
        return datetime.now(ZoneInfo(self.timezone or EARLIEST_ZONE)).date()


class Settings(Section):
    data_dir: Path = Path("rams-data")
    fetch: Fetch = Fetch()
    schedule: Schedule = Schedule()
    status: Status = Status()
    leagues: dict[str, League] = {}


def is_address(url: str) -> bool:
    """Whether a league's `url` is fetched over the network, rather than being a path."""
    return re.match(r"[a-z][a-z0-9+.-]+://", url, re.IGNORECASE) is not None
