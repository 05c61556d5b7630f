"""Bringing the site up to date. A part is made again only if what it shows may have changed."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import cache, partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from duckdb import DuckDBPyConnection
from filelock import FileLock

from config.clock import utc_now
from config.code import code_mark
from config.errors import LeaguesError, RamsError
from config.feeds import FEEDS
from config.models import Settings
from config.settings import built_in_leagues, title_of
from rams_core.methods.catalogue import PLUGINS
from tasks.analysis.archive.status import problems
from tasks.analysis.ratings.orderings import ORDERINGS
from tasks.analysis.ratings.ranking import own_ranking
from tasks.analysis.source import ArchiveSource
from tasks.report.outputs import refuse_overwriting
from tasks.report.site.cover import Cover, league_folders
from tasks.report.site.folder import FRONT, STATE_FILE, Folder
from warehouse.files import open_published
from warehouse.holdings import holdings, of_season
from warehouse.queries import Row
from warehouse.rows import SeasonMark
from warehouse.site import feeds_used, season_marks

LOCK_FILE = ".rams-report.lock"
PAGES_FAILED = "its pages could not be written"
NAMING = itemgetter("season", "first_year", "last_year")


class NothingToReportError(RamsError):
    """No league has a ranking yet."""


def build_report(
    settings: Settings, path: Path, is_thorough: bool = False, left_out: Collection[str] = ()
) -> bool:
    """Returns whether the site needed anything. If it `is_thorough`, every file is read again.

    A league whose pages fail keeps its last ones, and is named once the rest are written.
    """
    for name in (FRONT, "files"):
        refuse_overwriting(settings, path / name)
    if not (path / STATE_FILE).exists() and (path / FRONT).exists():
        raise RamsError(f"{path} holds another site. Name a folder for the report alone.")
    with open_published(settings.data_dir) as db:
        late = utc_now().date() - timedelta(settings.status.overdue_days)
        marks = [mark for mark in season_marks(db, late) if mark["league"] not in left_out]
        # With every league retired, a site that exists must still lose them.
        if not (marks or left_out or (path / FRONT).exists()):
            raise NothingToReportError(
                "The archive has no ratings yet, so there is nothing to report."
            )
        path.mkdir(parents=True, exist_ok=True)
        # Not in data_dir, which the report needs only to read.
        with FileLock(path / LOCK_FILE):
            return _update(db, settings, path, marks, is_thorough)


def refresh_report(settings: Settings, is_thorough: bool = False) -> None:
    if settings.report_dir:
        with suppress(NothingToReportError):
            build_report(settings, settings.report_dir, is_thorough)


def _update(
    db: DuckDBPyConnection,
    settings: Settings,
    path: Path,
    marks: list[SeasonMark],
    is_thorough: bool,
) -> bool:
    folder, failures = Folder(path, is_thorough), dict[str, Exception]()
    site = Cover(settings.report_title, *_part(folder, "render:keep_assets", None))
    leagues = {name: list(seasons) for name, seasons in groupby(marks, itemgetter("league"))}
    folders, cards = league_folders(leagues), []
    told = problems(db, settings, [*settings.listed_leagues] or [*leagues])
    for name in filter(leagues.__contains__, dict.fromkeys([*settings.listed_leagues, *leagues])):
        try:
            with folder.all_or_none():
                refuse_overwriting(settings, path / folders[name])
                cover = _cover(db, settings, replace(site, path=folders[name]), leagues[name])
                card = _write_league(folder, db, cover, leagues[name], told.get(name))
        except Exception as error:
            failures[name], told[name] = error, PAGES_FAILED
            card = {
                key: fact for part in folder.keep_last(folders[name]) for key, fact in part.items()
            }
        cards.append(card | {"title": title_of(settings, name), "problem": told.get(name)})
    _part(folder, "league_pages:write_front", [site, cards], site, cards)
    has_changed = folder.swap()
    if failures:
        raise LeaguesError(f"{PAGES_FAILED}, and any last ones stay", failures)
    return has_changed


def _write_league(
    folder: Folder,
    db: DuckDBPyConnection,
    cover: Cover,
    marks: list[SeasonMark],
    problem: str | None,
) -> Row:
    """Returns the league's card for the front page. Its current seasons show the `problem`."""
    home = max((mark for mark in marks if mark["rated_at"]), key=NAMING, default=marks[0])
    history, card = cache(partial(_call, "history:History", db, cover, marks)), Row()
    # It has the default settings, since the pages go by their cover alone.
    source, held = ArchiveSource(db, cover.name, Settings()), holdings(db, cover.name)
    for at, mark in enumerate(marks):
        around = [(*NAMING(near), near["teams"]) for near in marks[max(0, at - 1) : at + 2]]
        # Only the current seasons' pages show anything of the others.
        is_current = mark["season"] >= home["season"]
        shown = replace(cover, problem=problem) if is_current else cover
        read = (marks, held) if is_current else (mark, of_season(held, mark["season"]))
        key = [shown, mark["season"], around, read]
        card |= _part(
            folder, "season_pages:write_season", key, source, shown, mark, marks, home, history
        )
    card |= _part(
        folder, "league_pages:write_league", [cover, marks, held], source, cover, history, card
    )
    return card


def _part(folder: Folder, maker: str, inputs: Any, *arguments: Any) -> Any:
    return folder.part(
        [code_mark(), PLUGINS, maker, inputs], partial(_call, maker, folder, *arguments)
    )


def _call(name: str, *arguments: Any) -> Any:
    """Returns a function's result. It is imported late, so a quiet night never waits for pandas."""
    return resolve_name(f"{__package__}.{name}")(*arguments)


def _cover(
    db: DuckDBPyConnection, settings: Settings, site: Cover, marks: list[SeasonMark]
) -> Cover:
    name = marks[0]["league"]
    league = (built_in_leagues() | settings.every_league).get(name)
    used = dict.fromkeys(feed or (league and league.feed) for feed in feeds_used(db, name))
    feeds = [FEEDS[feed] for feed in used if feed in FEEDS and FEEDS[feed].credit]
    ordering = ORDERINGS.get(own_ranking(db, settings, name), ORDERINGS["rams_rank"])
    if ordering.method.needs_scores and any(mark["keeps_no_scores"] for mark in marks):
        ordering = ORDERINGS["no_score_rank"]
    contest = marks[-1]["contest"] or "teams"
    return replace(
        site,
        name=name,
        title=title_of(settings, name),
        colour=(league and league.colour) or site.colour,
        sport="chess" if contest == "chess" else (league and league.sport) or marks[-1]["sport"],
        contest=contest,
        is_combined=bool(league and league.combine),
        ranking=ordering.rank,
        credits=tuple(
            f"Scores: {feed.credit}. {feed.terms}. {feed.notice or ''}" for feed in feeds
        ),
    )
