"""Store the odds of each day that should have them, and whose games or rules have changed."""

import json
import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from itertools import islice
from pathlib import Path

import pandas as pd

from config.models import League, Settings
from rams_core import GamesError
from rams_core.competition.season import SeasonState
from rams_core.forecasts.forecaster import Forecaster
from tasks.analysis.competition.chances import OddsSet, simulated
from tasks.analysis.competition.college import fields_of
from tasks.analysis.competition.histories import stored_history
from tasks.analysis.competition.picks import keep_seasons
from tasks.analysis.competition.stakes import stakes_of, teams_at_stake, weightiest
from tasks.analysis.competition.timeline import OddsRecipe, Timeline
from warehouse.appending import append_set
from warehouse.files import open_master
from warehouse.forecasts import last_load, newest_set
from warehouse.odds_sets import odds_sets
from warehouse.rows import OddsDay
from warehouse.standings import newest_sets

log = logging.getLogger("rams")

LEAST_WEEKLY_SIMULATIONS, MOST_WEEKLY_SIMULATIONS = 500, 2000
WEEKLY_GAMES = 3_000_000  # simulated, for each past day
STORED_STAKES = 8
NOT_MADE, FAILED_AN_AUDIT = "The last run could not make them.", "They failed an audit."
GAMES_IN_A_JOB = 15_000_000  # so that a large league's weeks are shared among the cores


@dataclass(frozen=True, eq=False)
class DayToSimulate:
    recipe: OddsRecipe
    simulations: int  # which is stored beside the fingerprint, since more than enough will do
    about: OddsDay  # as it is stored if no odds can be made
    is_today: bool
    day_before: date | None  # the last before it that has odds, whose settled marks must hold
    reads_all: bool  # every result, as the league's newest forecasts do


class OddsJob:
    """Some days of one season, and a forecaster that has read the results up to the first.

    It is not a dataclass, since Prefect would walk through one.
    """

    def __init__(self, forecaster: Forecaster, days: list[DayToSimulate]) -> None:
        self.forecaster, self.days = forecaster, days
        self.league, self.season = days[0].about["league"], days[0].about["season"]


def plan_odds(settings: Settings, name: str, every_day: bool) -> Iterator[OddsJob]:
    """Yields jobs for the current seasons' newest day, and for stored days that are outdated.

    A backfill adds every season's weeks. Stored odds that can no longer be made are taken back
    on the way.
    """
    league = settings.leagues[name]
    with open_master(settings.data_dir) as db:
        if not ((made := newest_set(db, name)) and newest_sets(db, name)):
            return
        is_forecast = made["load_id"] == last_load(db, name)
        history, stored = stored_history(db, name), odds_sets(db, name)
    forecaster, start = None, 0
    for season in sorted(set(history.setups).intersection(league.seasons or history.setups)):
        due = _due_days(settings, history, season, stored[season], every_day, is_forecast)
        for first in due:  # the workers start on a job while the next one's days are worked out
            size = max(2, GAMES_IN_A_JOB // max(1, first.simulations * len(first.recipe.now.games)))
            days = [first, *islice(due, size - 1)]
            first_day, last_day = days[0].recipe.through, days[-1].recipe.through
            # Seasons may overlap, and a forecaster cannot walk back.
            has_same_start = start == history.first_remembered(season)
            if forecaster is None or not has_same_start or forecaster.has_passed(first_day):
                forecaster, start = history.forecaster(season), history.first_remembered(season)
            yield OddsJob(forecaster.through(first_day).until(last_day), days)


def _due_days(
    settings: Settings,
    history: Timeline,
    season: int,
    held: Mapping[date, OddsDay],
    every_day: bool,
    is_forecast: bool,
) -> Iterator[DayToSimulate]:
    """Yields the season's days whose odds are missing or outdated, and takes back any refused."""
    league, days = settings.leagues[history.league], history.days(season)
    newest, is_current = days[-1], season >= history.season_at(history.last_day)
    weekly = _weekly_simulations(league, len(history.on(season, newest).games))
    with_odds = (held.keys() & set(days)).union(history.week_ends(season) if every_day else ())
    if every_day or is_current or held:
        with_odds.add(newest)
    for day in sorted(with_odds):
        last, through = held.get(day), history.read_through(season, day)
        is_today = is_current and day == newest
        enough = range(league.simulations if is_today else weekly, league.simulations + 1)
        # A nightly run holds a past day to its basis alone, which is quick to work out.
        if last and not (every_day or day == newest):
            is_refused = last["refusal"] not in (None, NOT_MADE, FAILED_AN_AUDIT)
            if is_refused or _still_stands(last, history.basis(season, through), enough):
                continue
        # A later day's results have gone, so this day's odds must be stored as the newest.
        is_newest_again = day == newest and day != max(held, default=day)
        now = history.on(season, day)
        about = OddsDay(
            league=history.league,
            season=season,
            as_of=day,
            newest_as_of=newest,
            simulations=0,
            outcome_titles="[]",
            stakes="[]",
        )
        if why := _refusal(now, is_forecast):
            if day == newest:
                log.info("%s", why)
            is_shown = last or (held and day == newest)
            if is_shown and (not last or last["refusal"] != why or is_newest_again):
                store_odds(settings.data_dir, [taken_back(about, why)])
            continue
        recipe = history.odds_recipe(now, through)
        about["fingerprint"] = recipe.fingerprint
        # Only today's odds follow every change. Later results must not outdate a past day's.
        required = about["fingerprint"] if is_today else recipe.outline
        if is_newest_again or not (last and _still_stands(last, required, enough)):
            before = max((other for other in with_odds if other < day), default=None)
            reads_all = is_today and history.is_read_by(through)
            yield DayToSimulate(recipe, enough.start, about, is_today, before, reads_all)


def _still_stands(odds: OddsDay, fingerprint_start: str, simulations: range) -> bool:
    return odds["fingerprint"].startswith(fingerprint_start) and odds["simulations"] in simulations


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
    sets = []
    for day in job.days:
        now, forecaster = day.recipe.now, job.forecaster.through(day.recipe.through)
        watched = teams_at_stake(now, None) if day.is_today else None
        made, chances = simulated(now, forecaster, day.simulations, watched, day.is_today)
        games = [] if watched is None else weightiest(stakes_of(now, chances, watched))
        about: OddsDay = {
            **day.about,
            **made.about,
            "stakes": json.dumps(games[:STORED_STAKES], default=str),
            "fields": json.dumps(fields_of(now)),
        }
        sets.append(made._replace(about=about))
    return sets


def store_odds(data_dir: Path, sets: list[OddsSet]) -> None:
    with open_master(data_dir) as db:
        for made in sets:
            append_set(
                db, "odds_sets", {"team_outlooks": made.teams, "team_odds": made.odds}, **made.about
            )
            if made.seasons:
                keep_seasons(db, made.about, made.seasons)
