"""A freeze, and the steps of a run that its seeds move."""

import logging
from datetime import date
from functools import partial

from config.models import Reading, Settings
from config.settings import known_leagues, select_leagues
from flows.league import update_league
from flows.outcome import LeagueOutcome
from flows.run import Engine, Run
from tasks.analysis.competition.standings import Standings
from tasks.steps.freeze import freeze
from tasks.steps.league_recipe import league_recipe

log = logging.getLogger("rams")

STEPS = frozenset({"tables", "odds"})


def freeze_league(
    settings: Settings, name: str, label: str, season: int | None, as_of: date | None
) -> Standings:
    """Returns the frozen table, once the bracket and the odds keep to its seeds."""
    return freeze(settings, name, label, season, as_of, partial(_keep_to_the_seeds, settings, name))


def _keep_to_the_seeds(settings: Settings, name: str) -> None:
    """Records no run, since one that fetched nothing would hide a failing feed."""
    if name not in known_leagues(settings):
        return
    run = Run(select_leagues(settings, [name]), Engine(), STEPS, {}, Reading())
    outcome = LeagueOutcome(name, None)
    update_league(league_recipe(run.settings, name, [], STEPS, False), outcome, run)
    if outcome.error:
        log.warning("%s: %s", name, outcome.error)
