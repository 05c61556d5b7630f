"""Store the odds of each day that should have them, and whose games or rules have changed."""

import json
import logging
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pandas as pd

from config.models import League, Settings
from rams_core import GamesError
from rams_core.competition.season import SeasonState
from rams_core.forecasts.forecaster import Forecaster
from tasks.analysis.competition.chances import OddsSet, simulated
from tasks.analysis.competition.histories import stored_history
from tasks.analysis.competition.picks import keep_seasons
from tasks.analysis.competition.stakes import stakes_of, teams_at_stake, weightiest
from warehouse.files import open_master
from warehouse.forecasts import last_load, newest_set
from warehouse.odds_sets import add_odds, odds_sets
from warehouse.rows import OddsDay
from warehouse.standings import newest_sets

log = logging.getLogger("rams")

LEAST_WEEKLY_SIMULATIONS, MOST_WEEKLY_SIMULATIONS = 500, 2000
WEEKLY_GAMES = 3_000_000  # simulated, for each past day
STORED_STAKES = 8
GAMES_IN_A_JOB = 15_000_000  # so that a large league's weeks are shared among the cores


@dataclass(frozen=True, eq=False)
class DayToSimulate:
    now: SeasonState
    day: date  # the last whose results it reads
    simulations: int
    about: OddsDay  # as it is stored if no odds can be made
    is_today: bool


class OddsJob:
    """Not a dataclass, which Prefect would walk through."""

    def __init__(self, forecaster: Forecaster, days: list[DayToSimulate]) -> None:
        self.forecaster, self.days = forecaster, days
        self.league, self.season = days[0].now.league, days[0].now.season


def plan_odds(settings: Settings, name: str, every_day: bool) -> Iterator[OddsJob]:
    """Yields jobs for the current seasons' newest day, and for stored days that are outdated.

    A backfill adds every season's weeks.
    """
    league = settings.leagues[name]
    with open_master(settings.data_dir) as db:
        if not ((made := newest_set(db, name)) and newest_sets(db, name)):
            return
        is_forecast = made["load_id"] == last_load(db, name)
        history, stored = stored_history(db, name), odds_sets(db, name)
    current, forecaster, start = history.season_at(history.last_day), None, 0
    for season in sorted(set(history.setups).intersection(league.seasons or history.setups)):
        own, days, due = stored.get(season, {}), history.days(season), list[DayToSimulate]()
        wanted = {days[-1]} if every_day or season >= current or own else set()
        if every_day:
            wanted |= {*own.keys() & set(days), *history.week_ends(season)}
        weekly = _weekly_simulations(league, len(history.on(season, days[-1]).games))
        for day in own.keys() & set(days):
            basis = history.basis(season, history.read_through(season, day))
            is_current = own[day]["fingerprint"].startswith(basis)
            is_counted = weekly <= own[day]["simulations"] <= league.simulations
            if not (own[day]["refusal"] or (is_current and is_counted)):
                wanted.add(day)
        for day in sorted(wanted):
            now, held = history.on(season, day), own.get(day)
            is_newest_lost = day == days[-1] and day != max(own, default=day)
            about = OddsDay(
                league=name,
                season=season,
                as_of=day,
                newest_as_of=days[-1],
                simulations=0,
                outcome_titles="[]",
                stakes="[]",
            )
            if why := _refusal(now, is_forecast):
                if day == days[-1]:
                    log.info("%s", why)
                is_shown = held or (own and day == days[-1])
                if is_shown and (not held or held["refusal"] != why or is_newest_lost):
                    store_odds(settings.data_dir, [taken_back(about, why)])
                continue
            is_today = season >= current and day == days[-1]
            count = league.simulations if is_today else weekly
            through = history.read_through(season, day)
            about["fingerprint"] = history.fingerprint(now, through)
            is_held = (
                held
                and held["fingerprint"] == about["fingerprint"]
                and count <= held["simulations"] <= league.simulations
            )
            if not is_held or is_newest_lost:
                due.append(DayToSimulate(now, through, count, about, is_today))
        games = sum(one.simulations * len(one.now.games) for one in due)
        size = max(2, len(due) * GAMES_IN_A_JOB // max(1, games))
        for some in (due[at : at + size] for at in range(0, len(due), size)):
            # Seasons may overlap, and a forecaster cannot walk back.
            is_stale = start != (start := history.first_remembered(season))
            if forecaster is None or is_stale or forecaster.has_passed(some[0].day):
                forecaster = history.forecaster(season)
            forecaster.through(some[0].day)
            yield OddsJob(forecaster.until(some[-1].day), some)


def _weekly_simulations(league: League, games: int) -> int:
    """Returns how many seasons are simulated for a past day."""
    affordable = max(LEAST_WEEKLY_SIMULATIONS, WEEKLY_GAMES // max(1, games))
    return min(league.simulations, MOST_WEEKLY_SIMULATIONS, affordable)


def _refusal(now: SeasonState, is_forecast: bool) -> str | None:
    try:
        now.check_odds()
    except GamesError as error:
        return str(error)
    return None if is_forecast else "The newest games could not be forecast."


def taken_back(about: OddsDay, why: str) -> OddsSet:
    """Returns a set with no odds, which hides those that can no longer be brought up to date."""
    return OddsSet({**about, "fingerprint": "", "refusal": why}, pd.DataFrame(), pd.DataFrame())


def simulate_season(job: OddsJob) -> list[OddsSet]:
    found = []
    for one in job.days:
        job.forecaster.through(one.day)
        watched = teams_at_stake(one.now, None) if one.is_today else None
        made, chances = simulated(one.now, job.forecaster, one.simulations, watched, one.is_today)
        games = [] if watched is None else weightiest(stakes_of(one.now, chances, watched))
        stakes = json.dumps(games[:STORED_STAKES], default=str)
        found.append(made._replace(about={**one.about, **made.about, "stakes": stakes}))
    return found


def store_odds(data_dir: Path, found: list[OddsSet]) -> None:
    with open_master(data_dir) as db:
        for made in found:
            add_odds(db, made.about, made.teams, made.odds)
            if made.seasons:
                keep_seasons(db, made.about, made.seasons)
