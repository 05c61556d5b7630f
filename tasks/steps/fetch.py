"""Fetch a league's files into the raw archive."""

import logging
import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

from config.addresses import is_address, shown
from config.clock import utc_now
from config.errors import RamsError, in_runs
from config.models import League, Reading, Settings
from tasks.ingest.download import NotFoundError, RefusedError, UnavailableError
from tasks.ingest.seasons import check_absent
from tasks.ingest.sources import RawArchive, teams_url
from tasks.steps.step import step
from warehouse.files import open_master
from warehouse.games import stored_seasons

log = logging.getLogger("rams")


@dataclass(frozen=True)
class FeedFile:
    source: str  # where it came from, safe to show
    sha256: str
    season: int | None  # None: the one file holds every season
    teams_sha256: str | None = None
    is_history: bool = False  # it is from the league's history_url
    is_whole: bool = True  # if not, a game that it lacks is not withdrawn


@dataclass
class Fetched:
    files: list[FeedFile] = field(default_factory=list)
    errors: list[RamsError] = field(default_factory=list)


@step(task_run_name="fetch {name}")
def fetch(settings: Settings, name: str, reading: Reading) -> Fetched:
    """Get the league's file, or its file for each season. One season's failure stops no other."""
    league = settings.leagues[name]
    log.info("%s: fetching", name)
    if not (league.is_day_by_day or league.has_file_per_season):
        return Fetched([_fetch_file(settings, league, None, reading)])
    with open_master(settings.data_dir) as db:
        stored = stored_seasons(db, name)
    if league.is_day_by_day:
        return _fetch_scoreboards(settings, name, stored, reading)

    every_season = range(
        league.first_season or league.history_from or league.today().year, league.today().year + 1
    )
    wanted = league.seasons or {*every_season, *stored}
    fetched, absent = _fetch_seasons(settings, league, wanted, reading)
    source = shown(league.url.get_secret_value())

    if not fetched.files and not fetched.errors:
        # Seasons that are still to come prove nothing about the address, so try an earlier one.
        earlier = sorted({*every_season, *stored} - set(absent), reverse=True)
        if not any(_fetch_seasons(settings, league, [one], reading)[0].files for one in earlier):
            raise RamsError(
                f"No season answers at {source}: tried {in_runs(absent)}. Check the url."
            )
    try:
        check_absent(name, league, source, absent, stored)
    except RamsError as error:
        fetched.errors.append(error)
    return fetched


def _fetch_seasons(
    settings: Settings, league: League, seasons: Collection[int], reading: Reading
) -> tuple[Fetched, Sequence[int]]:
    """The files that came, oldest first, and the seasons that are not there."""
    fetched, absent = Fetched(), list[int]()
    outages = 0
    for season in sorted(set(seasons), reverse=True):
        try:
            fetched.files.insert(0, _fetch_file(settings, league, season, reading))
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
            if isinstance(error, RefusedError):
                break
    return fetched, absent


def _fetch_file(
    settings: Settings, league: League, season: int | None, reading: Reading
) -> FeedFile:
    archive, url, feed = RawArchive(settings.data_dir), league.url_for(season), league.source
    headers, reuse_since = {}, date.max
    if feed.key_variable and is_address(url):
        key = os.environ.get(feed.key_variable, "").strip().removeprefix("Bearer ")
        if not (key and key.isascii() and key.isprintable()):
            raise RefusedError(
                f"Put your key from {feed.credit} in the variable {feed.key_variable}."
            )
        headers = {"Authorization": f"Bearer {key}"}
    if feed.old_seasons_keep_days and season and not reading.refresh:
        # College football's 2020 ran until May 2021.
        oldest = utc_now().date() - timedelta(feed.old_seasons_keep_days)
        reuse_since = max(date(season + 1, 7, 1), oldest)
    try:
        sha256 = archive.fetch(url, settings.fetch, headers, reuse_since)
    except RefusedError as error:
        raise RefusedError(
            f"{error}{f' The key is the one in {feed.key_variable}.' * bool(headers)}"
        ) from error
    teams = not feed.is_public and teams_url(league, season, archive.read(sha256))
    teams_sha256 = archive.fetch(teams, settings.fetch) if teams else None
    return FeedFile(shown(url), sha256, season, teams_sha256)


def _fetch_scoreboards(
    settings: Settings, name: str, stored: list[int], reading: Reading
) -> Fetched:
    from tasks.ingest.scoreboard import (  # only this feed needs pandas to fetch
        Scoreboard,
        current_season,
        is_begun,
    )

    league, archive, fetched = settings.leagues[name], RawArchive(settings.data_dir), Fetched()
    current = current_season(league)
    first = league.first_season or min([current, *stored[-1:]])
    wanted = {*(league.seasons or {*stored, *range(first, current + 1)})}
    if history := league.history:
        since = league.first_season or league.history_from or current
        # A season stays with the source that it began with.
        finished = {*(league.seasons or {*wanted, *range(since, current)})}
        finished = {one for one in finished if one < current and not is_begun(archive, league, one)}
        fetched, absent = _fetch_seasons(settings, history, finished, reading)
        fetched.files[:] = [replace(file, is_history=True) for file in fetched.files]
        # An archive lags by some weeks. An older season that it lacks is not worth 200 requests.
        lacking = {one for one in absent if league.seasons or one == current - 1}
        wanted = (wanted - finished) | lacking
        if others := sorted(set(absent) - lacking):
            log.warning("%s: its archive has no season %s.", name, in_runs(others))
    for season in sorted(wanted, reverse=True):
        if not 1900 < season <= current + 1:
            raise RamsError(f"There is no season {season}. The current one is {current}.")
        board = Scoreboard(
            archive, league, season, settings.fetch, reading.refresh, reading.accept_withdrawals
        )
        sha256 = archive.keep(board.gather(name))
        source = shown(league.url.get_secret_value())
        fetched.files.insert(0, FeedFile(source, sha256, season, is_whole=not board.errors))
        fetched.errors += board.errors
        if board.is_down:
            break
    fetched.files.sort(key=lambda file: file.season or 0)
    return fetched
