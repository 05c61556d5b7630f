"""Fetch a league's files into the raw archive."""

import logging
import os
import re
from collections.abc import Collection
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from config.addresses import is_address, shown
from config.clock import utc_now
from config.errors import RamsError, in_runs
from config.models import League, Reading, Settings
from config.source import SEASON_MARK
from tasks.ingest.fetch.companions import read_companions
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
    league, archive = settings.leagues[name], RawArchive(settings.data_dir)
    if league.is_day_by_day or league.has_file_per_season:
        with open_master(settings.data_dir) as db:
            stored = stored_seasons(db, name)
        by_season = _fetch_scoreboards if league.is_day_by_day else _fetch_files
        fetched = by_season(settings, name, stored, reading)
    else:
        fetched = Fetched([] if league.combine else [fetch_file(settings, league, None, reading)])
    if fetched.files and league.lines_url:
        url = league.lines_url.get_secret_value()
        try:
            lines: str | None = archive.fetch(url, settings.fetch)
        except RamsError as error:  # forecasts can do without
            lines = archive.last_answer(url)
            fetched.notices.append(f"No newer betting lines are read. {error}")
        fetched.files = [replace(file, lines_sha256=lines) for file in fetched.files]
    if fetched.errors:
        raise PartlyFetchedError(str(fetched.errors[0]), fetched)
    return fetched


def _fetch_files(settings: Settings, name: str, stored: list[int], reading: Reading) -> Fetched:
    league = settings.leagues[name]
    every_season = {*league.seasons_until(league.today().year), *stored}
    wanted, source = league.seasons or every_season, shown(league.url.get_secret_value())
    fetched, absent = _fetch_seasons(settings, league, wanted, reading)
    # Seasons that are still to come prove nothing about the address, so try an earlier one.
    if not (fetched.files or fetched.errors) and not any(
        _fetch_seasons(settings, league, [season], reading)[0].files
        for season in sorted(every_season.difference(absent), reverse=True)
    ):
        raise RamsError(f"No season answers at {source}: tried {in_runs(absent)}. Check the url.")
    if second := league.second:
        fill_from_scoreboard(settings, name, second, fetched, wanted, absent, reading)
    alone = {file.season for file in fetched.files if not file.sha256}
    try:
        check_absent(
            name, league, source, [season for season in absent if season not in alone], stored
        )
    except RamsError as error:
        fetched.errors.append(error)
    return fetched


def _fetch_seasons(
    settings: Settings, league: League, seasons: Collection[int], reading: Reading
) -> tuple[Fetched, list[int]]:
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
    """Gives each season its own lines of the files that hold every year's postseason."""
    archive, parts, bodies = RawArchive(settings.data_dir), league.source.postseason_files, []
    reuse_since = _reuse_since(league, fetched.files[-1].season, reading)
    for part in parts:
        url = re.sub(SEASON_MARK, part, league.url.get_secret_value())
        try:
            bodies.append(archive.read(archive.fetch(url, settings.fetch, {}, reuse_since)))
        except NotFoundError:
            log.warning("There is no %s, so those playoff games are left out.", shown(url))
        except RamsError as error:
            fetched.errors.append(error)
            break
    lines = b"\n".join(bodies).splitlines()
    for at, file in enumerate(fetched.files):
        own = b"\n".join(
            line for line in lines if line.lstrip(b'"').startswith(b"%d" % (file.season or 0))
        )
        fetched.files[at] = replace(
            file,
            postseason_sha256=archive.keep(own) if own else None,
            is_whole=len(bodies) == len(parts),
        )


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
    companions = read_companions(
        league, season, body, partial(archive.fetch, limits=settings.fetch), archive.last_answer
    )
    return FeedFile(shown(url), sha256, season, *companions)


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
        fetched.files = [replace(file, is_history=True) for file in fetched.files]
        # An archive lags by some weeks. An older season that it lacks is not worth 200 requests.
        lacking = {season for season in absent if league.seasons or season == current - 1}
        wanted = (wanted - finished) | lacking
        if others := sorted(set(absent) - lacking):
            log.warning("%s: its archive has no season %s.", name, in_runs(others))
    for season in sorted(wanted, reverse=True):
        if not 1900 < season <= current + 1:
            raise RamsError(f"There is no season {season}. The current one is {current}.")
        board = Scoreboard(settings, league, season, reading)
        board.gather(name)
        second, stand_in = league.second, Fetched()
        if second and board.errors:
            stand_in, _ = _fetch_seasons(settings, second, [season], reading)
        file = FeedFile(
            shown(league.url.get_secret_value()),
            archive.keep(board.as_file()),
            season,
            # Its last answer, even of another night, has results that the scoreboard may lack.
            second_sha256=archive.last_answer(second.url_for(season)) if second else None,
            is_whole=not board.errors,
        )
        fetched.files.insert(0, file)
        if second and board.is_down and stand_in.files:
            fetched.notices.append(f"{second.source.title} stands in. {board.errors[0]}")
        else:
            fetched.errors += board.errors + stand_in.errors
            if board.is_down:
                break
    fetched.files.sort(key=lambda file: file.season or 0)
    return fetched
