"""The record of runs, and what it says of each league's health."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Literal, TypedDict, cast

from duckdb import DuckDBPyConnection

from warehouse.queries import Row, first_column, first_value, records
from warehouse.schema import NOW


class LastRuns(TypedDict):
    last_success_at: datetime | None
    last_error_at: datetime | None
    last_error: str | None
    is_success: bool | None
    notices: list[str]
    last_result_date: date | None


def failed_audits(db: DuckDBPyConnection, league: str) -> list[str]:
    """Returns the names of those that the league's last run failed."""
    query = """SELECT audit FROM audits WHERE league = $1 AND NOT is_passed
        AND run_id = (SELECT max(run_id) FROM runs WHERE league = $1) ORDER BY audit"""
    return first_column(db, query, league)


def snapshots_since(db: DuckDBPyConnection, snapshot_id: int) -> list[Row]:
    """Returns a row for each league that has later snapshots."""
    query = """SELECT league, count(*) AS snapshots, list_sort(list(DISTINCT season)) AS seasons,
            max(snapshot_id) AS last_snapshot_id
        FROM snapshots WHERE snapshot_id > ? GROUP BY league ORDER BY league"""
    return records(db, query, snapshot_id)


def last_fingerprint(db: DuckDBPyConnection, league: str) -> str | None:
    """Returns that of the recipe with which the league's last run ended, if that run succeeded."""
    query = """SELECT arg_max_null(if(is_success, inputs_hash, NULL), run_id) FROM runs
        WHERE league = ?"""
    return first_value(db, query, league)


def current_leagues(db: DuckDBPyConnection, table: Literal["snapshots", "runs"]) -> list[str]:
    """Returns the leagues that have been rated, or that have been run, and are not retired."""
    return first_column(
        db, f"SELECT league FROM {table} EXCEPT SELECT league FROM retired_leagues ORDER BY 1"
    )


def record_retirement(db: DuckDBPyConnection, league: str) -> None:
    db.execute(
        f"INSERT INTO retirements SELECT ?, coalesce(max(run_id), 0), {NOW} FROM runs", [league]
    )


def last_runs(db: DuckDBPyConnection, league: str) -> LastRuns:
    query = """SELECT
            max(finished_at) FILTER (is_success) AS last_success_at,
            max(finished_at) FILTER (NOT is_success) AS last_error_at,
            arg_max(error, run_id) AS last_error,
            arg_max(is_success, run_id) AS is_success,
            coalesce(arg_max(notices, run_id), []) AS notices,
            (SELECT max(game_date) FROM game_days WHERE league = $1) AS last_result_date
        FROM runs WHERE league = $1"""
    return cast(LastRuns, records(db, query, league)[0])


def whole_run_failed(db: DuckDBPyConnection, league: str, seasons: Sequence[int] | None) -> bool:
    """Returns whether the last run that covered all of `seasons` failed. None means every
    season."""
    query = """SELECT NOT arg_max(is_success, run_id) FROM runs
        WHERE league = ? AND (seasons IS NULL OR list_has_all(seasons, ?::INTEGER[]))"""
    return bool(first_value(db, query, league, seasons))


def overdue_games(db: DuckDBPyConnection, league: str, before: date) -> list[Row]:
    """Returns games still scheduled for an earlier day, from the last season with a result on."""
    query = """SELECT game_id, game_date, home_team, away_team FROM games
        WHERE league = $1 AND status = 'scheduled' AND game_date < $2
            AND season >= (SELECT coalesce(max(season), 0) FROM game_days WHERE league = $1)
            AND (season, game_id) NOT IN (
                SELECT (season, game_id) FROM game_stages
                JOIN newest_standing_sets USING (standings_id) WHERE league = $1 AND NOT is_owed
            )
        ORDER BY game_date, game_id"""
    return records(db, query, league, before)
