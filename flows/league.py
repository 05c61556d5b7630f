"""One league's part of a run, once its files are fetched and something may have changed.

load -> plan -> rate each season -> tables -> forecast -> odds

What each step makes is audited, and is stored only if it passes.
"""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from config.errors import in_runs
from flows.loading import load_league
from flows.outcome import LeagueOutcome, noting_failure
from flows.run import Run
from rams_core.cores import cores
from rams_core.methods.catalogue import REFUSED_PLUGINS
from tasks.analysis.archive.snapshots import RatedDay, SeasonJob
from tasks.analysis.audits.forecasts import audit_matching
from tasks.steps.audit import audit_odds_job, audit_ratings, audit_tables
from tasks.steps.forecast import forecast_league, forecast_recipe
from tasks.steps.league_recipe import LeagueRecipe
from tasks.steps.load import as_loaded
from tasks.steps.plan import plan, season_batches
from tasks.steps.simulate import (
    FAILED_AN_AUDIT,
    NOT_MADE,
    plan_odds,
    store_odds,
    taken_back,
)
from tasks.steps.store import store
from tasks.steps.tables import make_tables, store_tables

log = logging.getLogger("rams")

WORKERS = min(cores(), 8)
PROGRESS_EVERY_SECONDS = 3
SAVE_EVERY_SECONDS = 20

Started = TypeVar("Started")


def update_league(recipe: LeagueRecipe, outcome: LeagueOutcome, run: Run) -> None:
    """Runs the league's steps in order. One that fails is noted, and the later ones still run."""
    loaded = None
    outcome.notice(*REFUSED_PLUGINS)
    if "load" in recipe.steps:
        with noting_failure(outcome.errors):
            loaded = load_league(run, recipe, outcome)
    run = replace(run, settings=as_loaded(run.settings, recipe.name, loaded))
    for step, work in (
        ("rate", _rate_seasons),
        ("tables", _update_tables),
        ("forecast", _update_forecasts),
        ("odds", _simulate_odds),
    ):
        if step in recipe.steps:
            with noting_failure(outcome.errors):
                work(run, recipe, outcome)


def _rate_seasons(run: Run, recipe: LeagueRecipe, outcome: LeagueOutcome) -> None:
    """Plans, rates and stores the seasons, a batch at a time."""
    name, step = recipe.name, run.engine.step
    batches = (
        step(f"plan {name}", plan, run.settings, name, seasons, recipe.backfill)
        for seasons in season_batches(run.settings, name)
    )
    # One batch stays queued, so that no worker waits while the one before it is stored.
    for jobs, results in _ahead_by(1, ((jobs, run.engine.rate(jobs)) for jobs in batches if jobs)):
        _store_ratings(run, outcome, jobs, results)


def _store_ratings(
    run: Run,
    outcome: LeagueOutcome,
    jobs: list[SeasonJob],
    results: Iterable[Callable[[], list[RatedDay]]],
) -> None:
    """Waits for a batch's results, and stores them as they come, so that a kill loses little."""
    name, step, unsaved = outcome.league, run.engine.step, list[RatedDay]()
    log.info("%s: rating %s", name, in_runs(sorted({job.season for job in jobs})))
    saved_at = shown_at = time.monotonic()
    for job, result in zip(jobs, results, strict=True):
        with noting_failure(outcome.errors):
            for day in result():
                unsaved.append(day)
                outcome.note_failed_plugins(day.failures)
        if job is jobs[-1] or time.monotonic() > saved_at + SAVE_EVERY_SECONDS:
            findings = step(f"audit ratings {name}", audit_ratings, jobs, unsaved)
            sound = [
                day
                for day, its_findings in zip(unsaved, findings, strict=True)
                if outcome.passes(
                    day.snapshot["season"], its_findings, f"The ranking of {day.day.as_of}"
                )
            ]
            outcome.snapshots += step(f"store {name}", store, run.settings.data_dir, name, sound)
            unsaved, saved_at = [], time.monotonic()
        if time.monotonic() > shown_at + PROGRESS_EVERY_SECONDS:
            shown_at, saved = time.monotonic(), len(outcome.snapshots)
            log.info("%s: rated through %s; %d snapshots saved", name, job.days[-1].as_of, saved)


def _update_tables(run: Run, recipe: LeagueRecipe, outcome: LeagueOutcome) -> None:
    """Makes, audits and stores the tables that have changed. One that fails is taken back."""
    name, step = recipe.name, run.engine.step
    tables, notices = step(f"tables {name}", make_tables, run.settings, name)
    findings = step(f"audit tables {name}", audit_tables, tables) if tables else {}
    for table, its_findings in findings.items():
        if not outcome.passes(table.season, its_findings, f"The table of {table.season}"):
            tables[table] = None
    outcome.notice(*notices, *store_tables(run.settings.data_dir, tables))


def _update_forecasts(run: Run, recipe: LeagueRecipe, outcome: LeagueOutcome) -> None:
    name, step, every_day = recipe.name, run.engine.step, recipe.backfill is True
    forecast = forecast_recipe(run.settings, name)
    if (history := forecast.history).wider and len(history.games):
        findings = step(f"audit teams {name}", audit_matching, history)
        if not outcome.passes(int(history.games["season"].max()), findings, "The forecast"):
            return
    outcome.notice(*step(f"forecast {name}", forecast_league, run.settings, forecast, every_day))


def _simulate_odds(run: Run, recipe: LeagueRecipe, outcome: LeagueOutcome) -> None:
    """Plans, simulates and stores the odds. A day that fails has its older odds taken back."""
    jobs = plan_odds(run.settings, recipe.name, recipe.backfill is True)
    for job, result in _ahead_by(WORKERS, ((job, run.engine.simulate(job)) for job in jobs)):
        log.info("%s: odds for %s", job.league, job.season)
        sets = [taken_back(day.about, NOT_MADE) for day in job.days]
        with noting_failure(outcome.errors):
            made, title = result(), f"audit odds {job.league} {job.season}"
            findings = run.engine.step(title, audit_odds_job, run.settings.data_dir, job, made)
            sets = [
                odds
                if outcome.passes(job.season, its_findings, f"The odds of {day.about['as_of']}")
                else taken_back(day.about, FAILED_AN_AUDIT)
                for day, odds, its_findings in zip(job.days, made, findings, strict=True)
            ]
        store_odds(run.settings.data_dir, sets)


def _ahead_by(count: int, starting: Iterator[Started]) -> Iterator[Started]:
    """Yields each piece of work in turn, once `count` more have been started or none is left."""
    under_way = deque(islice(starting, count))
    for started in starting:
        under_way.append(started)
        yield under_way.popleft()
    yield from under_way
