"""Running the pipeline in Prefect, with a task for each step and a subflow for each league."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace

from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State
from prefect.states import Failed

from config.models import Settings
from flows.announce import announce_rankings, show_summary
from flows.outcome import LeagueOutcome, noting_failure
from flows.run import Arguments, Engine, Result, Run
from flows.summary import Summary


class PrefectEngine(Engine):
    """Its tasks and subflows are closures, so that no settings or files become their parameters."""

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

    def league(self, run: Run, outcome: LeagueOutcome, work: Callable[[Run], None]) -> None:
        from flows.runners import LeagueEngine  # a quiet night never waits for pandas

        @flow(name="rams-league", flow_run_name="{league}", persist_result=False)
        def league_flow(league: str) -> State[None] | None:
            """Load a changed league, and make its ratings, tables, forecasts and odds."""
            fetch_errors = len(outcome.errors)
            with noting_failure(outcome.errors), ExitStack() as stack:
                work(replace(run, engine=LeagueEngine(run.settings.dask_scheduler, stack)))
            return Failed(message=outcome.error) if outcome.errors[fetch_errors:] else None

        league_flow(outcome.league, return_state=True)

    def announce(
        self, settings: Settings, summary: Summary, faults: Sequence[str], announced: int
    ) -> None:
        show_summary(summary, faults)
        announce_rankings(settings, announced)
