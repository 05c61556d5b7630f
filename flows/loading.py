"""Parse, correct and load a league's files, one by one, so that a bad file stops no other."""

import logging

from config.corrections import load_corrections
from config.errors import UnsoundError
from flows.outcome import LeagueOutcome, noting_failure
from flows.run import Run
from rams_core.recipe import fingerprint_of
from tasks.ingest.checks.plausibility import HeldBackError
from tasks.ingest.fetch.scoreboard import doubt_todays_answers
from tasks.ingest.fetch.sources import RawArchive
from tasks.ingest.reconcile.corrections import Corrector
from tasks.steps.combine import combine
from tasks.steps.fetched import FeedFile
from tasks.steps.league_recipe import LeagueRecipe
from tasks.steps.load import Loaded, league_of, load
from warehouse.files import open_master
from warehouse.holdings import holdings, of_the_feed

log = logging.getLogger("rams")


def load_league(run: Run, recipe: LeagueRecipe, outcome: LeagueOutcome) -> Loaded | None:
    """Returns what the last file that could be read gave, or what combining leagues did."""
    name, league = recipe.name, run.settings.leagues[recipe.name]
    if league.combine:
        combined = run.engine.step(f"combine {name}", combine, run.settings, name)
        outcome.games += combined.changes
        outcome.notice(*combined.remarks)
        return combined
    if recipe.files:
        log.info("%s: loading", name)
    corrector, loaded = Corrector(load_corrections(league.corrections), league), None
    for file in recipe.files:
        with noting_failure(outcome.errors):
            loaded = _load_file(run, recipe, file, corrector, outcome) or loaded
    if not outcome.errors:
        outcome.notice(*corrector.remarks())
    outcome.errors += corrector.errors
    return loaded


def _load_file(
    run: Run, recipe: LeagueRecipe, file: FeedFile, corrector: Corrector, outcome: LeagueOutcome
) -> Loaded | None:
    """Returns what the file gave, or None if it needs no reading or its season is left out."""
    name, league = recipe.name, run.settings.leagues[recipe.name]
    source, archive = league_of(run.settings, name, file), RawArchive(run.settings.data_dir)
    note, loaded = f"loaded {name} {file.season}", None
    # An archive's many files seldom change, and each takes a second or two to read.
    may_skip = source.source.is_archive and not (league.corrections or run.reading.refresh)
    if may_skip and archive.recall(note) == _load_note(run, recipe, file):
        return None
    try:
        title = f"load {name} {file.season or ''}".rstrip()
        loaded = run.engine.step(title, load, run.settings, name, file, corrector, run.reading)
        outcome.games += loaded.changes
        outcome.notice(*loaded.remarks)
    except Exception as error:
        if not (file.is_history and isinstance(error, UnsoundError) and not league.seasons):
            # Or a bad answer would be taken as settled, and not asked for again.
            archive.forget(source.url_for(file.season))
            if isinstance(error, HeldBackError) and file.season:
                for doubted in filter(None, (league, league.second)):
                    doubt_todays_answers(archive, doubted, file.season)
            raise
        outcome.notice(f"season {file.season} is left out. {error}")
    if may_skip or loaded is None:
        archive.remember(note, _load_note(run, recipe, file))
    return loaded


def _load_note(run: Run, recipe: LeagueRecipe, file: FeedFile) -> dict[str, object]:
    """Returns what stays the same for as long as reading the file again would change nothing."""
    with open_master(run.settings.data_dir) as db:
        stored = of_the_feed(holdings(db, recipe.name))
    covered = [holding for holding in stored if file.season in (None, holding.season)]
    # The raw archive keeps each file whose hash a note names.
    return {"fingerprint": fingerprint_of(recipe.settings, covered), "files": file.hashes}
