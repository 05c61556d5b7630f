"""Store rated seasons in the master."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from pathlib import Path

import pandas as pd
from duckdb import DuckDBPyConnection

from rams_core.methods.catalogue import METHODS
from tasks.analysis.archive.snapshots import RatedDay, differences
from warehouse import snapshots
from warehouse.files import open_master
from warehouse.snapshots import StoredSnapshot

log = logging.getLogger("rams")


def store(data_dir: Path, name: str, days: Sequence[RatedDay]) -> list[StoredSnapshot]:
    with open_master(data_dir) as db:
        stored, new = list[StoredSnapshot](), _complete_the_unmoved(db, days)
        # A plug-in that failed is left missing, so that the next run tries it again.
        for failed, group in groupby(new, lambda day: set(day.failures)):
            alike = list(group)
            fits = pd.DataFrame([day.snapshot for day in alike])
            keys = fits[["season", "as_of"]].loc[fits.index.repeat([len(d.teams) for d in alike])]
            teams = pd.concat(
                [day.teams.assign(bubble=day.bubble) for day in alike], ignore_index=True
            )
            teams, methods = teams.join(keys.reset_index(drop=True)), _but(METHODS, failed)
            stored += snapshots.add_snapshots(db, name, fits, teams, methods)
        return stored


def _but(methods: Iterable[str], failed: Collection[str]) -> tuple[str, ...]:
    return tuple(name for name in methods if name not in failed)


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
            teams = day.teams.assign(snapshot_id=was.snapshot_id, bubble=day.bubble)
            unmoved[_but(was.missing, day.failures), _but(was.outdated, day.failures)].append(teams)
    for (missing, outdated), frames in unmoved.items():
        snapshots.add_methods(db, pd.concat(frames), missing, outdated)
        if missing:
            log.info("Filled in %s for %d stored days", ", ".join(missing), len(frames))
    return new
