"""Rebuild stored snapshots from the stored games and settings, and audit what is stored."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Literal, NamedTuple

import pandas as pd
from duckdb import DuckDBPyConnection

from config.errors import RamsError, in_runs
from rams_core.games import in_rating_order
from rams_core.methods.catalogue import METHODS, PLUGINS
from tasks.analysis.answers import Answer, Rows
from tasks.analysis.archive.days import RATING_COLUMNS, game_days
from tasks.analysis.archive.snapshots import SeasonJob, differences, rate_days
from tasks.analysis.audits.findings import Findings, failures
from tasks.analysis.audits.ratings import RankingAudit
from tasks.analysis.audits.stored import audit_stored
from warehouse.games import results_behind
from warehouse.queries import Snapshot, stored_settings, unknown_league
from warehouse.snapshots import Held, snapshots_with_methods, stored_rows

log = logging.getLogger("rams")


class Check(NamedTuple):
    snapshot_id: int
    league: str
    season: int
    as_of: date
    version: int
    methods_version: int
    verdict: Literal["same", "different", "other methods version"]
    difference: str | None


@dataclass(frozen=True, repr=False)
class Verification(Answer):
    checks: list[Check]
    failed_audits: list[str]  # a sentence for each

    def count(self, verdict: str) -> int:
        return sum(check.verdict == verdict for check in self.checks)

    @property
    def title(self) -> str:
        same = self.count("same")
        return f"{same:,} of {len(self.checks):,} snapshots were rebuilt and are the same."

    @property
    def rows(self) -> Rows:
        return [check._asdict() for check in self.checks]


def verify(db: DuckDBPyConnection, leagues: Sequence[str], seasons: Sequence[int]) -> Verification:
    """Returns a check of each snapshot of those leagues and seasons, or of all."""
    stored = snapshots_with_methods(db)
    for league in sorted(set(leagues) - {row["league"] for row, _ in stored}):
        raise unknown_league(db, league)
    stored = [(row, held) for row, held in stored if not leagues or row["league"] in leagues]
    if absent := sorted(set(seasons) - {row["season"] for row, _ in stored}):
        raise RamsError(f"There is no snapshot of season {in_runs(absent)} to verify.")
    stored = [(row, held) for row, held in stored if not seasons or row["season"] in seasons]

    checks, failed = list[Check](), list[str]()
    for season, group in groupby(stored, lambda pair: itemgetter("league", "season")(pair[0])):
        log.info("%s: verifying %s", *season)
        for _, alike in groupby(group, lambda pair: itemgetter("load_id", "settings")(pair[0])):
            for check, findings in _checks(db, list(alike)):
                checks.append(check)
                what = f"{check.league}: The ranking of {check.as_of}, version {check.version},"
                failed += failures(findings, what).values()
    for league in sorted({check.league for check in checks}):
        for what, findings in audit_stored(db, league, seasons):
            failed += failures(findings, f"{league}: {what}").values()
    checks.sort(key=attrgetter("league", "season", "as_of", "version"))
    return Verification(checks, failed)


def _checks(
    db: DuckDBPyConnection, snapshots: list[tuple[Snapshot, Held]]
) -> Iterator[tuple[Check, Findings]]:
    """Yields the checks and audits of snapshots that were made from one state of a season's games,
    with the same settings."""
    last = max((snapshot for snapshot, _ in snapshots), key=itemgetter("as_of"))
    first_day = min(snapshot["as_of"] for snapshot, _ in snapshots)
    settings, games = stored_settings(last), in_rating_order(results_behind(db, last, first_day))
    days = {day.as_of: day for day in game_days(games, settings, last["season"])}
    stored = stored_rows(db, [held.snapshot_id for _, held in snapshots])
    audit = RankingAudit(games, settings)

    for snapshot, held in snapshots:
        by_method, findings = {"": "no stored game has a result on its day"}, Findings()
        if day := days.get(snapshot["as_of"]):
            teams = stored.get(held.snapshot_id, pd.DataFrame(columns=["team_id", "bubble_place"]))
            bubble = next(map(int, teams["bubble_place"].dropna()), None)
            methods = [name for name in METHODS if name in held.methods]
            season = last["league"], last["season"], games[RATING_COLUMNS]
            (rebuilt,) = rate_days(SeasonJob(*season, [day], settings, methods, bubble))
            by_method = differences(snapshot, teams, rebuilt, methods)
            if len(teams) and "rams" not in held.outdated:  # which solved another equation
                findings = audit.of(teams, snapshot)
        key = itemgetter(*Check._fields[:-2])(snapshot)
        # A plug-in's ranks are of the teams that links makes eligible.
        excused = [*held.outdated, *(PLUGINS if "links" in held.outdated else ())]
        if faults := [
            words for method, words in sorted(by_method.items()) if method not in excused
        ]:
            yield Check._make((*key, "different", faults[0])), findings
        elif by_method:
            earlier = ", ".join(sorted(by_method))
            words = f"made by an earlier version of {earlier}; the rest is the same"
            yield Check._make((*key, "other methods version", words)), findings
        else:
            yield Check._make((*key, "same", None)), findings
