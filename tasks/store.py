"""Store rated seasons in the master."""

from collections.abc import Sequence
from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from tasks.snapshots import RatedSeason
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
