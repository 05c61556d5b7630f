"""Store rated seasons in the master."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from duckdb import DuckDBPyConnection

from rams_core.grouping import grouped
from tasks.analysis.archive.snapshots import RatedDay, differences
from warehouse import snapshots
from warehouse.files import open_master
from warehouse.snapshots import StoredSnapshot

log = logging.getLogger("rams")


def store(data_dir: Path, name: str, days: Sequence[RatedDay]) -> list[StoredSnapshot]:
    with open_master(data_dir) as db:
        stored, new = list[StoredSnapshot](), _complete_the_unmoved(db, days)
        for methods, alike in grouped((day.methods, day) for day in new).items():
            fits = pd.DataFrame([day.snapshot for day in alike])
            teams = pd.concat(
                day.teams.assign(
                    season=day.snapshot["season"], as_of=day.snapshot["as_of"], bubble=day.bubble
                )
                for day in alike
            )
            stored += snapshots.add_snapshots(db, name, fits, teams, methods)
        return stored


def _complete_the_unmoved(db: DuckDBPyConnection, days: Sequence[RatedDay]) -> list[RatedDay]:
    """Adds new methods to each snapshot whose numbers stand. Returns the days that need another."""
    if not (held := {was.snapshot_id: (day, was) for day in days if (was := day.day.held)}):
        return list(days)
    stored, new = snapshots.stored_rows(db, list(held)), [day for day in days if not day.day.held]
    unmoved = defaultdict(list)
    for snapshot, _ in snapshots.snapshots_with_methods(db, list(held)):
        day, was = held[snapshot["snapshot_id"]]
        if was.outdated and differences(snapshot, stored[was.snapshot_id], day, was.outdated):
            new.append(day)
        else:
            missing = tuple(name for name in was.missing if name in day.methods)
            confirmed = tuple(name for name in was.outdated if name in day.methods)
            unmoved[missing, confirmed].append((was.snapshot_id, day))
    for (missing, confirmed), alike in unmoved.items():
        fits = pd.DataFrame([day.snapshot | {"snapshot_id": key} for key, day in alike])
        teams = pd.concat(
            day.teams.assign(snapshot_id=key, bubble=day.bubble) for key, day in alike
        )
        snapshots.fill_in(db, fits, teams, missing)
        snapshots.add_methods(db, teams, missing, confirmed)
        if missing:
            log.info("Filled in %s for %d stored days", ", ".join(missing), len(alike))
    return new
