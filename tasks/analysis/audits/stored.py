"""The audits of a league's newest tables, forecasts and odds, as the archive has them."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date

from duckdb import DuckDBPyConnection

from rams_core.competition.season import SeasonState
from tasks.analysis.audits.findings import Findings
from tasks.analysis.audits.forecasts import audit_matching
from tasks.analysis.audits.odds import audit_odds
from tasks.analysis.audits.tables import audit_table
from tasks.analysis.competition.chances import OddsSet, outcome_titles, simulated
from tasks.analysis.competition.histories import stored_history
from tasks.analysis.competition.standings import standings_of
from tasks.analysis.competition.stored_tables import stored_setup
from tasks.analysis.competition.timeline import TableRecipe, Timeline, table_versions
from warehouse.forecasts import newest_set, stated_chances
from warehouse.games import league_games
from warehouse.odds_sets import odds_sets, stored_odds
from warehouse.rows import OddsDay
from warehouse.standings import champions_of, newest_sets, table_rows_of


def audit_stored(
    db: DuckDBPyConnection, league: str, seasons: Collection[int]
) -> Iterator[tuple[str, Findings]]:
    """Yields what was audited, with its findings, for some seasons or with none named for all.

    A table or a day's odds that the next run would make again is passed over.
    """
    for season, about in newest_sets(db, league).items():
        if season not in (seasons or [season]):
            continue
        games, setup = league_games(db, league, season), stored_setup(db, league, season)
        recipe = TableRecipe(league, season, games, setup, table_versions(setup))
        if about["fingerprint"] == recipe.fingerprint:
            table = standings_of(SeasonState.of(league, games, setup))
            stored = replace(table, teams=table_rows_of(db, about["standings_id"]))
            yield (
                f"The table of {season}",
                audit_table(stored, champions_of(db, about["standings_id"])),
            )
    if newest_set(db, league):
        history = stored_history(db, league)
        yield "The forecast", audit_matching(history)
        for season, days in odds_sets(db, league).items():
            if season in (seasons or [season]):
                yield from _audit_days(db, history, season, days)


def _audit_days(
    db: DuckDBPyConnection, history: Timeline, season: int, days: dict[date, OddsDay]
) -> Iterator[tuple[str, Findings]]:
    before = None
    for day in (day for day in history.days(season) if day in days):
        about, now, through = days[day], history.on(season, day), history.read_through(season, day)
        is_current = about["fingerprint"].startswith(history.basis(season, through))
        if not is_current or about["outcome_titles"] != outcome_titles(now):
            before = None
            continue
        made, forecasts = OddsSet(about, *stored_odds(db, about["odds_id"])), None
        is_today = history.is_read_by(through) and now.needs_a_forecast
        if is_today and about["fingerprint"] == history.fingerprint(now, through):
            # Single games are not stored, so the same seasons are played again.
            again, _ = simulated(
                now, history.forecaster(season).through(through), about["simulations"]
            )
            made, forecasts = made._replace(games=again.games), stated_chances(db, history.league)
        yield f"The odds of {day}", audit_odds(now, made, before, forecasts)
        before = made
