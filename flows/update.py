"""The one operation: bring the warehouse in line with the feeds."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from prefect import flow
from prefect.task_runners import ThreadPoolTaskRunner

from config.errors import in_runs
from config.models import Settings
from flows.outcome import LeagueOutcome, RunError
from tasks.fetch import fetch
from tasks.load import load
from tasks.plan import plan, season_batches
from tasks.rate import rate_season
from tasks.store import publish, store

log = logging.getLogger("rams")


@flow(name="rams-update", persist_result=False, task_runner=ThreadPoolTaskRunner(max_workers=2))
def update(
    settings: Settings, every_day: bool = False, accept_withdrawals: bool = False
) -> list[LeagueOutcome]:
    """Fetch, load, plan, rate, store and publish. The caller holds the data folder's lock."""
    outcomes = [LeagueOutcome(name) for name in settings.leagues]
    for outcome in outcomes:
        with _noting_failure(outcome):
            _load_league(settings, outcome, accept_withdrawals)
        with _noting_failure(outcome):
            _rate_league(settings, outcome, every_day)
    log.info("Publishing")
    publish(settings.data_dir)
    if errors := [error for outcome in outcomes for error in outcome.errors]:
        raise RunError(outcomes) from errors[0]
    return outcomes


def _load_league(settings: Settings, outcome: LeagueOutcome, accept_withdrawals: bool) -> None:
    fetched = fetch(settings, outcome.league)
    outcome.errors += fetched.errors
    log.info("%s: loading", outcome.league)
    for file in fetched.files:
        with _noting_failure(outcome):
            outcome.games += load(settings, outcome.league, file, accept_withdrawals)


def _rate_league(settings: Settings, outcome: LeagueOutcome, every_day: bool) -> None:
    for seasons in season_batches(settings, outcome.league):
        if not (jobs := plan(settings, outcome.league, seasons, every_day)):
            continue
        log.info("%s: rating %s", outcome.league, in_runs([job.season for job in jobs]))
        rated = []
        for future in rate_season.map(jobs):
            with _noting_failure(outcome):
                rated.append(future.result())
        outcome.snapshots += store(settings.data_dir, outcome.league, rated)


@contextmanager
def _noting_failure(outcome: LeagueOutcome) -> Iterator[None]:
    """One league or season must not stop the others. The run still fails at its end."""
    try:
        yield
    except Exception as error:
        outcome.errors.append(error)
