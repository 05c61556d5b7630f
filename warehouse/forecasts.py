"""Storing and reading forecasts. Like snapshots, they are only ever appended."""

from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from config.errors import RamsError
from warehouse.queries import Row, first_record, first_value, records
from warehouse.rows import Forecast, ForecastSet

if TYPE_CHECKING:
    import pandas as pd


def last_load(db: DuckDBPyConnection, league: str) -> int | None:
    return first_value(db, "SELECT max(load_id) FROM loads WHERE league = ?", league)


def newest_set(db: DuckDBPyConnection, league: str) -> ForecastSet | None:
    return first_record(
        db, "FROM forecast_sets WHERE league = ? ORDER BY forecast_id DESC LIMIT 1", league
    )


def made_ahead(db: DuckDBPyConnection, league: str) -> "pd.DataFrame":
    query = """SELECT season, game_id, expected_margin, p_home_win, p_tie FROM forecasts
        WHERE league = ? AND status = 'final' ORDER BY ALL"""
    return db.execute(query, [league]).df()


def stranded_games(db: DuckDBPyConnection, league: str) -> "pd.DataFrame":
    """Returns games that were forecast, and whose last known key no game has now.

    Each has its key as forecast, the `new_` one, and the load that ended that, `ended_by`.
    """
    query = """WITH moves AS (
            FROM game_moves WHERE league = $1 QUALIFY load_id = max(load_id) OVER (
                PARTITION BY season, game_id, home_team_id, away_team_id
            )
        ), known AS (
            SELECT DISTINCT
                season, game_id, home_team_id, away_team_id,
                coalesce(new_season, season) AS new_season,
                coalesce(new_game_id, game_id) AS new_game_id,
                coalesce(new_home_team_id, home_team_id) AS new_home_team_id,
                coalesce(new_away_team_id, away_team_id) AS new_away_team_id,
                coalesce(is_turned, false) AS is_turned
            FROM game_forecasts
            LEFT JOIN moves USING (season, game_id, home_team_id, away_team_id)
            WHERE forecast_id IN (SELECT forecast_id FROM forecast_sets WHERE league = $1)
        ), endings AS (
            SELECT
                season AS new_season, game_id AS new_game_id,
                home_team_id AS new_home_team_id, away_team_id AS new_away_team_id,
                arg_max_null(next_load_id, revision) AS ended_by
            FROM (
                SELECT *, lead(load_id) OVER (PARTITION BY season, game_id ORDER BY revision)
                    AS next_load_id
                FROM game_revisions WHERE league = $1
            ) WHERE NOT is_withdrawn GROUP BY ALL
        )
        FROM known JOIN endings USING (new_season, new_game_id, new_home_team_id, new_away_team_id)
        WHERE ended_by IS NOT NULL"""
    return db.execute(query, [league]).df()


def required_set(db: DuckDBPyConnection, league: str) -> ForecastSet:
    if (made := newest_set(db, league)) is None:
        raise RamsError(
            f"The archive has no forecasts for '{league}'. `rams run {league}` makes them."
        )
    return made


def coming_games(db: DuckDBPyConnection, made: ForecastSet) -> list[Forecast]:
    """Returns the coming games by the newest forecasts, which may have read results of a game's own
    day."""
    query = """SELECT * EXCLUDE (home_score, away_score, status) FROM forecast_versions
        WHERE forecast_id = ? AND status = 'scheduled' AND game_date >= coalesce(as_of, game_date)
        ORDER BY game_date, game_id"""
    return records(db, query, made["forecast_id"])


def stated_chances(db: DuckDBPyConnection, league: str) -> "pd.DataFrame":
    """Returns the league's newest forecasts of games, as they were made."""
    query = """FROM game_forecasts
        WHERE forecast_id = (SELECT max(forecast_id) FROM forecast_sets WHERE league = ?)"""
    return db.execute(query, [league]).df()


def week_of(db: DuckDBPyConnection, league: str, season: int, week: int) -> list[Forecast]:
    query = """SELECT * EXCLUDE (home_score, away_score, status) FROM forecasts
        WHERE league = ? AND season = ? AND week = ? ORDER BY game_date, game_id"""
    return records(db, query, league, season, week)


def games_left(db: DuckDBPyConnection, made: ForecastSet) -> int:
    """Returns how many games were forecast: coming, overdue or postponed."""
    query = "SELECT count(*) AS games FROM game_forecasts WHERE forecast_id = ?"
    return int(records(db, query, made["forecast_id"])[0]["games"])


def projected_records(db: DuckDBPyConnection, made: ForecastSet) -> list[Row]:
    """Returns the projected records of the last season, and of any other that has games to come."""
    query = """SELECT league, as_of, t.*
        FROM team_forecasts AS t JOIN forecast_sets USING (forecast_id)
        WHERE forecast_id = $1 QUALIFY season = max(season) OVER () OR season IN (
            SELECT season FROM game_forecasts WHERE forecast_id = $1 AND game_date >= as_of
        )
        ORDER BY season, projected_points DESC, projected_wins DESC,
            forecast_rating DESC, team_id"""
    return records(db, query, made["forecast_id"])
