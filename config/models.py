"""What may be set, with its types and defaults."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    SecretStr,
    field_validator,
    model_validator,
)

from config.addresses import is_address
from config.rulebooks import RULEBOOKS, settings_in
from config.section import Section, Zone
from config.source import Source

Sport = Literal["football", "basketball", "soccer", "hockey", "baseball", "volleyball"]
FittedSet = Literal["nfl", "cfb", "epl", "mls", "mbb", "wbb", "nba", "nhl", "mlb", "internationals"]
# Whether a run stores every past game day, or only the last of each week.
Backfill = bool | Literal["weekly"]

MOST_SIMULATIONS = 10_000_000


class Fetch(Section):
    timeout_seconds: float = Field(default=30, gt=0)
    deadline_seconds: float = Field(default=300, gt=0)
    attempts: int = Field(default=4, ge=1, le=10)
    backoff_seconds: float = Field(default=1, ge=0)
    max_megabytes: float = Field(default=256, gt=0)
    pause_seconds: float = Field(default=0.5, ge=0, le=600)
    # ESPN turns away a client that gives no address.
    contact: str = Field(default="https://github.com/search?q=rams-ratings", pattern=r"^[!-~]+$")

    @property
    def max_bytes(self) -> int:
        return int(self.max_megabytes * 1_000_000)


class Schedule(Section):
    cron: str = "0 11 * * *"  # after the last American games of the day before
    timezone: Zone = "UTC"
    port: int = Field(default=4200, ge=1, le=65535)


class Status(Section):
    stale_hours: float = Field(default=36, gt=0, le=1e6)
    overdue_days: int = Field(default=3, ge=0)


Size = Annotated[float, Field(gt=0, le=1000)]
Share = Annotated[float, Field(ge=0, le=1)]


class ForecastConstants(Section):
    """The forecast's constants, as `rams tune` prints them."""

    level_sd: Size
    level_keep: Share
    season_sd: Size
    season_keep: Share
    conference_sd: Size
    drift: Size
    newcomer_sd: Size
    absent_keep: Share
    home_drift: Size
    surprise_cap: Size
    win_bonus: Size
    sharpness: Size
    mismatch: float = Field(default=0, ge=0, le=1000)


class Rating(Section):
    """All the settings that can move a rating."""

    sport: Sport | None = None
    window_days: int | None = Field(default=None, ge=1, le=36_525)
    ranked_division: str | None = None
    fictitious_game_weight: float | None = Field(default=None, ge=1e-6, le=1)
    score_variance: float | None = Field(default=None, ge=0.01, le=10_000)
    prior_width: float | None = Field(default=None, ge=0.01, le=10)
    home_advantage: float | None = Field(default=None, ge=-3, le=3)
    form_days: float | None = Field(default=None, ge=1)
    reference_teams: int | None = Field(default=None, ge=1)
    bubble: int | None = Field(default=None, ge=1)
    rpi_weights: tuple[Share, Share, Share] | None = None
    min_games: int | None = Field(default=None, ge=1)

    @field_validator("ranked_division")
    @classmethod
    def _in_lower_case(cls, name: str | None) -> str | None:
        return name.lower() if name else None

    @property
    def rating_settings(self) -> dict[str, Any]:
        """Returns the arguments of `rams_core.rate`."""
        return self.model_dump(include=set(Rating.model_fields), exclude_none=True)


class Forecasting(Rating):
    """What the forecasts and the odds go by."""

    forecast_like: FittedSet | None = None
    forecast_from: str | None = None
    forecast: ForecastConstants | None = None
    scores_only: bool = False
    simulations: int = Field(default=10_000, ge=1, le=MOST_SIMULATIONS)

    @property
    def forecast_settings(self) -> dict[str, Any]:
        """Returns the arguments of `rams_core.forecast`."""
        return {
            "sport": self.sport,
            "ranked_division": self.ranked_division,
            "constants": self.forecast.model_dump() if self.forecast else self.forecast_like,
            "scores_only": self.scores_only,
        }


class Competition(Section):
    """A league's own rules, its members and its rulings."""

    corrections: Path | None = None
    team_list: Path | None = None
    former_names: Path | None = None
    ineligible: tuple[str, ...] = ()
    rules: str | None = None
    # rams_core.competition.rules checks these four.
    table: dict[str, Any] | None = None
    playoffs: dict[str, Any] | None = None
    stages: list[dict[str, Any]] | None = None
    conferences: dict[str, Any] | None = None
    polls: dict[str, Path] = Field(default_factory=dict)

    @property
    def own_files(self) -> list[Path]:
        paths = self.corrections, self.team_list, self.former_names, *self.polls.values()
        return [path for path in paths if path]

    @field_validator("rules")
    @classmethod
    def _is_a_rulebook(cls, name: str | None) -> str | None:
        if name and name.lower() not in RULEBOOKS:
            raise ValueError(f"choose from {', '.join(RULEBOOKS)}")
        return name.lower() if name else None

    @field_validator("corrections", "team_list", "former_names", mode="before")
    @classmethod
    def _is_a_path(cls, path: Any) -> Any:
        if isinstance(path, str) and (is_address(path) or "?" in path):
            raise ValueError("it must be the path of a file, not an address")
        return path


class Presentation(Section):
    """What is shown of a league, and how."""

    title: str | None = None
    colour: str | None = None
    ranking: str | None = None  # by default a cup goes by standard_rank, and any other by RAMS
    ratings: tuple[str, ...] | None = None  # the methods that it stores, by default all

    @field_validator("colour")
    @classmethod
    def _is_a_colour(cls, text: str | None) -> str | None:
        if text and not re.fullmatch("#[0-9a-fA-F]{6}", text):
            raise ValueError(f"'{text}' is not a colour such as '#7a1f3d'")
        return text


class League(Presentation, Competition, Forecasting, Source):
    """Users write the keys of all these parts in one table."""

    @model_validator(mode="before")
    @classmethod
    def _takes_its_rule_books_settings(cls, values: Any) -> Any:
        return settings_in(values.get("rules")) | values if isinstance(values, dict) else values

    def _faults(self) -> dict[str, object]:
        return super()._faults() | {
            "give the knockout as playoffs or as stages, and not as both": (
                self.playoffs and any("split" not in stage for stage in self.stages or ())
            )
        }


class Reading(Section):
    """How one run treats what it has read before."""

    refresh: bool = False  # ask again even for what is settled
    accept_withdrawals: bool = False
    accept_scores: bool = False


class Settings(Section):
    data_dir: Path = Path("rams-data")
    report_dir: Path | None = None
    report_title: str = "Ratings"
    export_dir: SecretStr | None = Field(default=None, min_length=1)  # an address can hold a key
    dask_scheduler: str | None = None
    fetch: Fetch = Fetch()
    schedule: Schedule = Schedule()
    status: Status = Status()
    leagues: dict[str, League] = Field(default_factory=dict)
    # Those in the file that this command leaves alone. The report still describes them.
    _other_leagues: dict[str, League] | None = None

    _path: Path | None = None

    @property
    def path(self) -> Path | None:
        """Returns the file that the settings were read from."""
        return self._path

    def only(self, leagues: dict[str, League]) -> Self:
        narrowed = self.model_copy(update={"leagues": leagues})
        narrowed._other_leagues = self.listed_leagues
        return narrowed

    @property
    def listed_leagues(self) -> dict[str, League]:
        return self.leagues if self._other_leagues is None else self._other_leagues

    @property
    def every_league(self) -> dict[str, League]:
        return self.listed_leagues | self.leagues
