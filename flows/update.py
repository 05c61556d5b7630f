"""The one operation: bring the warehouse in line with the feeds."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from prefect import flow
from prefect.exceptions import TerminationSignal
from prefect.task_runners import ThreadPoolTaskRunner

from config.corrections import load_corrections
from config.errors import in_runs
from config.models import Reading, Settings
from flows.outcome import LeagueOutcome, RunError, record
from tasks.corrections import Corrector
from tasks.fetch import fetch
from tasks.forecast import forecast
from tasks.load import load
from tasks.plan import plan, season_batches
from tasks.rate import rate_season
from tasks.store import publish, report, store
from warehouse.schema import utc_now

log = logging.getLogger("rams")

SAVE_EVERY_SECONDS = 5


@flow(name="rams-update", persist_result=False, task_runner=ThreadPoolTaskRunner(max_workers=2))
def update(settings: Settings, every_day: bool, reading: Reading) -> list[LeagueOutcome]:
    """Fetch, load, plan, rate, store, forecast and publish. The caller holds the lock."""
    started_at = utc_now()
    outcomes = [LeagueOutcome(name) for name in settings.leagues]
    for outcome in outcomes:
        with _noting_failure(outcome):
            _load_league(settings, outcome, reading)
        with _noting_failure(outcome):
            _rate_league(settings, outcome, every_day)
        with _noting_failure(outcome):
            outcome.notice(*forecast(settings, outcome.league))
    log.info("Publishing")
    record(settings.data_dir, started_at, outcomes)
    publish(settings.data_dir)
    if settings.report_dir:
        report(settings, settings.report_dir)
    if errors := [error for outcome in outcomes for error in outcome.errors]:
        raise RunError(outcomes) from errors[0]
    return outcomes


def _load_league(settings: Settings, outcome: LeagueOutcome, reading: Reading) -> None:
    league = settings.leagues[outcome.league]
    corrector = Corrector(load_corrections(league.corrections), league)
    fetched = fetch(settings, outcome.league, reading)
    outcome.errors += fetched.errors
    log.info("%s: loading", outcome.league)
    for file in fetched.files:
        with _noting_failure(outcome):
            changes, remarks = load(
                settings, outcome.league, file, corrector, reading.accept_withdrawals
            )
            outcome.games += changes
            outcome.notice(*remarks)
    if not outcome.errors:
        outcome.notice(*corrector.remarks())


def _rate_league(settings: Settings, outcome: LeagueOutcome, every_day: bool) -> None:
    name, batches = outcome.league, season_batches(settings, outcome.league)
    for seasons in batches:
        if not (jobs := plan(settings, name, seasons, every_day)):
            continue
        log.info("%s: rating %s", name, in_runs(sorted({job.season for job in jobs})))
        rated, saved_at = [], time.monotonic()
        for job, future in zip(jobs, rate_season.map(jobs), strict=True):
            with _noting_failure(outcome):
                rated.append(future.result())
            if job is jobs[-1] or time.monotonic() > saved_at + SAVE_EVERY_SECONDS:
                outcome.snapshots += store(settings.data_dir, name, rated)
                rated, saved_at = [], time.monotonic()
                if every_day:
                    log.info(
                        "%s: %d snapshots saved, through %s; the last season is %s",
                        *(name, len(outcome.snapshots), job.days[-1].as_of, batches[-1][-1]),
                    )


@contextmanager
def _noting_failure(outcome: LeagueOutcome) -> Iterator[None]:
    """One league or season must not stop the others. The run still fails at its end."""
    try:
        yield
    except Exception as error:
        # Ctrl-C or SIGTERM, landing inside Prefect, can come out as an error in its clean-up.
        cause: BaseException | None = error
        while isinstance(cause, Exception):
            cause = cause.__context__
        if isinstance(cause, KeyboardInterrupt | TerminationSignal):
            raise cause from None
        outcome.errors.append(error)
