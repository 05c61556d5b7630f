"""Stored tables, and the frozen ones among them. Both are appended, and never changed."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from config.errors import RamsError
from rams_core.progress import Progress
from warehouse.queries import records
from warehouse.rows import Freeze, Member, StandingSet, TableTeam
from warehouse.schema import NOW

if TYPE_CHECKING:
    import pandas as pd


def newest_sets(db: DuckDBPyConnection, league: str) -> dict[int, StandingSet]:
    query = "FROM newest_standing_sets WHERE league = ? ORDER BY season"
    return {row["season"]: row for row in records(db, query, league)}


def progress_of(db: DuckDBPyConnection, league: str, season: int) -> Progress:
    query = "SELECT progress FROM season_progress WHERE league = ? AND season = ?"
    row = db.execute(query, [league, season]).fetchone()
    return Progress(row[0]) if row else Progress.NOT_BEGUN  # it may have only a draw


def season_teams(db: DuckDBPyConnection, league: str, season: int) -> list[Member]:
    return records(db, "FROM teams WHERE league = ? AND season = ?", league, season)


def add_standings(
    db: DuckDBPyConnection,
    league: str,
    season: int,
    as_of: date | None,
    setup: str,
    fingerprint: str,
    teams: pd.DataFrame | None,
    missing_games: int,
    missing_names: Sequence[str] = (),
    progress: str | None = None,
) -> int:
    """Returns the number of the new set. One with None for teams takes the season's table back."""
    about = missing_games, teams is None, missing_names, progress
    ((number,),) = db.execute(
        f"""INSERT INTO standing_sets
        SELECT coalesce(max(standings_id), 0) + 1, ?, ?, ?, ?, ?, {NOW}, ?, ?, ?, ?
        FROM standing_sets RETURNING standings_id""",
        [league, season, as_of, setup, fingerprint, *about],
    ).fetchall()
    if teams is not None and len(teams):
        db.register("placed", teams.assign(standings_id=number))
        db.execute("INSERT INTO team_standings BY NAME FROM placed")
    return int(number)


def stored_polls(
    db: DuckDBPyConnection, league: str, season: int
) -> dict[str, dict[date | None, dict[str, float]]]:
    """Returns each team's rank, by poll, day and id."""
    polls: dict[str, dict[date | None, dict[str, float]]] = {}
    query = "SELECT poll, as_of, team_id, rank FROM polls WHERE league = ? AND season = ?"
    for poll, day, team_id, rank in db.execute(
        f"{query} ORDER BY ALL", [league, season]
    ).fetchall():
        polls.setdefault(poll, {}).setdefault(day, {})[team_id] = rank
    return polls


def add_outcome(
    db: DuckDBPyConnection,
    standings_id: int,
    games: pd.DataFrame,
    titles: pd.DataFrame,
    polls: pd.DataFrame,
) -> None:
    """Stores a table's champions and polls, and what the games' own rows do not say of them."""
    flagged = games["is_postseason"].map({True: "playoffs", False: "regular"})
    is_told = ((games["stage"] != flagged) | ~games["is_owed"]) & games["game_id"].notna()
    stages = games[is_told][["game_id", "stage", "is_owed"]]
    for table, rows in (("game_stages", stages), ("titles", titles), ("poll_ranks", polls)):
        if len(rows):
            db.register("decided", rows.assign(standings_id=standings_id))
            db.execute(f"INSERT INTO {table} BY NAME FROM decided")


def add_freeze(db: DuckDBPyConnection, label: str, snapshot_id: int, standings_id: int) -> None:
    db.execute(f"INSERT INTO freezes VALUES (?, ?, ?, {NOW})", [label, snapshot_id, standings_id])


def freezes(db: DuckDBPyConnection, league: str, season: int | None = None) -> list[Freeze]:
    """Returns a league's freezes, oldest first."""
    query = """SELECT label, s.*, version, snapshots.as_of AS snapshot_as_of,
            freezes.created_at AS frozen_at
        FROM freezes JOIN standing_sets AS s USING (standings_id) JOIN snapshots USING (snapshot_id)
        WHERE s.league = ? AND s.season = coalesce(?::INTEGER, s.season)
        ORDER BY s.season, standings_id"""
    return records(db, query, league, season)


def find_freeze(db: DuckDBPyConnection, league: str, label: str, season: int | None) -> Freeze:
    """Returns the freeze with a label. If several seasons have it, that is the last season's."""
    own = {row["label"].casefold(): row for row in freezes(db, league, season)}
    if label.strip().casefold() not in own:
        known = ", ".join(f"'{row['label']}'" for row in own.values())
        remedy = f"Choose from {known}." if known else "`rams freeze` names one."
        raise RamsError(f"{league} has no official ranking '{label}'. {remedy}")
    return own[label.strip().casefold()]


def table_rows_of(db: DuckDBPyConnection, standings_id: int) -> list[TableTeam]:
    query = (
        "SELECT * EXCLUDE (standings_id) FROM team_standings WHERE standings_id = ? ORDER BY rowid"
    )
    return records(db, query, standings_id)


def champions_of(db: DuckDBPyConnection, standings_id: int) -> list[str]:
    query = "SELECT team_id FROM titles WHERE standings_id = ?"
    return [team for (team,) in db.execute(query, [standings_id]).fetchall()]


def stored_shortfall(db: DuckDBPyConnection, league: str, season: int) -> tuple[int, list[str]]:
    """Returns how many results the season lacks by its newest table, and the names of some."""
    query = """SELECT missing_games, missing_names FROM standing_sets
        ANTI JOIN freezes USING (standings_id)
        WHERE league = ? AND season = ? ORDER BY standings_id DESC LIMIT 1"""
    for newest in records(db, query, league, season):
        return newest["missing_games"] or 0, newest["missing_names"] or []
    return 0, []
