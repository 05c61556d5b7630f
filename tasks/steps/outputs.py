"""Changing an archive without a run, and bringing the lake and the site in line with it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from config.models import Settings
from tasks.report.site.build import refresh_report
from tasks.steps.export import export
from warehouse.files import open_master
from warehouse.lock import locked
from warehouse.publishing import check_master, publish


@contextmanager
def amending(
    settings: Settings, follow_up: Callable[[], None] = lambda: None
) -> Iterator[DuckDBPyConnection]:
    """Yields one transaction on the master, under the run's lock, and then publishes it.

    Before that, `follow_up` stores whatever else the change moves.
    """
    with locked(settings.data_dir):
        check_master(settings.data_dir)
        with open_master(settings.data_dir) as db:
            yield db
        follow_up()
        publish(settings.data_dir)
        refresh_outputs(settings)


def refresh_outputs(settings: Settings) -> None:
    """Exports, and then writes the site even if that failed. The caller holds the run's lock."""
    try:
        export(settings, [])
    finally:
        refresh_report(settings)
