"""Try each source of a league as a run would, in a few requests, and keep nothing."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from config.addresses import shown
from config.errors import RamsError, describe, in_runs
from config.models import League, Reading, Settings
from rams_core.games import PLAYED
from tasks.ingest.cells import read_cells
from tasks.ingest.checks.losses import Contents, losses
from tasks.ingest.feeds.lines import medians
from tasks.ingest.fetch.download import NotFoundError
from tasks.ingest.fetch.scoreboard import MID_SEASON, Scoreboard
from tasks.ingest.fetch.sources import RawArchive
from tasks.ingest.headers import NotAHeaderError, named
from tasks.ingest.parsing import ParsedFile, parse_file
from tasks.steps.assemble import assembled
from tasks.steps.fetch import fetch_file
from tasks.steps.load import last_contents

MOST_ATTEMPTS, MOST_SEASONS_TRIED, SATURDAY = 2, 4, 5


@dataclass(frozen=True)
class SourceCheck:
    league: str
    source: str  # the feed's name
    address: str  # safe to show
    is_ok: bool | None = True  # None if it was not tried
    games: int | None = None
    last_result_date: date | None = None
    season: int | None = None
    message: str | None = None


def check_league(settings: Settings, name: str, is_chosen: bool) -> list[SourceCheck]:
    """Returns what came of each source. One that lacks its key fails only if it `is_chosen`."""
    league, checks = settings.leagues[name], list[SourceCheck]()
    sources = {source.feed: source for source in (league.second, league.history, league) if source}
    limits = settings.fetch.model_copy(
        update={"attempts": min(settings.fetch.attempts, MOST_ATTEMPTS)}
    )

    @contextmanager
    def trying(source: str, address: str) -> Iterator[SourceCheck]:
        about = SourceCheck(name, source, shown(address))
        try:
            yield about
        except Exception as error:  # a reader that meets a new layout may fail in any way
            checks.append(replace(about, is_ok=False, message=describe(error)))

    with TemporaryDirectory() as folder:
        scratch = settings.model_copy(update={"data_dir": Path(folder), "fetch": limits})
        # Files come first, since they tell on which day a scoreboard should have results.
        for source in sorted(sources.values(), key=lambda source: source.is_day_by_day):
            with trying(source.feed, source.url_for(None)) as about:
                if (key := source.source.key_variable) and not (is_chosen or os.environ.get(key)):
                    checks.append(
                        replace(about, is_ok=None, message=f"It needs your key in {key}.")
                    )
                elif source.is_day_by_day:
                    days = [check.last_result_date for check in checks if check.last_result_date]
                    checks.append(_check_scoreboard(scratch, about, source, days))
                else:
                    checks.append(
                        _check_file(scratch, about, source, RawArchive(settings.data_dir))
                    )
        if league.lines_url:
            archive, url = RawArchive(scratch.data_dir), league.lines_url.get_secret_value()
            with trying("lines", url) as about:
                lines = medians(archive.read(archive.fetch(url, limits)))
                checks.append(replace(about, games=int(lines["game_id"].nunique())))
    return sorted(checks, key=lambda check: check.source != league.feed)


def _check_file(
    scratch: Settings, about: SourceCheck, league: League, last_read: RawArchive
) -> SourceCheck:
    """Reads the league's one file, or that of the newest season that has one.

    What it fetches goes to the `data_dir` of `scratch`, and the real archive is only read.
    """
    archive = RawArchive(scratch.data_dir)
    seasons = _newest_seasons(league) if league.has_file_per_season else [None]
    for season in seasons:
        try:
            file = fetch_file(scratch, league, season, Reading())
        except NotFoundError:
            if season is None:
                raise
            continue
        parsed, _ = assembled(archive, league, file, [], {})
        if len(parsed.games) or not season:
            check = _described(
                replace(about, address=file.source, source=parsed.feed), parsed, league
            )
            before = last_contents(last_read, about.league, league, season)
            lost = _lost(before, parsed, archive.read(str(file.sha256)), league)
            # A run loads a user's own file all the same.
            return replace(check, is_ok=not parsed.is_public, message=lost) if lost else check
    tried = in_runs(sorted(filter(None, seasons)))
    raise RamsError(f"No season has games there: tried {tried}. Check the url.")


def _lost(before: Contents | None, parsed: ParsedFile, body: bytes, league: League) -> str | None:
    """Returns what a file lacks of what a run last read, or else of its feed's usual columns."""
    if before and parsed.contents["results"]:
        lost = losses(before, parsed.contents)
        advice = " A run loads it only with --accept-scores." if parsed.is_public else ""
        return lost and f"It has lost {lost}.{advice}"
    if (usual := league.source.usual_columns) and parsed.sport == league.source.sport:
        try:
            read_cells(body, named(usual), league)
        except NotAHeaderError as error:
            return f"It has {error.lack}, so a run would go without that. Please report it."
    return None


def _check_scoreboard(
    scratch: Settings, about: SourceCheck, league: League, likely: list[date]
) -> SourceCheck:
    """Reads a few days, the latest first, until one has a result. Some are `likely` to."""
    yesterday = league.today() - timedelta(1)
    newest = max(league.seasons or [league.current_season()])
    if (middle := league.start_of(newest) + MID_SEASON) > yesterday:
        middle = league.start_of(newest - 1) + MID_SEASON
    days = sorted({yesterday, *likely, _saturday_by(yesterday), _saturday_by(middle)}, reverse=True)
    for day in days:
        board = Scoreboard(scratch, league, league.season_on(day), Reading())
        board.read_days(about.league, [day])
        if board.errors:
            raise board.errors[0]
        parsed = parse_file(board.as_file(), about.address, league, board.season)
        if parsed.games["status"].isin(PLAYED).any():
            return replace(
                _described(about, parsed, league), message=f"These are the games of {day} alone."
            )
    return replace(
        about, games=0, message=f"It answers, and has no result on {', '.join(map(str, days))}."
    )


def _newest_seasons(league: League) -> Sequence[int | None]:
    """Returns the few that may be the newest to have a file, and then the first."""
    this_year = league.current_season() if league.season_is_end_year else league.today().year
    seasons = sorted(league.seasons or league.seasons_until(this_year), reverse=True)
    return list(dict.fromkeys([*seasons[:MOST_SEASONS_TRIED], *seasons[-1:]]))


def _saturday_by(day: date) -> date:
    return day - timedelta((day.weekday() - SATURDAY) % 7)


def _described(about: SourceCheck, parsed: ParsedFile, league: League) -> SourceCheck:
    """Returns the check with the file's newest season, and with anything that a run would tell."""
    if parsed.games.empty:
        raise RamsError("It has a header and no games.")
    if parsed.games["game_date"].isna().any():
        raise RamsError("It has no column of dates, which a run needs.")
    season, days = int(parsed.games["season"].max()), parsed.games["game_date"]
    games, last = (
        parsed.games[parsed.games["season"] == season],
        days[parsed.games["status"].isin(PLAYED)].max(),
    )
    is_due = (games["status"] == "scheduled") & (
        games["game_date"] < pd.Timestamp(league.today() - timedelta(1))
    )
    remarks = parsed.rows_set_aside(about.address, [season])[:1]
    if due := int((is_due & ~(games["game_date"] <= last)).sum()):
        remarks.append(f"Games since then that are past their date with no result: {due:,}.")
    return replace(
        about,
        games=len(games),
        last_result_date=None if pd.isna(last) else last.date(),
        season=season,
        message=" ".join(remarks) or None,
    )
