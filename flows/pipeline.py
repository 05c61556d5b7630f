"""The one operation: bring the warehouse, the site and the lake in line with the feeds.

fetch -> each league that has changed (league.py) -> publish -> export, report
"""

import logging
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from config.errors import LeaguesError, RamsError, describe
from config.models import Backfill, Reading, Settings
from config.settings import select_leagues, with_their_sources
from flows.outcome import (
    LeagueOutcome,
    noting_failure,
    outcomes_for,
    record,
    record_failure,
    recording_failure,
)
from flows.run import STEPS, Arguments, Engine, Run
from flows.summary import MADE_KINDS, RunError, Summary
from tasks.analysis.archive.status import problems
from tasks.analysis.checked_settings import checked_settings
from tasks.report.site.build import refresh_report
from tasks.steps.fetch import fetch
from tasks.steps.fetched import FeedFile, Fetched, PartlyFetchedError
from tasks.steps.league_recipe import LeagueRecipe, league_recipe
from tasks.steps.notify import reporting_failure, tell_once
from tasks.steps.tidy import tidy
from warehouse.files import holding_master, open_master, open_published
from warehouse.lock import locked
from warehouse.publishing import check_master, publish
from warehouse.runs import last_fingerprint
from warehouse.unfinished import last_announced, mark_begun, mark_published, was_stopped

log = logging.getLogger("rams")

# The command prints the summary in its own way.
SUMMARY = {"is_summary": True}
STOPPED = "the last run was stopped before it had finished, so this one takes up its work."


@reporting_failure()
def run_steps(
    config: Path | str | None = None,
    leagues: Sequence[str] | None = None,
    seasons: Sequence[int] | None = None,
    backfill: Backfill = False,
    *,
    steps: Collection[str] = STEPS,
    engine: Engine | None = None,
    **reading: bool,
) -> Summary:
    """Returns a summary of what a run changed. With no `engine`, Prefect takes no part.

    `steps` are some of STEPS. The other arguments are those of `flows.update.update`.
    """
    if unknown := sorted(set(steps) - set(STEPS)):
        raise RamsError(f"There is no step '{unknown[0]}'. Choose from {', '.join(STEPS)}.")
    path = Path(config or ".").expanduser()
    listed = checked_settings(None, path) if path.is_dir() else checked_settings(path)
    asked = select_leagues(listed, leagues or (), seasons)
    settings, backfills = with_their_sources(asked), dict.fromkeys(asked.leagues, backfill)
    with locked(settings.data_dir):
        mark_begun(settings.data_dir, settings.leagues)
        check_master(settings.data_dir)
        with recording_failure(settings):
            return _update(
                Run(settings, engine or Engine(), frozenset(steps), backfills, Reading(**reading))
            )


def _update(run: Run) -> Summary:
    settings, outcomes = run.settings, outcomes_for(run.settings)
    with holding_master(settings.data_dir):
        announced = last_announced(settings.data_dir)
        _note_stopped_runs(settings, outcomes)
        _update_leagues(run, outcomes)
        log.info("Publishing")
        run_id = record(settings.data_dir, run.started_at, outcomes)
    faults = [f"{outcome.league}: {outcome.error}" for outcome in outcomes if outcome.error]
    errors = [error for outcome in outcomes for error in outcome.errors]

    # These run even when nothing changed, to finish any run that died before them.
    run.engine.step("publish", publish, settings.data_dir)
    exported, output_errors, is_thorough = list[str](), list[Exception](), run.reading.refresh
    if settings.export_dir and "export" in run.steps:
        from tasks.steps.export import export  # only this needs fsspec

        output_errors += _write_output(
            run, outcomes, "export", export, settings, exported, is_thorough
        )
    if settings.report_dir and "report" in run.steps:
        output_errors += _write_output(
            run, outcomes, "report", refresh_report, settings, is_thorough
        )
    faults += map(describe, output_errors)
    mark_published(settings.data_dir, settings.leagues)
    tidy(settings)

    _note_problems(settings, outcomes)
    summary = Summary(run_id, {outcome.league: outcome.summary for outcome in outcomes}, exported)
    for league in summary.leagues.values():
        level = logging.WARNING if league.problem else logging.INFO
        log.log(level, "%s", str(league).replace("\n", " "), extra=SUMMARY)
    run.engine.announce(settings, summary, faults, announced)
    if faults:
        raise RunError("\n".join(faults), summary) from [*errors, *output_errors][0]
    return summary


def _note_stopped_runs(settings: Settings, outcomes: list[LeagueOutcome]) -> None:
    """Tells of them at once, since this run may be stopped too."""
    stopped = [outcome for outcome in outcomes if was_stopped(settings.data_dir, outcome.league)]
    for outcome in stopped:
        outcome.notice(STOPPED)
    tell_once(settings.data_dir, "stop", {outcome.league: STOPPED for outcome in stopped})


def _update_leagues(run: Run, outcomes: list[LeagueOutcome]) -> None:
    """Fetches each league, updates those that have changed, and notes what came of each."""
    linked = list[tuple[LeagueRecipe, LeagueOutcome]]()
    for outcome in outcomes:
        name = outcome.league
        with noting_failure(outcome.errors):
            files = _fetch(run, outcome) if "load" in run.steps else []
            recipe = league_recipe(
                run.settings, name, files, run.steps, run.backfills.get(name, False)
            )
            if not run.reading.refresh:
                with open_master(run.settings.data_dir) as db:
                    outcome.fingerprint = last_fingerprint(db, name)
            _update_if_changed(run, recipe, outcome)
            if recipe.other_leagues:
                linked.append((recipe, outcome))
    # A league may draw on one that was updated after it.
    for recipe, outcome in linked:
        with noting_failure(outcome.errors):
            _update_if_changed(run, recipe, outcome)


def _fetch(run: Run, outcome: LeagueOutcome) -> list[FeedFile]:
    """Returns the league's files that came, and notes why any others did not."""
    name, fetched = outcome.league, Fetched()
    with noting_failure(outcome.errors):
        try:
            fetched = run.engine.step(f"fetch {name}", fetch, run.settings, name, run.reading)
        except PartlyFetchedError as error:
            fetched = error.fetched
    outcome.errors += fetched.errors
    outcome.notice(*fetched.notices)
    return fetched.files


def _update_if_changed(run: Run, recipe: LeagueRecipe, outcome: LeagueOutcome) -> None:
    before = recipe.with_holdings(run.settings)
    if before.is_done_by(outcome.fingerprint):
        return
    from flows.league import update_league  # a quiet night never waits for pandas

    run.engine.league(run, outcome, partial(update_league, before, outcome))
    after = recipe.with_holdings(run.settings)
    outcome.fingerprint = after.fingerprint
    for kind in MADE_KINDS:
        outcome.new_sets[kind] += after.count(kind) - before.count(kind)


def _write_output(
    run: Run,
    outcomes: list[LeagueOutcome],
    step: str,
    work: Callable[[*Arguments], None],
    *arguments: *Arguments,
) -> list[Exception]:
    """Runs the export or the report, and returns its failure, if it has one.

    That is given to its leagues, or else to all, and is published at once for the site to show.
    """
    errors = list[Exception]()
    with noting_failure(errors):
        run.engine.step(step, work, *arguments)
    for error in errors:
        of_all = dict.fromkeys(run.settings.leagues, describe(error))
        faults = error.faults if isinstance(error, LeaguesError) else of_all
        failed = [outcome for outcome in outcomes if outcome.league in faults]
        for outcome in failed:
            outcome.errors = [RamsError(f"{outcome.error or ''} {faults[outcome.league]}".lstrip())]
        rows = [replace(outcome, games=[], snapshots=[], fingerprint=None) for outcome in failed]
        record_failure(run.settings, run.started_at, rows)
    return errors


def _note_problems(settings: Settings, outcomes: list[LeagueOutcome]) -> None:
    """Notes what `rams status` would hold against the sound leagues, and tells any webhook."""
    data_dir, sound = settings.data_dir, [outcome for outcome in outcomes if not outcome.errors]
    with open_published(data_dir) as db:
        by_league = problems(db, settings, [outcome.league for outcome in sound])
    for outcome in sound:
        outcome.problem = by_league.get(outcome.league)
    tell_once(data_dir, "stop", dict.fromkeys(settings.leagues))
    tell_once(data_dir, "failure", {outcome.league: outcome.error for outcome in outcomes})
    tell_once(data_dir, "problem", {outcome.league: outcome.problem for outcome in sound})
