"""Bring the lake and the site in line with an archive that a command has changed."""

from config.models import Settings
from tasks.report.site.build import refresh_report
from tasks.steps.export import export


def refresh_outputs(settings: Settings) -> None:
    """Exports, and then writes the site even if that failed. The caller holds the run's lock."""
    try:
        export(settings, [])
    finally:
        refresh_report(settings)
