"""Running the pipeline in Prefect, with a task for each step and a subflow for each league."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State
from prefect.states import Failed

from config.models import Settings
from flows.announce import announce_rankings, show_summary
from flows.outcome import LeagueOutcome, noting_failure
from flows.run import Arguments, Engine, Result
from flows.summary import Summary

if TYPE_CHECKING:
    from tasks.analysis.archive.snapshots import RatedDay, SeasonJob
    from tasks.analysis.competition.chances import OddsSet
    from tasks.steps.simulate import OddsJob


class PrefectEngine(Engine):
    """Its tasks and subflows are closures, so that no settings or files become their parameters."""

    def __getstate__(self) -> None:
        """Pickles no state: each worker is sent the subflow, and cannot be sent our pools."""

    def step(
        self, title: str, work: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        @task(
            name=work.__name__,
            task_run_name=lambda: title,  # a plain name would be taken for a template
            cache_policy=NO_CACHE,
            persist_result=False,
        )
        def step() -> Result:
            return work(*arguments)

        return step()

    def league(self, settings: Settings, outcome: LeagueOutcome, work: Callable[[], None]) -> None:
        from flows.runners import Runners  # a quiet night never waits for pandas

        @flow(name="rams-league", flow_run_name="{league}", persist_result=False)
        def league_flow(league: str) -> State[None] | None:
            """Load a changed league, and make its ratings, tables, forecasts and odds."""
            fetch_errors = len(outcome.errors)
            with noting_failure(outcome.errors), ExitStack() as stack:
                self._runners = Runners(settings.dask_scheduler, stack)
                work()
            return Failed(message=outcome.error) if outcome.errors[fetch_errors:] else None

        league_flow(outcome.league, return_state=True)

    def rate(self, jobs: Sequence[SeasonJob]) -> Iterable[Callable[[], list[RatedDay]]]:
        return (future.result for future in self._runners.submit_ratings(jobs))

    def simulate(self, job: OddsJob) -> Callable[[], list[OddsSet]]:
        return self._runners.submit_odds(job)

    def announce(
        self, settings: Settings, summary: Summary, faults: Sequence[str], announced: int | None
    ) -> None:
        show_summary(summary, faults)
        if announced is not None:
            announce_rankings(settings, announced)
