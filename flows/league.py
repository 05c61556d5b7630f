"""One league's part of the flow, once its files are fetched and something may have changed."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Any

from prefect import unmapped

from config.corrections import load_corrections
from config.errors import in_runs
from config.models import Reading, Settings
from flows.cluster import Cluster, connected
from flows.outcome import LeagueOutcome, noting_failure
from tasks import processes
from tasks.corrections import Corrector
from tasks.fetch import Fetched
from tasks.forecast import forecast
from tasks.load import load
from tasks.plan import plan, season_batches
from tasks.rate import rate_season
from tasks.snapshots import SeasonJob
from tasks.store import store

log = logging.getLogger("rams")

SAVE_EVERY_SECONDS = 5
# Starting the processes takes about as long as rating this many teams' days.
POOL_PAYS_FROM = 3000
# Past this many teams, one fit takes gigabytes, so fits take turns.
MOST_TEAMS_SIDE_BY_SIDE = 3000


def update_league(
    settings: Settings, outcome: LeagueOutcome, fetched: Fetched, every_day: bool, reading: Reading
) -> None:
    with noting_failure(outcome):
        _load(settings, outcome, fetched, reading)
    with noting_failure(outcome), ExitStack() as stack:
        _rate(settings, outcome, every_day, stack)
    with noting_failure(outcome):
        outcome.notice(*forecast(settings, outcome.league))


def _load(settings: Settings, outcome: LeagueOutcome, fetched: Fetched, reading: Reading) -> None:
    name, league = outcome.league, settings.leagues[outcome.league]
    corrector = Corrector(load_corrections(league.corrections), league)
    for file in fetched.files:
        if file is fetched.files[0]:
            log.info("%s: loading", name)
        with noting_failure(outcome):
            changes, remarks = load(settings, name, file, corrector, reading.accept_withdrawals)
            outcome.games += changes
            outcome.notice(*remarks)
    if not outcome.errors:
        outcome.notice(*corrector.remarks())


def _rate(settings: Settings, outcome: LeagueOutcome, every_day: bool, stack: ExitStack) -> None:
    name, batches = outcome.league, season_batches(settings, outcome.league)
    stack.callback(processes.close)
    cluster = None
    for seasons in batches:
        if not (jobs := plan(settings, name, seasons, every_day)):
            continue
        log.info("%s: rating %s", name, in_runs(sorted({job.season for job in jobs})))
        if settings.dask_scheduler:
            cluster = cluster or stack.enter_context(connected(settings.dask_scheduler))
        rated, saved_at = [], time.monotonic()
        for job, future in zip(jobs, _submitted(jobs, cluster), strict=True):
            with noting_failure(outcome):
                rated.append(future.result())
            if job is jobs[-1] or time.monotonic() > saved_at + SAVE_EVERY_SECONDS:
                outcome.snapshots += store(settings.data_dir, name, rated)
                rated, saved_at = [], time.monotonic()
                if every_day:
                    log.info(
                        "%s: %d snapshots saved, through %s; the last season is %s",
                        *(name, len(outcome.snapshots), job.days[-1].as_of, batches[-1][-1]),
                    )


def _submitted(jobs: Sequence[SeasonJob], cluster: Cluster | None) -> Iterator[Any]:
    """Each job's future, in order."""
    teams = [len({*job.games["home_team_id"], *job.games["away_team_id"]}) for job in jobs]
    if cluster:
        for future in cluster.runner.map(rate_season, {"job": jobs, "in_pool": unmapped(False)}):
            cluster.wait_for(future)
            yield future
    elif max(teams) > MOST_TEAMS_SIDE_BY_SIDE:
        yield from (rate_season.submit(job, False) for job in jobs)
    else:
        work = sum(count * len(job.days) for count, job in zip(teams, jobs, strict=True))
        in_pool = processes.WORKERS > 1 and len(jobs) > 1 and work > POOL_PAYS_FROM
        yield from rate_season.map(jobs, unmapped(in_pool))
