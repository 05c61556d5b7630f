"""What a league's run is made from, which is known without reading a single game."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from config.code import code_mark
from config.links import forecast_sources
from config.models import Backfill, League, Settings
from config.settings import known_leagues
from rams_core.methods.catalogue import PLUGINS, REFUSED_PLUGINS
from rams_core.recipe import Recipe, fingerprint_of
from tasks.steps.fetched import FeedFile
from warehouse.files import open_master
from warehouse.games import finished_seasons
from warehouse.holdings import Holding, holdings, of_the_feed


@dataclass(frozen=True, eq=False)
class LeagueRecipe(Recipe):
    """A run that finds the recipe with which the last one ended has nothing to do."""

    name: str
    files: list[FeedFile]
    steps: frozenset[str]
    backfill: Backfill
    settings: str  # by `settings_fingerprint`
    wider_settings: str | None  # likewise, of the league that its forecasts learn from
    other_leagues: list[str]  # whose games it combines or learns from
    # `with_holdings` fills in these three.
    stored: tuple[Holding, ...] = ()
    others_games: tuple[Holding, ...] = ()
    finished_seasons: Sequence[int] = ()  # which time alone moves

    def with_holdings(self, settings: Settings) -> Self:
        """Returns the recipe with what the archive now holds."""
        with open_master(settings.data_dir) as db:
            others = [held for league in self.other_leagues for held in holdings(db, league)]
            return replace(
                self,
                stored=tuple(holdings(db, self.name)),
                others_games=tuple(of_the_feed(others)),
                finished_seasons=finished_seasons(
                    db, self.name, settings.leagues[self.name].today()
                ),
            )

    def is_done_by(self, fingerprint: str | None) -> bool:
        """Returns whether a run that ended so has done this one's work, as a backfill has."""
        as_much: list[Backfill] = [self.backfill, self.backfill or "weekly", True]
        return any(fingerprint == replace(self, backfill=wider).fingerprint for wider in as_much)

    def count(self, kind: str) -> int:
        """Returns how many sets of tables, forecasts or odds are stored."""
        return sum(holding.rows for holding in self.stored if holding.kind == kind)


def league_recipe(
    settings: Settings, name: str, files: list[FeedFile], steps: frozenset[str], backfill: Backfill
) -> LeagueRecipe:
    """Returns it without its holdings. Call it before the league's corrections are read."""
    league = settings.leagues[name]
    wider, others = None, list(league.combine)
    if league.forecast_from:
        known = known_leagues(settings)
        wider = settings_fingerprint(known[league.forecast_from])
        others += forecast_sources(known, name)
    return LeagueRecipe(name, files, steps, backfill, settings_fingerprint(league), wider, others)


def settings_fingerprint(league: League) -> str:
    """Returns a hash of a league's settings, the files that they name, and the code."""
    contents = [path.read_bytes() if path.is_file() else None for path in league.own_files]
    return fingerprint_of(league, contents, code_mark(), PLUGINS, REFUSED_PLUGINS)
