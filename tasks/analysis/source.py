"""Where a question gets a league's games and settings, and which season it then means.

A stored ranking needs no pandas, so whatever does is imported only when it is asked for.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from config.errors import RamsError, in_runs
from config.models import League, Settings
from tasks.analysis.question import Question
from tasks.analysis.ratings.ranking import Listing, own_ranking
from warehouse.games import league_games
from warehouse.rankings import find_ranking, last_results
from warehouse.rows import OddsDay
from warehouse.standings import season_teams

if TYPE_CHECKING:
    import pandas as pd

    from rams_core.competition.season import SeasonState
    from rams_core.competition.setup import Setup
    from tasks.analysis.competition.timeline import Timeline


class LeagueSource(ABC):
    """One league, in a file or in the archive."""

    name: str  # as messages and rows give it
    league: League
    settings: Settings

    def season_meant(self, asked: Question) -> int:
        """Returns the season that was named, or else the newest that has a result.

        As of a day, that is the season of the last result by then. Before any, it is the first.
        """
        if asked.season:
            return asked.season
        if not (last_days := self.last_results(asked.as_of)):
            return self.seasons[0]
        if asked.as_of:
            return max(last_days, key=lambda season: (last_days[season], season))
        return max(last_days)

    def season_of_bracket(self, asked: Question) -> int:
        """Returns the season meant, or by default a later one whose draw is out."""
        newest = self.seasons[-1]
        is_waiting = not (asked.season or asked.as_of or newest in self.last_results(None))
        if is_waiting and self.setup_in(newest).has_own_entrants:
            return newest
        return self.season_meant(asked)

    def season_of_forecast(self, asked: Question) -> int:
        """Returns the season meant, or by default the next, once that has nothing left."""
        return asked.season or self.timeline.season_at(asked.as_of)

    def state(self, asked: Question) -> SeasonState:
        """Returns the season meant, on the day and with the field that were asked for."""
        from rams_core.competition.season import SeasonState
        from tasks.analysis.competition.league_setup import with_field

        if (season := self.season_meant(asked)) not in self.seasons:
            raise RamsError(
                f"{self.name} has no table for season {season}. It has {in_runs(self.seasons)}."
            )
        games = self.games_in(season)
        setup = with_field(self.setup_in(season), games, *asked.whose_field)
        return SeasonState.of(self.name, games, setup, asked.as_of)

    @property
    @abstractmethod
    def seasons(self) -> list[int]:
        """Returns the seasons whose tables can be asked for, in order. There is at least one."""

    @abstractmethod
    def last_results(self, as_of: date | None) -> Mapping[int, date]:
        """Returns the day of each season's last result by a day, for those that have one."""

    @abstractmethod
    def games_in(self, season: int) -> pd.DataFrame: ...

    @abstractmethod
    def setup_in(self, season: int) -> Setup: ...

    @property
    @abstractmethod
    def timeline(self) -> Timeline: ...

    @abstractmethod
    def listing(self, asked: Question) -> Listing:
        """Returns the ranking of the day meant, in the order asked for or the league's own."""

    def stored_odds(self) -> Mapping[int, Mapping[date, OddsDay]]:
        """Returns the odds that runs have stored, by season and day."""
        return {}

    def archive_for(self, purpose: str) -> DuckDBPyConnection:
        """Returns the open archive, for a purpose that a file cannot serve."""
        raise RamsError(f"{purpose} is for a league in the warehouse.")


class ArchiveSource(LeagueSource):
    """A stored league, by the rules and settings of its last run."""

    def __init__(self, db: DuckDBPyConnection, name: str, settings: Settings) -> None:
        self.db, self.name, self.settings = db, name, settings
        self.league = settings.leagues.get(name) or League.model_construct()

    @cached_property
    def seasons(self) -> list[int]:
        from tasks.analysis.competition.stored_tables import required_sets

        return list(required_sets(self.db, self.name))

    def last_results(self, as_of: date | None) -> Mapping[int, date]:
        return last_results(self.db, self.name, as_of)

    def games_in(self, season: int) -> pd.DataFrame:
        return league_games(self.db, self.name, season)

    def setup_in(self, season: int) -> Setup:
        from tasks.analysis.competition.stored_tables import stored_setup

        return stored_setup(self.db, self.name, season)

    @cached_property
    def timeline(self) -> Timeline:
        from tasks.analysis.competition.histories import stored_history

        return stored_history(self.db, self.name)

    def listing(self, asked: Question) -> Listing:
        ranking, part = find_ranking(self.db, self.name, **asked.when), asked.part
        by = asked.by or own_ranking(self.db, self.settings, self.name)
        teams = season_teams(self.db, self.name, ranking.snapshot["season"]) if part.chosen else []
        return Listing(ranking, by, asked.top, part=part, members=teams)

    def stored_odds(self) -> Mapping[int, Mapping[date, OddsDay]]:
        from warehouse.odds_sets import odds_sets

        sets = odds_sets(self.db, self.name)
        return {season: sets.get(season, {}) for season in self.seasons}

    def archive_for(self, purpose: str) -> DuckDBPyConnection:
        return self.db
