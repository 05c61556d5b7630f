"""Storing and reading forecasts. Like snapshots, they are only ever appended."""

from datetime import date
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from config.errors import RamsError
from warehouse.queries import Record, records
from warehouse.schema import NOW

if TYPE_CHECKING:
    import pandas as pd


def last_load(db: DuckDBPyConnection, league: str) -> int | None:
    load_id: int | None = records(
        db, "SELECT max(load_id) AS id FROM loads WHERE league = ?", league
    )[0]["id"]
    return load_id


def newest_set(db: DuckDBPyConnection, league: str) -> Record | None:
    query = "FROM forecast_sets WHERE league = ? ORDER BY forecast_id DESC LIMIT 1"
    return next(iter(records(db, query, league)), None)


def add_forecasts(
    db: DuckDBPyConnection,
    league: str,
    as_of: date | None,
    settings: str,
    calibration: str,
    games: "pd.DataFrame",
    teams: "pd.DataFrame",
) -> None:
    """A game whose day is before `as_of` keeps the forecast that it has: this one is too late."""
    ((forecast_id,),) = db.execute("SELECT count(*) + 1 FROM forecast_sets").fetchall()
    db.register("made", games)
    db.register("outlook", teams)
    db.execute(
        """INSERT INTO game_forecasts BY NAME SELECT $1 AS forecast_id, * FROM made
        ANTI JOIN (FROM forecasts WHERE league = $2 AND game_date < $3::DATE)
            USING (season, game_id)""",
        [forecast_id, league, as_of],
    )
    db.execute(
        "INSERT INTO team_forecasts BY NAME SELECT ? AS forecast_id, * FROM outlook", [forecast_id]
    )
    db.execute(
        f"INSERT INTO forecast_sets VALUES (?, ?, ?, {NOW}, ?, ?, ?::JSON)",
        [forecast_id, league, as_of, last_load(db, league), settings, calibration],
    )


def required_set(db: DuckDBPyConnection, league: str) -> Record:
    if (found := newest_set(db, league)) is None:
        raise RamsError(
            f"The warehouse has no forecasts for '{league}'. `rams run {league}` makes them."
        )
    return found


def coming_games(db: DuckDBPyConnection, league: str) -> list[Record]:
    query = """SELECT * EXCLUDE (home_score, away_score, status) FROM forecasts
        WHERE league = ? AND status = 'scheduled' AND game_date >= coalesce(?::DATE, game_date)
        ORDER BY game_date, game_id"""
    return records(db, query, league, required_set(db, league)["as_of"])


def projected_records(db: DuckDBPyConnection, league: str) -> list[Record]:
    query = """FROM projections WHERE league = ? QUALIFY season = max(season) OVER ()
        ORDER BY projected_wins DESC, forecast_rating DESC, team_id"""
    return records(db, query, league)


def raw_files(db: DuckDBPyConnection, league: str) -> list[list[str]]:
    """The files that each season's games were last changed by, newest first."""
    query = """SELECT raw_sha256s FROM loads WHERE load_id IN (
        SELECT max(load_id) FROM game_revisions WHERE league = ? GROUP BY season
    ) ORDER BY load_id DESC"""
    return [row["raw_sha256s"] for row in records(db, query, league)]
