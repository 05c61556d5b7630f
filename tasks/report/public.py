"""A folder for anyone to read: the site and the lake, less what may not be republished."""

import logging
from pathlib import Path

from duckdb import DuckDBPyConnection

from config.errors import LeaguesError, RamsError
from config.feeds import FEEDS
from config.models import Settings
from config.settings import known_leagues
from tasks.report.lake import drop_versions, export_views
from tasks.report.site.build import build_report
from warehouse.files import open_published
from warehouse.holdings import holdings
from warehouse.site import feeds_used

log = logging.getLogger("rams")

FORBIDDEN = "its source's terms forbid republishing it"
UNKNOWN = "the settings no longer say where its games are from"


def write_public(settings: Settings, folder: Path) -> None:
    # An earlier site there would keep some of its files, whichever league they were of.
    if folder.exists() and any(folder.iterdir()):
        raise RamsError(f"{folder} is not empty. Name a new folder with --out.")
    with open_published(settings.data_dir) as db:
        stored = sorted({holding.league for holding in holdings(db)})
        left_out = [name for name in stored if not _may_republish(db, settings, name)]
        for name in left_out:
            log.warning(
                "%s is left out of the public site, since %s.",
                name,
                FORBIDDEN if name in settings.every_league else UNKNOWN,
            )
        build_report(settings, folder, left_out=left_out)
        if len(left_out) < len(stored):
            _, failures = export_views(db, str(folder.absolute() / "lake"), left_out=left_out)
            if failures:
                raise LeaguesError("it could not be exported", failures)
            drop_versions(folder / "lake")


def _may_republish(db: DuckDBPyConnection, settings: Settings, name: str) -> bool:
    """Goes by the feeds that a league's games came from, and by its settings and its members'."""
    league = known_leagues(settings).get(name)
    feeds = [FEEDS[feed] for feed in feeds_used(db, name) if feed in FEEDS]
    # Only the settings tell which host a league's files were from.
    is_described = name in settings.every_league or not any(feed.private_hosts for feed in feeds)
    return (
        league is not None
        and is_described
        and league.may_republish
        and all(feed.may_republish for feed in feeds)
        and all(_may_republish(db, settings, member) for member in league.combine)
    )
