"""Where the long tasks run: on the flow's threads, in local processes, or on a Dask cluster."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.task_runners import ProcessPoolTaskRunner

from flows.cluster import connected, wait_for
from flows.league import WORKERS
from flows.prefect_engine import PrefectEngine
from rams_core.games import games_each
from tasks.analysis.archive.snapshots import SeasonJob, rate_days
from tasks.steps.simulate import OddsJob, simulate_season

# Starting the processes takes about as long as rating this many teams' days.
POOL_PAYS_FROM = 8000
POOL_PAYS_FROM_GAMES = 30_000_000  # or simulating this many
# Past this many teams, one fit takes gigabytes, so fits take turns.
MOST_TEAMS_SIDE_BY_SIDE = 3000


# No result is cached or kept: the warehouse is the only record.
_task = partial(task, cache_policy=NO_CACHE, persist_result=False)
rate_season = _task(
    rate_days, name="rate_season", task_run_name="rate and fit CF {job.league} {job.season}"
)
season_odds = _task(
    simulate_season, name="season_odds", task_run_name="odds {job.league} {job.season}"
)


@dataclass
class LeagueEngine(PrefectEngine):
    """Runs one league's steps. Any pool or cluster that it takes up is closed with the `stack`."""

    dask_scheduler: str | None
    stack: ExitStack
    _simulated: int = 0  # games

    def rate(self, jobs: Sequence[SeasonJob]) -> Iterable[Callable[[], Any]]:
        if self.dask_scheduler:
            futures = self._cluster.map(rate_season, {"job": jobs})
            return (wait_for(self._cluster, future).result for future in futures)
        teams = [len(games_each(job.games)) for job in jobs]
        work = sum(count * len(job.days) for count, job in zip(teams, jobs, strict=True))
        if (
            min(WORKERS, len(jobs)) > 1
            and work > POOL_PAYS_FROM
            and max(teams) <= MOST_TEAMS_SIDE_BY_SIDE
        ):
            return [future.result for future in self._pool.map(rate_season, {"job": jobs})]
        return (rate_season.submit(job).result for job in jobs)

    def simulate(self, job: OddsJob) -> Callable[[], Any]:
        """Returns a call that gives the job's result. A small job is done by that call."""
        if self.dask_scheduler:
            future = self._cluster.submit(season_odds, {"job": job})
            return lambda: wait_for(self._cluster, future).result()
        self._simulated += sum(day.simulations * len(day.recipe.now.games) for day in job.days)
        pays = self._simulated > POOL_PAYS_FROM_GAMES or "_pool" in vars(self)
        if WORKERS > 1 and len(job.days) > 1 and pays:
            return self._pool.submit(season_odds, {"job": job}).result
        return partial(season_odds, job)

    @cached_property
    def _cluster(self) -> Any:
        return self.stack.enter_context(connected(str(self.dask_scheduler)))

    @cached_property
    def _pool(self) -> ProcessPoolTaskRunner:
        # By default glibc hands each large array's memory back at once, which costs a sixth more.
        for name in ("MALLOC_TOP_PAD_", "MALLOC_MMAP_THRESHOLD_"):
            os.environ.setdefault(name, str(2**25))
        return self.stack.enter_context(ProcessPoolTaskRunner(WORKERS, initializer=_start_worker))


def _start_worker() -> None:
    """Makes a worker end with its parent, which it would outlive if that were killed."""

    def leave() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.freeze()  # what it has imported all stays, and need not be swept
    gc.set_threshold(50_000)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=leave, daemon=True).start()
