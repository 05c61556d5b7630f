"""What one run was asked to do, and the engine that runs its steps by plain calls."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, TypeVar, TypeVarTuple

from config.clock import utc_now
from config.models import Backfill, Reading, Settings
from flows.outcome import LeagueOutcome
from flows.summary import Summary

if TYPE_CHECKING:
    from tasks.analysis.archive.snapshots import RatedDay, SeasonJob
    from tasks.analysis.competition.chances import OddsSet
    from tasks.steps.simulate import OddsJob

# In the order in which they run. Whatever they store is always published.
STEPS = ("load", "rate", "tables", "forecast", "odds", "export", "report")

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Run:
    settings: Settings
    engine: Engine
    steps: frozenset[str]
    backfills: Mapping[str, Backfill]  # by league
    reading: Reading
    started_at: datetime = field(default_factory=utc_now)


class Engine:
    """Runs each step in this thread, and records nothing outside the archive."""

    def step(
        self, title: str, work: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        return work(*arguments)

    def league(self, run: Run, outcome: LeagueOutcome, work: Callable[[Run], None]) -> None:
        """Runs the steps of one league that has something new."""
        work(run)

    def rate(self, jobs: Sequence[SeasonJob]) -> Iterable[Callable[[], list[RatedDay]]]:
        """Returns, for each job in order, a call that gives its result."""
        from tasks.analysis.archive.snapshots import rate_days

        return [partial(rate_days, job) for job in jobs]

    def simulate(self, job: OddsJob) -> Callable[[], list[OddsSet]]:
        """Returns a call that gives the job's result."""
        from tasks.steps.simulate import simulate_season

        return partial(simulate_season, job)

    def announce(
        self, settings: Settings, summary: Summary, faults: Sequence[str], announced: int
    ) -> None:
        """Does nothing. Prefect's engine tells of the run, and of snapshots after `announced`."""
