"""Fetch a league's files into the raw archive."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from prefect import task
from prefect.cache_policies import NO_CACHE

from config.errors import RamsError, in_runs
from config.models import League, Settings
from tasks.download import NotFoundError, UnavailableError
from tasks.seasons import check_absent
from tasks.sources import RawArchive, source_name
from warehouse.files import open_master
from warehouse.games import stored_seasons

log = logging.getLogger("rams")


@dataclass(frozen=True)
class FeedFile:
    source: str  # where it came from, safe to show
    sha256: str
    season: int | None  # None: the one file holds every season


@dataclass
class Fetched:
    files: list[FeedFile] = field(default_factory=list)
    errors: list[RamsError] = field(default_factory=list)


@task(cache_policy=NO_CACHE, persist_result=False, task_run_name="fetch {name}")
def fetch(settings: Settings, name: str) -> Fetched:
    """Get the league's file, or its file for each season. One season's failure stops no other."""
    league = settings.leagues[name]
    log.info("%s: fetching", name)
    if not league.has_file_per_season:
        return Fetched([_fetch_file(settings, league, None)])

    every_season = range(league.first_season or league.today().year, league.today().year + 1)
    with open_master(settings.data_dir) as db:
        stored = stored_seasons(db, name)
    fetched, absent = _fetch_seasons(settings, name, league.seasons or {*every_season, *stored})
    source = source_name(league.url.get_secret_value())

    if not fetched.files and not fetched.errors:
        # Seasons that are still to come prove nothing about the address, so try an earlier one.
        earlier = sorted({*every_season, *stored} - set(absent), reverse=True)
        if not any(_answers(settings, league, season) for season in earlier):
            raise RamsError(
                f"No season answers at {source}: tried {in_runs(absent)}. Check the url."
            )
    try:
        check_absent(name, league, source, absent, stored)
    except RamsError as error:
        fetched.errors.append(error)
    return fetched


def _fetch_seasons(
    settings: Settings, name: str, seasons: Collection[int]
) -> tuple[Fetched, Sequence[int]]:
    """The files that came, oldest first, and the seasons that are not there."""
    fetched, absent = Fetched(), list[int]()
    outages = 0
    for season in sorted(set(seasons), reverse=True):
        try:
            fetched.files.insert(0, _fetch_file(settings, settings.leagues[name], season))
            outages = 0
        except NotFoundError:
            absent.insert(0, season)
        except RamsError as error:
            outages = outages + 1 if isinstance(error, UnavailableError) else 0
            # Twice running means that the server is down, not that one file is.
            if outages == 2:
                fetched.errors[-1] = RamsError(
                    f"{fetched.errors[-1]} Earlier seasons were skipped."
                )
                break
            fetched.errors.append(error)
    return fetched, absent


def _fetch_file(settings: Settings, league: League, season: int | None) -> FeedFile:
    url = league.url.get_secret_value().replace("{season}", str(season))
    sha256 = RawArchive(settings.data_dir).fetch(url, settings.fetch)
    return FeedFile(source_name(url), sha256, season)


def _answers(settings: Settings, league: League, season: int) -> bool:
    try:
        _fetch_file(settings, league, season)
    except NotFoundError:
        return False
    return True
