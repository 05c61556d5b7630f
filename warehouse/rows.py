"""The rows that pass between folders. Each declares the columns that code reads by name."""

from datetime import date, datetime
from typing import NotRequired, TypedDict


class Team(TypedDict):
    team_id: str
    team: str


class Member(Team):
    """A team, with the parts of its league that it is in."""

    division: str | None
    conference: str | None
    group_name: str | None


class TableTeam(Member):
    """A row of `team_standings`."""

    played: int
    wins: int
    losses: int
    ties: int
    overtime_losses: int
    forfeit_losses: int
    points_for: float
    score_difference: float
    table_points: float | None
    points_deducted: float | None
    win_percentage: float
    games_behind: float | None
    group_rank: int | None
    conference_rank: int | None
    seed: int | None
    zone: str | None
    decided_by: str | None


class TeamOutlook(Team):
    """A row of `team_outlooks`."""

    forecast_rating: float
    projected_wins: float
    projected_points: float | None
    games_left: int
    remaining_schedule: float | None
    wins_so_far: int | None  # which odds of formats 1 and 2 lack


class Fixture(TypedDict):
    game_id: str
    game_date: date
    home_team_id: str
    home_team: str
    away_team_id: str
    away_team: str


class Result(Fixture):
    """A row of `upsets`."""

    season: int
    is_neutral: bool
    home_score: float
    away_score: float
    p_winner: float


class Game(Result):
    """A row of `games`, with its likelihoods. Its scores are null until it is played."""

    status: str
    stage: str
    round: str | None
    match_number: str | None
    start_time: str | None
    is_unscored: bool | None
    decided_in: str | None
    shootout_winner: str | None
    shootout_score: str | None
    winner_team_id: str | None
    is_owed: bool
    p_loser: float | None
    lor: float | None


class Forecast(Fixture):
    """A row of `forecast_versions`. That of a mere pairing has no id, day, season or week."""

    season: int
    week: int | None
    is_neutral: bool
    p_home_win: float
    p_tie: float
    p_away_win: float
    expected_margin: float
    margin_sd: float
    expected_home_score: float | None
    expected_away_score: float | None
    scorelines: list[dict[str, float]] | None
    p_over_2_5: float | None


class Stake(Fixture, Team):
    """What one game's result would make of one team's chance of one outcome."""

    as_of: date
    outcome: str
    probability: float
    p_if_home_win: float | None
    p_if_tie: float | None
    p_if_away_win: float | None
    swing: float | None
    root_for: str | None


class OfSeason(TypedDict):
    league: str
    season: int


class StandingSet(OfSeason):
    standings_id: int
    as_of: date | None
    setup: str  # a `Setup`, in JSON
    fingerprint: str
    missing_games: int
    missing_names: list[str] | None
    progress: str | None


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


class OddsDay(OfSeason):
    """A row of odds_sets. Odds that are only asked for lack what storing adds."""

    as_of: date
    simulations: int
    outcome_titles: str  # in JSON
    odds_id: NotRequired[int]
    newest_as_of: NotRequired[date]
    stakes: NotRequired[str]  # in JSON
    tie_chances: NotRequired[str | None]  # likewise, as are the next two
    opponents: NotRequired[str | None]
    fields: NotRequired[str | None]
    fingerprint: NotRequired[str]
    refusal: NotRequired[str | None]


class SeasonMark(OfSeason):
    """A season that the site has pages for."""

    first_year: int
    last_year: int
    overdue_through: date | None
    teams: int  # a checksum of their ids
    contest: str | None
    sport: str | None
    keeps_no_scores: bool | None
    rated_at: datetime | None
