"""Store rated seasons in the master, publish it, and refresh the report."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from config.models import Settings
from tasks.report.build import NothingToReportError, build_report
from tasks.snapshots import RatedSeason
from warehouse import publishing
from warehouse.files import open_master
from warehouse.snapshots import StoredSnapshot, add_snapshots


@task(cache_policy=NO_CACHE, persist_result=False, task_run_name="store {name}")
def store(data_dir: Path, name: str, seasons: Sequence[RatedSeason]) -> list[StoredSnapshot]:
    with open_master(data_dir) as db:
        return [
            stored
            for season in seasons
            for stored in add_snapshots(db, name, season.snapshots, season.ratings)
        ]


@task(cache_policy=NO_CACHE, persist_result=False)
def report(settings: Settings, folder: Path) -> None:
    with suppress(NothingToReportError):
        build_report(settings, folder)


@task(cache_policy=NO_CACHE, persist_result=False)
def publish(data_dir: Path) -> None:
    """Runs even when nothing changed, to finish any run that died before it published."""
    publishing.publish(data_dir)
