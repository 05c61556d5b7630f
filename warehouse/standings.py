"""Stored tables, and the frozen ones among them. Both are appended, and never changed."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from config.errors import RamsError
from rams_core.progress import Progress
from warehouse.appending import append_set
from warehouse.queries import first_column, first_value, records
from warehouse.rows import Freeze, Member, StandingSet, TableTeam

if TYPE_CHECKING:
    import pandas as pd

    from rams_core.competition.setup import Setup


def newest_sets(db: DuckDBPyConnection, league: str) -> dict[int, StandingSet]:
    query = "FROM newest_standing_sets WHERE league = ? ORDER BY season"
    return {row["season"]: row for row in records(db, query, league)}


def progress_of(db: DuckDBPyConnection, league: str, season: int) -> Progress:
    query = "SELECT progress FROM season_progress WHERE league = ? AND season = ?"
    # A season may have only a draw.
    return Progress(first_value(db, query, league, season) or Progress.NOT_BEGUN)


def season_teams(db: DuckDBPyConnection, league: str, season: int) -> list[Member]:
    return records(db, "FROM teams WHERE league = ? AND season = ?", league, season)


def add_standings(
    db: DuckDBPyConnection, setup: Setup, parts: Mapping[str, pd.DataFrame], **columns: object
) -> int:
    """Returns the number of the new set. One with no `parts` takes the season's table back."""
    described = setup.model_dump_json(exclude_defaults=True)
    return append_set(
        db, "standing_sets", parts, setup=described, is_withdrawn=not parts, **columns
    )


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
    by_label = {row["label"].casefold(): row for row in freezes(db, league, season)}
    if label.strip().casefold() not in by_label:
        known = ", ".join(f"'{row['label']}'" for row in by_label.values())
        remedy = f"Choose from {known}." if known else "`rams freeze` names one."
        raise RamsError(f"{league} has no official ranking '{label}'. {remedy}")
    return by_label[label.strip().casefold()]


def table_rows_of(db: DuckDBPyConnection, standings_id: int) -> list[TableTeam]:
    return records(
        db,
        "SELECT * EXCLUDE (standings_id) FROM team_standings WHERE standings_id = ? ORDER BY rowid",
        standings_id,
    )


def champions_of(db: DuckDBPyConnection, standings_id: int) -> list[str]:
    return first_column(db, "SELECT team_id FROM titles WHERE standings_id = ?", standings_id)


def stored_shortfall(db: DuckDBPyConnection, league: str, season: int) -> tuple[int, list[str]]:
    """Returns how many results the season lacks by its newest table, and the names of some."""
    query = """SELECT coalesce(missing_games, 0), coalesce(missing_names, []) FROM standing_sets
        ANTI JOIN freezes USING (standings_id)
        WHERE league = ? AND season = ? ORDER BY standings_id DESC LIMIT 1"""
    return db.execute(query, [league, season]).fetchone() or (0, [])
