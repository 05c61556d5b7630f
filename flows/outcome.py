"""What a run has done so far, and its record in the warehouse."""

import logging
from asyncio import CancelledError
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from config.clock import utc_now
from config.errors import RamsError, describe
from config.models import Settings
from flows.summary import LeagueSummary, RunError
from rams_core.notices import Notice
from tasks.analysis.audits.findings import AuditError, Findings, failures
from warehouse.appending import append_row, next_id
from warehouse.files import open_master
from warehouse.games import GameChanges
from warehouse.publishing import publish
from warehouse.snapshots import StoredSnapshot
from warehouse.unfinished import mark_published

log = logging.getLogger("rams")


@dataclass
class LeagueOutcome:
    league: str
    seasons: tuple[int, ...] | None  # those that the run was held to
    games: list[GameChanges] = field(default_factory=list)
    snapshots: list[StoredSnapshot] = field(default_factory=list)
    errors: list[Exception] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    fingerprint: str | None = None  # of the last recipe that is known to be done
    new_sets: Counter[str] = field(default_factory=Counter)  # by kind of holding
    problem: str | None = None
    # By the name of each audit: its last season, or else that of its first failure, with the words.
    audits: dict[str, tuple[int, str | None]] = field(default_factory=dict)

    def passes(self, season: int, findings: Findings, what: str) -> bool:
        """Returns whether `what` may be published, and notes its findings.

        Only an audit's first failure is told, since the rest are likely to have the same cause.
        """
        failed = failures(findings, what)
        told = {audit for audit, (_, message) in self.audits.items() if message}
        self.audits |= {
            audit: (season, failed.get(audit)) for audit in findings if audit not in told
        }
        self.errors += [
            AuditError(f"{message} That is not published.")
            for audit, message in failed.items()
            if audit not in told
        ]
        return not failed

    def notice(self, *messages: str) -> None:
        """Logs each new message, and keeps it for `rams status`, since few read a nightly log."""
        for message in messages:
            if message not in self.notices:
                log.warning("%s: %s", self.league, message)
                self.notices.append(message)

    def note_failed_plugins(self, failures: Mapping[str, str]) -> None:
        """Tells of each plug-in's first failure alone. The next run tries it again."""
        for name, why in failures.items():
            code = f"plugin {name}"
            if not any(isinstance(told, Notice) and told.code == code for told in self.notices):
                self.notice(Notice(f"{why} Its columns are left empty.", code, may_end=True))

    @property
    def may_change_with_time(self) -> bool:
        """Returns whether the next run must read the league again, even if nothing changes."""
        return any(isinstance(notice, Notice) and notice.may_end for notice in self.notices)

    @property
    def error(self) -> str | None:
        """Returns the first error and each failed audit in words, or None if nothing failed."""
        told = self.errors[:1] + [
            error for error in self.errors[1:] if isinstance(error, AuditError)
        ]
        untold = len(self.errors) - len(told)
        more = f" {untold} more of its files, days or seasons failed too." if untold else ""
        return " ".join(map(describe, told)) + more if told else None

    @property
    def summary(self) -> LeagueSummary:
        return LeagueSummary(
            self.league,
            self.games,
            self.snapshots,
            tables=self.new_sets["tables"],
            forecasts=self.new_sets["forecasts"],
            odds=self.new_sets["odds"],
            notices=list(map(str, self.notices)),
            error=self.error,
            problem=self.problem,
            ratings=self.new_sets["ratings"],
        )


def outcomes_for(settings: Settings, *errors: Exception) -> list[LeagueOutcome]:
    return [
        LeagueOutcome(name, league.seasons, errors=[*errors])
        for name, league in settings.leagues.items()
    ]


@contextmanager
def noting_failure(errors: list[Exception]) -> Iterator[None]:
    """Adds a failure to `errors` and goes on, since one league or season must not stop the others.

    The run still fails at its end.
    """
    try:
        yield
    except Exception as error:
        # Ctrl-C or SIGTERM, landing inside Prefect, can come out as an error in its clean-up.
        cause: BaseException | None = error
        while isinstance(cause, Exception):
            cause = cause.__context__
        if cause is not None and not isinstance(cause, CancelledError | GeneratorExit):
            raise cause from None
        errors.append(error)


@contextmanager
def recording_failure(settings: Settings) -> Iterator[None]:
    """Records a failure that is no one league's, so that `rams status` has it too.

    The caller holds the run's lock.
    """
    started_at = utc_now()
    try:
        yield
    except RunError:
        raise
    except Exception as error:
        record_failure(settings, started_at, outcomes_for(settings, error))
        raise


def record_failure(
    settings: Settings, started_at: datetime, outcomes: Sequence[LeagueOutcome]
) -> None:
    # The same fault, such as a full disk, may well stop this. The run fails either way.
    with suppress(RamsError, OSError):
        record(settings.data_dir, started_at, outcomes)
        publish(settings.data_dir)
        mark_published(settings.data_dir, settings.leagues)


def record(data_dir: Path, started_at: datetime, outcomes: Sequence[LeagueOutcome]) -> int:
    """Stores a row for each league's outcome, and returns the run's number."""
    with open_master(data_dir) as db:
        run_id = next_id(db, "runs")
        for outcome in outcomes:
            append_row(
                db,
                "runs",
                run_id=run_id,
                league=outcome.league,
                started_at=started_at,
                finished_at=utc_now(),
                is_success=not outcome.errors,
                games_changed=sum(outcome.summary.game_counts.values()),
                snapshots_added=len(outcome.snapshots),
                error=outcome.error,
                notices=outcome.notices,
                inputs_hash=None if outcome.may_change_with_time else outcome.fingerprint,
                seasons=outcome.seasons,
            )
            for audit, (season, message) in outcome.audits.items():
                append_row(
                    db,
                    "audits",
                    run_id=run_id,
                    league=outcome.league,
                    season=season,
                    audit=audit,
                    is_passed=not message,
                    message=message,
                )
    return run_id
