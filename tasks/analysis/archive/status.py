"""Whether each league is being kept up to date."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from stat import S_ISREG

from duckdb import DuckDBPyConnection

from config.addresses import is_address
from config.clock import utc_now
from config.folders import OWN_FOLDERS
from config.models import League, Settings
from config.settings import built_in_leagues
from tasks.analysis.answers import Answer, Rows
from tasks.analysis.ratings.ranking import incomplete
from warehouse.games import season_spans, stored_seasons
from warehouse.odds_sets import odds_refusal
from warehouse.publishing import written_files
from warehouse.queries import Row
from warehouse.runs import (
    LastRuns,
    current_leagues,
    failed_audits,
    last_runs,
    overdue_games,
    whole_run_failed,
)
from warehouse.standings import newest_sets

SEASON_LATE_DAYS = 30  # past the anniversary of the last one's first game


@dataclass(frozen=True)
class Health:
    league: str
    runs: LastRuns
    overdue: list[Row]
    problem: str | None


@dataclass(frozen=True, repr=False)
class HealthReport(Answer):
    leagues: list[Health]
    notices: list[str]
    sizes: dict[str, int]  # the bytes of each part of data_dir, of the site, and of a local lake

    @property
    def title(self) -> str:
        return (
            " ".join(
                f"{health.league}: {health.problem}." for health in self.leagues if health.problem
            )
            or "ok"
        )

    @property
    def rows(self) -> Rows:
        return [
            {"league": health.league, "is_healthy": not health.problem, "problem": health.problem}
            | {**health.runs, "overdue_games": len(health.overdue)}
            for health in self.leagues
        ]


def status(db: DuckDBPyConnection, settings: Settings, names: Sequence[str]) -> HealthReport:
    leagues = [
        _health(db, settings, name)
        for name in names or settings.leagues or current_leagues(db, "runs")
    ]
    notices = [
        f"{name} {season}: {incomplete(made['missing_games'], made['missing_names'] or ())}"
        for name in (health.league for health in leagues)
        for season, made in newest_sets(db, name).items()
        if made["missing_games"]
    ]
    notices += [] if names or not settings.path else left_behind(db, settings)
    return HealthReport(leagues, notices, disk_use(settings))


def disk_use(settings: Settings) -> dict[str, int]:
    """Returns the bytes of each part that there is. A file with several names counts once."""
    parts = {name: settings.data_dir / name for name in ("rams.duckdb", *OWN_FOLDERS)}
    lake = settings.export_dir and settings.export_dir.get_secret_value()
    parts |= {"site": settings.report_dir} if settings.report_dir else {}
    parts |= {"lake": Path(lake)} if lake and not is_address(lake) else {}
    sizes = defaultdict[str, dict[int, int]](dict)  # by part and inode
    for name, part in parts.items():
        for path in (part, *part.rglob("*")):
            with suppress(OSError):  # a run may be replacing it, or it may be another user's
                if S_ISREG((about := path.stat()).st_mode):
                    sizes[name][about.st_ino] = about.st_size
    return {name: sum(by_inode.values()) for name, by_inode in sizes.items()}


def problems(db: DuckDBPyConnection, settings: Settings, names: Sequence[str]) -> dict[str, str]:
    """Returns, by league, what makes `rams status` fail."""
    return {name: problem for name in names if (problem := _health(db, settings, name).problem)}


def _health(db: DuckDBPyConnection, settings: Settings, name: str) -> Health:
    from warehouse.unfinished import is_unfinished  # no other question waits for its lock's import

    now, limits, runs = utc_now(), settings.status, last_runs(db, name)
    overdue = overdue_games(db, name, now.date())
    # One game may have been called off. No result at all since it means that the feed has stalled.
    unanswered = [
        game["game_date"]
        for game in overdue
        if not runs["last_result_date"] or game["game_date"] > runs["last_result_date"]
    ]
    league, problem = settings.every_league.get(name), None
    if is_unfinished(settings.data_dir, name):
        problem = "its last run stopped before it could publish, as by a kill or a full disk"
    elif runs["is_success"] is None:
        problem = "it has never been run"
    elif audits := failed_audits(db, name):
        problem = f"what failed the audit {' and '.join(audits)} in its last run is not published"
    elif not runs["is_success"]:
        problem = "its last run failed"
    elif whole_run_failed(db, name, league.seasons if league else None):
        problem = "its last run of all seasons failed"
    elif now - (runs["last_success_at"] or now) > timedelta(hours=limits.stale_hours):
        problem = f"it has not been run for over {limits.stale_hours:g} hours"
    elif unanswered and (now.date() - unanswered[0]).days > limits.overdue_days:
        problem = f"its feed has given no result for the games since {unanswered[0]}"
    elif season := _absent_season(db, name, league or built_in_leagues().get(name)):
        problem = f"its feed has no season {season}, which is due"
    elif refusal := odds_refusal(db, name):
        problem = f"its odds are out of date, and are no longer shown. {refusal.rstrip('.')}"
    return Health(name, runs, overdue, problem)


def _absent_season(db: DuckDBPyConnection, name: str, league: League | None) -> int | None:
    """Returns the season after the newest, if the feed should have it by now."""
    if not league or league.seasons or league.window_days:
        return None
    is_public = league.source.is_public and is_address(league.url.get_secret_value())
    if not (is_public or league.has_file_per_season) or not (spans := season_spans(db, name)):
        return None
    season, first_day, *_ = max(spans)
    is_due = league.today() > first_day + timedelta(365 * league.every_years + SEASON_LATE_DAYS)
    return (
        season + league.every_years if is_due and season == stored_seasons(db, name)[-1] else None
    )


def left_behind(db: DuckDBPyConnection, settings: Settings) -> list[str]:
    """Returns a message for each league that the settings have dropped, and each file set aside."""
    # With no league listed, the built-in ones are run by name.
    kept = {*settings.every_league, *(() if settings.listed_leagues else built_in_leagues())}
    return [
        f"{name} is in the current rankings, and not in the settings. "
        f"`rams retire {shlex.quote(name)}` takes it out, and keeps its history."
        for name in current_leagues(db, "snapshots")
        if name not in kept
    ] + [
        f"{folder} has what was written into an earlier rams.duckdb. Delete it once you have "
        "taken what you need."
        for folder in written_files(settings.data_dir)
    ]
