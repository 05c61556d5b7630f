"""The pipeline as a Prefect flow, with a task for each step and a subflow for each league.

fetch -> load -> rate each season -> tables -> forecast -> odds -> publish -> export, report

pipeline.py puts a run's steps in order, and league.py those of one league.
"""

from pathlib import Path

from prefect import flow
from prefect.context import FlowRunContext
from prefect.runtime import flow_run

from config.clock import utc_now
from config.models import Backfill
from flows.logs import logging_to_prefect
from flows.pipeline import run_steps
from flows.prefect_engine import PrefectEngine
from flows.summary import Summary

LONGEST_NAMES = 60  # characters of leagues and seasons, in a run's name


def _run_name() -> str:
    """Returns a name such as "backfill nfl 2024 2025-09-07 11:00 UTC"."""
    parameters = flow_run.parameters or {}
    verb = "backfill" if parameters.get("backfill") else "update"
    chosen = [*(parameters.get("leagues") or ()), *(parameters.get("seasons") or ())]
    names = " ".join(map(str, chosen))[:LONGEST_NAMES]
    return " ".join(filter(None, [verb, names, f"{utc_now():%F %R} UTC"]))


@flow(name="rams-update", flow_run_name=_run_name, persist_result=False)
def update(
    config: Path | str | None = None,
    leagues: list[str] | None = None,
    seasons: list[int] | None = None,
    backfill: Backfill = False,
    refresh: bool = False,
    accept_withdrawals: bool = False,
    accept_scores: bool = False,
) -> Summary:
    """Fetch scores, rate what has changed, publish, and return a summary of the changes.

    Args:
        config: The settings file, or the folder of a rams.toml. It is read as the run starts, so
            Prefect never holds its addresses or keys. By default, the working folder.
        leagues: Built-in ones, or those of the settings. By default, all that the settings list.
        seasons: Only these. By default, all.
        backfill: Store a ranking for every game day, and odds for every week. With "weekly",
            store only a ranking for every week.
        refresh: Ask the feeds again for days and seasons that are settled.
        accept_withdrawals: Load a feed even though many stored results have left it.
        accept_scores: Load a feed even though it rewrites many results, or has implausible ones.
    """
    context = FlowRunContext.get()
    if not config and context and context.flow_run and context.flow_run.deployment_id:
        # The file must exist: a worker's folder may be temporary, and an archive there be lost.
        config = "rams.toml"
    with logging_to_prefect():
        return run_steps(
            config,
            leagues,
            seasons,
            backfill,
            engine=PrefectEngine(),
            refresh=refresh,
            accept_withdrawals=accept_withdrawals,
            accept_scores=accept_scores,
        )
