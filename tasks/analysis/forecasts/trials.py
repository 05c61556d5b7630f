"""Each season's trial of every rating: as it was kept, or else made on all the cores."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd

from config.models import League
from rams_core.cores import cores
from rams_core.forecasts.rating_trials import TRIALS, Trials, season_trials
from rams_core.methods.catalogue import PLUGINS
from rams_core.recipe import Recipe
from rams_core.settings import RatingSettings
from warehouse.cache import Cache
from warehouse.games import GAME_COLUMNS

log = logging.getLogger("rams")

POOL_PAYS_FROM_GAMES, MOST_WORKERS = 2000, 8


@dataclass(frozen=True, eq=False)
class TrialRecipe(Recipe):
    games: pd.DataFrame
    season: int
    settings: RatingSettings


def started_trials(
    games: pd.DataFrame, league: League, seasons: Sequence[int], memory: Cache
) -> Iterator[Trials]:
    """Returns the trials of `seasons`, and of the one before, which gives each regression a start.

    Other processes may begin on them at once.
    """
    number, facts = games["season"], games[list(GAME_COLUMNS)]
    earlier, settings = sorted(set(number[number < seasons[0]])), league.rating_settings
    recipes = [
        TrialRecipe(
            facts[number <= season if league.window_days else number == season],
            season,
            RatingSettings(**settings),
        )
        for season in (*earlier[-1:], *seasons)
    ]
    # A plug-in's code can change without our knowing, as it does while its author tries it.
    memory = Cache(None) if PLUGINS else memory
    kept = {recipe: memory.get(str(recipe.season), recipe) for recipe in recipes}
    made = _made([recipe for recipe in recipes if kept[recipe] is None])

    def trials(recipe: TrialRecipe) -> Trials:
        if (arrays := kept[recipe]) is None:
            log.info("Replaying %s", recipe.season)
            *frames, failures = next(made)
            arrays = [np.asarray(frame) for frame in frames], failures
            memory.put(str(recipe.season), recipe, arrays)
        (gaps, known, leads), failures = arrays
        labels = games.index[number == recipe.season]
        before, after = (pd.DataFrame(values, labels, list(TRIALS)) for values in (gaps, leads))
        return Trials(before, pd.Series(known, labels), after, failures)

    return map(trials, recipes)


def _made(recipes: Sequence[TrialRecipe]) -> Iterator[Trials]:
    workers = min(cores(), len(recipes), MOST_WORKERS)
    if workers < 2 or sum(len(recipe.games) for recipe in recipes) < POOL_PAYS_FROM_GAMES:
        return map(_make_trials, recipes)
    from joblib import Parallel, delayed  # unlike multiprocessing, it needs no guard in a script

    pool = Parallel(workers, return_as="generator", pre_dispatch="all", max_nbytes=None)
    return cast(Iterator[Trials], pool(map(delayed(_make_trials), recipes)))


def _make_trials(recipe: TrialRecipe) -> Trials:
    return season_trials(recipe.games, recipe.season, recipe.settings)
