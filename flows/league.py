"""One league's part of a run, once its files are fetched and something may have changed.

load -> plan -> rate each season -> store -> tables -> forecast -> odds
"""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace

from config.errors import in_runs
from flows.loading import load_league
from flows.outcome import LeagueOutcome, noting_failure
from flows.run import Run
from rams_core.cores import cores
from rams_core.methods.catalogue import REFUSED_PLUGINS
from tasks.analysis.archive.snapshots import RatedDay, SeasonJob
from tasks.analysis.competition.chances import OddsSet
from tasks.steps.forecast import forecast_league
from tasks.steps.league_recipe import LeagueRecipe
from tasks.steps.load import as_loaded
from tasks.steps.plan import plan, season_batches
from tasks.steps.simulate import OddsJob, plan_odds, store_odds, taken_back
from tasks.steps.store import store
from tasks.steps.tables import store_tables

log = logging.getLogger("rams")

WORKERS = min(cores(), 8)
PROGRESS_EVERY_SECONDS = 3
SAVE_EVERY_SECONDS = 20

PendingRatings = Iterable[Callable[[], list[RatedDay]]]
PendingOdds = Callable[[], list[OddsSet]]


def update_league(run: Run, recipe: LeagueRecipe, outcome: LeagueOutcome) -> None:
    """Runs the league's steps in order. One that fails is noted, and the later ones still run."""
    name, step, loaded = recipe.name, run.engine.step, None
    outcome.notice(*REFUSED_PLUGINS)
    if "load" in recipe.steps:
        with noting_failure(outcome.errors):
            loaded = load_league(run, recipe, outcome)
    run = replace(run, settings=as_loaded(run.settings, name, loaded))
    if "rate" in recipe.steps:
        with noting_failure(outcome.errors):
            _rate_seasons(run, recipe, outcome)
    if "tables" in recipe.steps:
        with noting_failure(outcome.errors):
            outcome.notice(*step(f"tables {name}", store_tables, run.settings, name))
    if "forecast" in recipe.steps:
        with noting_failure(outcome.errors):
            outcome.notice(
                *step(f"forecast {name}", forecast_league, run.settings, name, recipe.is_backfill)
            )
    if "odds" in recipe.steps:
        _simulate_odds(run, recipe, outcome)


def _rate_seasons(run: Run, recipe: LeagueRecipe, outcome: LeagueOutcome) -> None:
    """Plans, rates and stores the seasons, a batch at a time."""
    name, under_way = recipe.name, deque[tuple[list[SeasonJob], PendingRatings]]()
    for seasons in season_batches(run.settings, name):
        if jobs := run.engine.step(
            f"plan {name}", plan, run.settings, name, seasons, recipe.is_backfill
        ):
            under_way.append((jobs, run.engine.rate(jobs)))
        # One batch stays queued, so that no worker waits while the one before it is stored.
        if len(under_way) > 1:
            _store_ratings(run, outcome, *under_way.popleft())
    for jobs, results in under_way:
        _store_ratings(run, outcome, jobs, results)


def _store_ratings(
    run: Run, outcome: LeagueOutcome, jobs: list[SeasonJob], results: PendingRatings
) -> None:
    """Waits for a batch's results, and stores them as they come, so that a kill loses little."""
    name, unsaved = outcome.league, list[RatedDay]()
    log.info("%s: rating %s", name, in_runs(sorted({job.season for job in jobs})))
    saved_at = shown_at = time.monotonic()
    for job, result in zip(jobs, results, strict=True):
        with noting_failure(outcome.errors):
            for day in result():
                unsaved.append(day)
                outcome.note_failed_plugins(day.failures)
        if job is jobs[-1] or time.monotonic() > saved_at + SAVE_EVERY_SECONDS:
            outcome.snapshots += run.engine.step(
                f"store {name}", store, run.settings.data_dir, name, unsaved
            )
            unsaved, saved_at = [], time.monotonic()
        if time.monotonic() > shown_at + PROGRESS_EVERY_SECONDS:
            shown_at, saved = time.monotonic(), len(outcome.snapshots)
            log.info("%s: rated through %s; %d snapshots saved", name, job.days[-1].as_of, saved)


def _simulate_odds(run: Run, recipe: LeagueRecipe, outcome: LeagueOutcome) -> None:
    """Plans, simulates and stores the odds, with a job under way for each worker."""
    under_way = deque[tuple[OddsJob, PendingOdds]]()
    for job in plan_odds(run.settings, recipe.name, recipe.is_backfill):
        log.info("%s: odds for %s", recipe.name, job.season)
        under_way.append((job, run.engine.simulate(job)))
        if len(under_way) > WORKERS:
            _store_odds(run, outcome, *under_way.popleft())
    for job, result in under_way:
        _store_odds(run, outcome, job, result)


def _store_odds(run: Run, outcome: LeagueOutcome, job: OddsJob, result: PendingOdds) -> None:
    """Waits for a job's odds and stores them. If it fails, its days' older odds are taken back."""
    sets = [taken_back(day.about, "The last run could not make them.") for day in job.days]
    with noting_failure(outcome.errors):
        sets = result()
    store_odds(run.settings.data_dir, sets)
