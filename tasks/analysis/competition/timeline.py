"""A league's seasons, from which the state of any of them on any day is taken."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cache, cached_property
from itertools import accumulate
from typing import Any

import pandas as pd

from config.errors import RamsError, in_runs
from rams_core import FORECAST_VERSION, METHODS_VERSION
from rams_core.competition import ODDS_VERSION, TABLE_VERSION
from rams_core.competition.season import SeasonState
from rams_core.competition.setup import Setup
from rams_core.competition.stages import staged
from rams_core.competition.table.membership import only_in_the_draw
from rams_core.competition.table.season_table import days_of
from rams_core.forecasts.checkpoints import Store
from rams_core.forecasts.forecaster import Forecaster, Wider
from rams_core.games import LISTED, PLAYED, SIDES, STARTERS, is_played_by
from rams_core.hashes import row_hashes
from rams_core.progress import FINISHED_AFTER
from rams_core.recipe import Recipe, fingerprint_of
from tasks.ingest.dates import week_number

REMEMBERED_GAMES, LEAST_REMEMBERED_SEASONS = 20_000, 4
TEAM_FACTS = ("team_id", "team", "division", "conference", "group_name", "is_eligible")
FIXTURE_FACTS = ["game_date", "home_team_id", "away_team_id", "is_neutral", *STARTERS]
# What a season's setup learns as it goes on. A past day's odds do not follow these fields.
LEARNED_LATER = {
    *("is_finished", "is_abandoned", "is_followed", "official"),
    *("listed_field", "entrants", "guesses", "sites", "linked_sets"),
}


@dataclass(frozen=True, eq=False)
class OddsRecipe(Recipe):
    """All that one day's odds are made from. Its fingerprint has three parts, each stricter."""

    basis: str  # by `Timeline.basis`, which covers all that the forecast has read
    now: SeasonState
    through: date  # the last day whose results the forecast reads

    @cached_property
    def outline(self) -> str:
        """Returns the start of the fingerprint: the basis, and a hash of the games to come."""
        owed = self.now.owed
        listed = [
            games.reindex(columns=FIXTURE_FACTS)
            for games in (owed.fixtures, self.now.knockout_fixtures)
        ]
        return self.basis + fingerprint_of(listed, owed.unlisted, owed.is_unsure)[:16]

    @property
    def fingerprint(self) -> str:
        return self.outline + super().fingerprint


@dataclass(frozen=True, eq=False)
class TableRecipe(Recipe):
    league: str
    season: int
    games: pd.DataFrame
    setup: Setup
    versions: tuple[int, ...]


def table_versions(setup: Setup) -> tuple[int, ...]:
    """Returns the versions of the code that places a season's teams."""
    return (TABLE_VERSION, METHODS_VERSION) if setup.rules.ranks else (TABLE_VERSION,)


def end_of_week_before(day: date, days: Iterable[date]) -> date | None:
    """Returns the last of some days that is in an earlier week, from which moves are counted."""
    return max((other for other in days if week_number(other) < week_number(day)), default=None)


@dataclass(frozen=True, eq=False)
class Timeline:
    """A league's games, and what its forecasts and tables go by."""

    league: str
    games: pd.DataFrame
    setups: Mapping[int, Setup]
    forecast_settings: Mapping[str, Any]
    wider: Wider | None = None
    states: Store | None = field(default=None, compare=False)  # its forecast's, to start from

    def forecaster(self, season: int, keeps: bool = False) -> Forecaster:
        wider = self.wider and self.wider._replace(games=self.remembered(self.wider.games, season))
        more = {"wider": wider, "store": self.states, "keeps": keeps}
        return Forecaster(self.remembered(self.games, season), **{**self.forecast_settings, **more})

    def remembered(self, games: pd.DataFrame, season: int) -> pd.DataFrame:
        """Returns those of some games that a season's forecast reads."""
        return games[games["season"] >= self.first_remembered(season)]

    def first_remembered(self, season: int) -> int:
        """Returns the first season that the forecast reads.

        Seasons of long ago would cost each night minutes, and tell it nothing.
        """
        earlier = [number for number in sorted(self._sizes, reverse=True) if number < season]
        counts = zip(earlier, accumulate(self._sizes[number] for number in earlier), strict=True)
        too_far = (number for number, games in counts if games > REMEMBERED_GAMES)
        # In steps, so that a backfill need not start again for every season.
        first = min(next(too_far, 0), season - LEAST_REMEMBERED_SEASONS) // 4 * 4
        return min((number for number in self._sizes if number >= first), default=first)

    @property
    def last_day(self) -> date | None:
        """Returns the last day with a result."""
        days = self.games["game_date"][self.games["status"].isin(PLAYED)]
        return days.max().date() if len(days) else None

    def is_read_by(self, day: date) -> bool:
        """Returns whether every result, the wider league's too, is in by a day."""
        return all(
            is_played_by(games, day).equals(is_played_by(games, None)) for games in self._frames
        )

    def season_at(self, as_of: date | None) -> int:
        """Returns the season of the last result or, once that has nothing left, the next."""
        day = pd.Timestamp(as_of or date.max)
        if (played := self.games[is_played_by(self.games, day)]).empty:
            return min(self._seasons)
        last = played.iloc[played["game_date"].argmax()]
        season, its_games = int(last["season"]), self._seasons[int(last["season"])]
        is_on = its_games["status"].isin(LISTED) & (its_games["game_date"] > last["game_date"])
        later = [number for number in self._seasons if number > season]
        is_past = not is_on.any() and day - FINISHED_AFTER > last["game_date"]
        return min(later) if later and is_past else season

    def days(self, season: int) -> list[date]:
        """Returns the days on which a season's odds can move: the eve of its first game, results
        and rulings."""
        return days_of(self._seasons[season], self.setups[season])

    def week_ends(self, season: int) -> list[date]:
        """Returns the eve of a season's first game, and the last day with a result in each week."""
        eve, *days = self.days(season)
        return [eve, *{week_number(day): day for day in days}.values()]

    def asked(self, season: int | None, as_of: date | None) -> tuple[SeasonState, date]:
        """Returns the season that is asked for, and the last day whose results may be read."""
        season = season or self.season_at(as_of)
        if season not in self.setups:
            have = in_runs(sorted(self.setups))
            raise RamsError(f"{self.league} has no table for season {season}. It has {have}.")
        eve, *days = self.days(season)
        day = max((day for day in days if day <= (as_of or date.max)), default=eve)
        return self.on(season, day), min(self.read_through(season, day, as_of), as_of or date.max)

    def read_through(self, season: int, day: date, as_of: date | None = None) -> date:
        """Returns the last day that the odds of one of a season's `days` may read.

        A wider league plays on while this one waits for its next round.
        """
        setup, is_last = self.setups[season], day == self.days(season)[-1]
        is_over = is_last and (setup.is_finished or setup.is_followed)
        if not self.wider or is_over or not (as_of or is_last):
            return day
        days = self.wider.games["game_date"]
        days = days[days <= pd.Timestamp(as_of or date.max)]
        return max(day, days.max().date()) if len(days) else day

    def entrants(self, season: int) -> pd.DataFrame:
        """Returns the id and name of each team that a season's draw has, and none of its games."""
        setup = self.setups.get(season)
        names = only_in_the_draw(self._seasons[season], setup) if setup else {}
        return pd.DataFrame(list(names.items()), columns=["team_id", "team"])

    def on(self, season: int, day: date) -> SeasonState:
        return SeasonState(self.league, self._staged(season), self.setups[season], day)

    @cached_property
    def _staged(self) -> Callable[[int], pd.DataFrame]:
        @cache
        def of(season: int) -> pd.DataFrame:
            games = staged(self._seasons[season], self.setups[season].rules)
            if self.forecast_settings["scores_only"]:  # so naming one makes no odds again
                return games.assign(**dict.fromkeys(STARTERS))
            return games

        return of

    def odds_recipe(self, now: SeasonState, through: date) -> OddsRecipe:
        return OddsRecipe(self.basis(now.season, through), now, through)

    def fingerprint(self, now: SeasonState, through: date) -> str:
        """Returns what stored odds are compared with, to learn if they would be made the same."""
        return self.odds_recipe(now, through).fingerprint

    def forecast_fingerprint(self, season: int, day: date) -> str:
        """Returns a hash of the settings and results that a season's forecast has read by a day."""
        first = self.first_remembered(season)
        results = (
            hashes[is_played_by(games, day) & (games["season"] >= first)].sum()
            for games, hashes in zip(self._frames, self._hashes, strict=True)
        )
        return fingerprint_of(FORECAST_VERSION, self.forecast_settings, *results)

    def basis(self, season: int, through: date) -> str:
        """Returns a hash of a season's teams and rules, and of the results through a day.

        A past day's odds stand until this moves, and so keep the fixtures that were known then.
        """
        seeds = self.setups[season].official
        return fingerprint_of(
            self._teams_and_rules(season),
            self.forecast_fingerprint(season, through),
            seeds if seeds and seeds.as_of <= through else None,
        )[:16]

    @cached_property
    def _teams_and_rules(self) -> Callable[[int], str]:
        @cache
        def of(season: int) -> str:
            games, setup = self._seasons[season], self.setups[season]
            sides = (row_hashes(games[[f"{side}_{fact}" for fact in TEAM_FACTS]]) for side in SIDES)
            rules = setup.model_dump(exclude=LEARNED_LATER, exclude_defaults=True)
            return fingerprint_of(ODDS_VERSION, table_versions(setup), set(pd.concat(sides)), rules)

        return of

    @cached_property
    def _seasons(self) -> dict[int, pd.DataFrame]:
        return {int(str(season)): games for season, games in self.games.groupby("season")}

    @property
    def _frames(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Returns the league's games, and those of any wider league."""
        return self.games, self.wider.games if self.wider else self.games[:0]

    @cached_property
    def _sizes(self) -> Counter[int]:
        """Returns how many games of each season a forecast could read."""
        return Counter(season for games in self._frames for season in games["season"].tolist())

    @cached_property
    def _hashes(self) -> list[pd.Series]:
        return [row_hashes(games) for games in self._frames]
