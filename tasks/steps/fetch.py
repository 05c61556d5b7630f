"""Fetch a league's files into the raw archive."""

import logging
import os
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date, timedelta

from config.addresses import is_address, shown
from config.clock import utc_now
from config.errors import RamsError, in_runs
from config.models import League, Reading, Settings
from config.source import SEASON_MARK
from tasks.ingest.fetch.companions import Companion, companion_of, former_names_of
from tasks.ingest.fetch.download import NotFoundError, RefusedError, UnavailableError
from tasks.ingest.fetch.seasons import check_absent
from tasks.ingest.fetch.sources import RawArchive
from tasks.steps.fetch_second import fill_from_scoreboard
from tasks.steps.fetched import FeedFile, Fetched, PartlyFetchedError
from warehouse.files import open_master
from warehouse.games import stored_seasons

log = logging.getLogger("rams")


def fetch(settings: Settings, name: str, reading: Reading) -> Fetched:
    """Returns the league's file, or its file for each season.

    One season's failure stops no other: the files that came are in the `PartlyFetchedError`.
    """
    log.info("%s: fetching", name)
    fetched = _fetch(settings, name, reading)
    if fetched.files and (lines := settings.leagues[name].lines_url):
        _add_lines(settings, lines.get_secret_value(), fetched)
    if fetched.errors:
        raise PartlyFetchedError(str(fetched.errors[0]), fetched)
    return fetched


def _add_lines(settings: Settings, url: str, fetched: Fetched) -> None:
    """Gives each file the betting lines. Forecasts can do without, so a failure is a notice."""
    archive = RawArchive(settings.data_dir)
    try:
        sha256: str | None = archive.fetch(url, settings.fetch)
    except RamsError as error:
        sha256 = archive.last_answer(url)
        fetched.notices.append(f"No newer betting lines are read. {error}")
    fetched.files[:] = [replace(file, lines_sha256=sha256) for file in fetched.files]


def _fetch(settings: Settings, name: str, reading: Reading) -> Fetched:
    league = settings.leagues[name]
    if league.combine:
        return Fetched()
    if not (league.is_day_by_day or league.has_file_per_season):
        return Fetched([fetch_file(settings, league, None, reading)])
    with open_master(settings.data_dir) as db:
        stored = stored_seasons(db, name)
    if league.is_day_by_day:
        return _fetch_scoreboards(settings, name, stored, reading)

    every_season = range(
        league.first_season or league.history_from or league.today().year,
        league.today().year + 1,
        league.every_years,
    )
    wanted = league.seasons or {*every_season, *stored}
    fetched, absent = _fetch_seasons(settings, league, wanted, reading)
    source = shown(league.url.get_secret_value())

    if not fetched.files and not fetched.errors:
        # Seasons that are still to come prove nothing about the address, so try an earlier one.
        earlier = sorted({*every_season, *stored} - set(absent), reverse=True)
        if not any(
            _fetch_seasons(settings, league, [season], reading)[0].files for season in earlier
        ):
            raise RamsError(
                f"No season answers at {source}: tried {in_runs(absent)}. Check the url."
            )
    fill_from_scoreboard(settings, name, fetched, wanted, absent, reading)
    alone = {file.season for file in fetched.files if not file.sha256}
    absent = [season for season in absent if season not in alone]
    try:
        check_absent(name, league, source, absent, stored)
    except RamsError as error:
        fetched.errors.append(error)
    return fetched


def _fetch_seasons(
    settings: Settings, league: League, seasons: Collection[int], reading: Reading
) -> tuple[Fetched, Sequence[int]]:
    """Returns the files that came, oldest first, and the seasons that are not there."""
    fetched, absent = Fetched(), list[int]()
    outages = 0
    for season in sorted(set(seasons), reverse=True):
        try:
            fetched.files.insert(0, fetch_file(settings, league, season, reading))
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
    if fetched.files and league.source.postseason_files:
        _add_postseasons(settings, league, fetched, reading)
    return fetched, absent


def _add_postseasons(
    settings: Settings, league: League, fetched: Fetched, reading: Reading
) -> None:
    """Give each season its own lines of the files that hold every year's postseason."""
    archive, lines, is_whole = RawArchive(settings.data_dir), list[bytes](), True
    newest = max(file.season or 0 for file in fetched.files)
    for part in league.source.postseason_files:
        url = re.sub(SEASON_MARK, part, league.url.get_secret_value())
        try:
            sha256 = archive.fetch(url, settings.fetch, {}, _reuse_since(league, newest, reading))
            lines += archive.read(sha256).splitlines()
        except RamsError as error:
            is_whole = False
            if not isinstance(error, NotFoundError):
                fetched.errors.append(error)
                break
            log.warning("There is no %s, so those playoff games are left out.", shown(url))
    for at, file in enumerate(fetched.files):
        its_lines = [
            line for line in lines if line.lstrip(b'"').startswith(b"%d" % (file.season or 0))
        ]
        kept = archive.keep(b"\n".join(its_lines)) if its_lines else None
        fetched.files[at] = replace(file, postseason_sha256=kept, is_whole=is_whole)


def _reuse_since(league: League, season: int | None, reading: Reading) -> date:
    """Returns the first day on which an answer about a season is still taken as its last word."""
    if not (days := league.source.old_seasons_keep_days) or not season or reading.refresh:
        return date.max
    # College football's 2020 ran until May 2021.
    return max(date(season + 1, 7, 1), utc_now().date() - timedelta(days))


def fetch_file(
    settings: Settings, league: League, season: int | None, reading: Reading
) -> FeedFile:
    archive, url, feed = RawArchive(settings.data_dir), league.url_for(season), league.source
    headers = {}
    if feed.key_variable and is_address(url):
        key = os.environ.get(feed.key_variable, "").strip().removeprefix("Bearer ")
        if not (key and key.isascii() and key.isprintable()):
            raise RefusedError(
                f"Put your key from {feed.credit} in the variable {feed.key_variable}."
            )
        headers = {"Authorization": f"Bearer {key}"}
    try:
        sha256 = archive.fetch(url, settings.fetch, headers, _reuse_since(league, season, reading))
    except RefusedError as error:
        hint = f" The key is the one in {feed.key_variable}." if headers else ""
        raise RefusedError(f"{error}{hint}") from error
    # Only a user's own file must be read to learn what it is.
    body = b"" if feed.is_public else archive.read(sha256)
    companion, former_names = (
        _fetch_companion(settings, archive, beside) if beside else None
        for beside in (companion_of(league, season, body), former_names_of(league, season, body))
    )
    return FeedFile(shown(url), sha256, season, companion, former_names)


def _fetch_companion(settings: Settings, archive: RawArchive, beside: Companion) -> str | None:
    try:
        return archive.fetch(beside.url, settings.fetch)
    except RamsError:
        if beside.is_needed:
            raise
        return archive.last_answer(beside.url)


def _fetch_scoreboards(
    settings: Settings, name: str, stored: list[int], reading: Reading
) -> Fetched:
    # Only this feed needs pandas.
    from tasks.ingest.fetch.scoreboard import Scoreboard, is_begun

    league, archive, fetched = settings.leagues[name], RawArchive(settings.data_dir), Fetched()
    current = league.current_season()
    first = league.first_season or min([current, *stored[-1:]])
    wanted = {*(league.seasons or {*stored, *range(first, current + 1)})}
    if history := league.history:
        since = league.first_season or league.history_from or current
        # A season stays with the source that it began with.
        finished = {
            season
            for season in league.seasons or {*wanted, *range(since, current)}
            if season < current and not is_begun(archive, league, season)
        }
        fetched, absent = _fetch_seasons(settings, history, finished, reading)
        fetched.files[:] = [replace(file, is_history=True) for file in fetched.files]
        # An archive lags by some weeks. An older season that it lacks is not worth 200 requests.
        lacking = {season for season in absent if league.seasons or season == current - 1}
        wanted = (wanted - finished) | lacking
        if others := sorted(set(absent) - lacking):
            log.warning("%s: its archive has no season %s.", name, in_runs(others))
    for season in sorted(wanted, reverse=True):
        if not 1900 < season <= current + 1:
            raise RamsError(f"There is no season {season}. The current one is {current}.")
        board = Scoreboard(
            archive, league, season, settings.fetch, reading.refresh, reading.accept_withdrawals
        )
        board.gather(name)
        source = shown(league.url.get_secret_value())
        file = FeedFile(source, archive.keep(board.as_file()), season, is_whole=not board.errors)
        is_covered = False
        if (second := league.second) and board.errors:
            asked, _ = _fetch_seasons(settings, second, [season], reading)
            board.errors += asked.errors
            is_covered = board.is_down and bool(asked.files)
        # Its last answer, even of another night, has results that the scoreboard may still lack.
        second_sha256 = archive.last_answer(second.url_for(season)) if second else None
        fetched.files.insert(0, replace(file, second_sha256=second_sha256))
        if second and is_covered:
            fetched.notices.append(f"{second.source.title} stands in. {board.errors[0]}")
            continue
        fetched.errors += board.errors
        if board.is_down:
            break
    fetched.files.sort(key=lambda file: file.season or 0)
    return fetched
