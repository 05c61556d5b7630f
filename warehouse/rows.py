"""The stored rows that say what was made, and from what."""

from datetime import date, datetime
from typing import NotRequired, TypedDict


class StandingSet(TypedDict):
    standings_id: int
    league: str
    season: int
    as_of: date | None
    setup: str  # a `Setup`, in JSON
    fingerprint: str
    missing_games: int
    missing_names: list[str] | None


class Freeze(StandingSet):
    label: str
    snapshot_as_of: date
    frozen_at: datetime
    version: int


class CalibrationBin(TypedDict):
    stated: float
    happened: float
    games: int


class ForecastSet(TypedDict):
    forecast_id: int
    league: str
    as_of: date | None
    load_id: int
    settings: str  # in JSON
    calibration: list[CalibrationBin]
    fingerprint: str | None
    track_record: str | None  # in JSON


class OddsDay(TypedDict):
    """A row of odds_sets. Odds that are only asked for lack what storing adds."""

    league: str
    season: int
    as_of: date
    simulations: int
    outcome_titles: str  # in JSON
    odds_id: NotRequired[int]
    newest_as_of: NotRequired[date]
    stakes: NotRequired[str]  # in JSON
    tie_chances: NotRequired[str | None]  # likewise
    fingerprint: NotRequired[str]
    refusal: NotRequired[str | None]


class SeasonMark(TypedDict):
    """A season that the site has pages for."""

    league: str
    season: int
    first_year: int | None
    last_year: int | None
    overdue_through: date | None
    teams: int  # a checksum of their ids
    contest: str | None
    sport: str | None
    keeps_no_scores: bool | None
    rated_at: datetime | None
