"""A league's `Timeline`, from the archive or from a file."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection

from config.corrections import load_corrections
from config.errors import RamsError
from config.models import League
from rams_core.competition.setup import Setup, Shown
from rams_core.forecasts.checkpoints import STATE_CLASSES
from tasks.analysis.competition.league_setup import setups_of
from tasks.analysis.competition.timeline import Timeline
from tasks.analysis.forecasts.wider import stored_wider, wider_than
from warehouse.cache import Kind
from warehouse.forecasts import required_set
from warehouse.queries import stored_settings
from warehouse.readings import games_with_readings
from warehouse.standings import newest_sets

STATES = Kind("forecast", STATE_CLASSES)


def stored_history(
    db: DuckDBPyConnection, league: str, described: Mapping[str, Any] | None = None
) -> Timeline:
    """Returns its stored games and rules, with the last run's settings unless others are
    `described` as a set of forecasts stores them."""
    described = described or stored_settings(required_set(db, league))
    settings = {key: value for key, value in described.items() if key not in ("version", "wider")}
    games, tables = games_with_readings(db, league), newest_sets(db, league)
    setups = {season: Setup.model_validate_json(row["setup"]) for season, row in tables.items()}
    wider = stored_wider(db, games, described.get("wider"), setups)
    return Timeline(league, games, setups, settings, wider, STATES.beside(db, league))


def file_history(
    league: League,
    games: pd.DataFrame,
    source: str,
    shown: Mapping[int, Shown] | None = None,
    others: Mapping[str, pd.DataFrame] | None = None,
    merges: Mapping[str, str] | None = None,
) -> Timeline:
    """Returns a file's history. Its forecast also learns from the games of any `others`."""
    if games["game_date"].isna().any():
        raise RamsError(f"{source} has no dates, which forecasts and odds need.")
    setups = setups_of(league, load_corrections(league.corrections), games, shown)
    wider = wider_than(games, others, merges or {}, setups) if others else None
    return Timeline(source, games, setups, league.forecast_settings, wider)
