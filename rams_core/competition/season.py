"""One season on one day. Every table, bracket and set of odds comes from here."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from rams_core.competition.format import CUP, PLAYOFFS
from rams_core.competition.knockout.champions import playoff_winners
from rams_core.competition.odds.outcomes import PLACE
from rams_core.competition.odds.position import Position
from rams_core.competition.odds.settled import finish_bounds
from rams_core.competition.odds.side_chances import SideChance, matchup_chances
from rams_core.competition.odds.simulation import Batch, Chances, chances_of
from rams_core.competition.setup import NoOddsError
from rams_core.competition.stages import in_stage
from rams_core.competition.supposing import SupposableSeason
from rams_core.competition.table import rows
from rams_core.competition.table.membership import VISITORS, table_parts
from rams_core.competition.table.reasons import shared_ranks
from rams_core.competition.table.season_table import Table
from rams_core.competition.table.steps import SHARED
from rams_core.forecasts.forecaster import Forecaster
from rams_core.forecasts.projection import projected_records
from rams_core.forecasts.prospects import Prospects
from rams_core.games import is_played_by
from rams_core.notices import Notice, that_apply
from rams_core.progress import Progress
from rams_core.schedule import Ints

SOLE_SURVIVOR = "No rules describe the playoffs, so the team never knocked out is the champion."
NO_CHAMPION = "The playoffs show no champion. Name their rounds, or give their rules."


class Odds(NamedTuple):
    chances: Chances  # per team of `SeasonState.teams`
    outlooks: pd.DataFrame  # likewise: its rating, and its projected record
    matchups: dict[int, list[SideChance]]  # by the number of each that is open


class SeasonState(SupposableSeason):
    @property
    def is_first_champion(self) -> bool:
        """Returns whether the title goes by the table, and not by this season's playoffs or the
        like."""
        rules = self.setup.rules
        if self.format.has_playoffs or not rules.has_title:
            return bool(self.format.prize)
        if self.has_misfits(VISITORS) and not rules.table.regular_games:
            return False  # such uneven schedules make no race, as in the NFL of 1920
        return not (self.setup.last_season.had_playoffs or len(in_stage(self.games, PLAYOFFS)))

    def table(self) -> Table:
        table, winners = self.regular_table, self._playoff_winners
        # A run would otherwise say it of every season of a long history.
        code = rows.RULES_NOTE if self.setup.is_followed else "inferred_title"
        remarks = {
            Notice(
                f"{self.extra} have no game to come, so theirs counts as an extra one.",
                "extra_game",
            ): self.extra,
            **dict.fromkeys(self._bracket[1], True),
            Notice(SOLE_SURVIVOR if all(winners) else NO_CHAMPION, code): winners,
        }
        return table._replace(notices=[*table.notices, *that_apply(remarks)])

    @property
    def is_played_otherwise(self) -> bool:
        """Returns whether the playoffs have other teams or longer ties than the rules give."""
        return self.position.is_overruled or any(
            tie.length != tie.best_of == 1 for tie in self.known_pairings
        )

    def champions(self) -> list[str]:
        """Returns the ids of the teams that have won a title, or are proved to."""
        if self.is_first_champion:
            return self._proved_first()
        if bracket := self.bracket():
            return bracket.champions
        return [team for team in self._playoff_winners if team]

    @cached_property
    def _playoff_winners(self) -> list[str | None]:
        """Returns who won playoffs that no rules or rounds describe, once the season is over."""
        setup, rules = self.setup, self.setup.rules
        is_over = (setup.is_finished or setup.is_followed) and self.is_newest
        has_title = rules.has_title and not setup.rating_settings.get("window_days")
        if self.format.has_playoffs or not (is_over and has_title and self.meetings):
            return []
        leaders = self.teams["team_id"][self.teams["is_listed"] & (shared_ranks(self.places) == 1)]
        return playoff_winners(self.games, self.meetings, self.teams, set(leaders))

    def _proved_first(self) -> list[str]:
        """Returns the ids of the teams that are sure to top a table whose leader takes a title."""
        listed, table = self.teams[self.teams["is_listed"]], self.setup.rules.table
        is_a_title = all(
            listed.groupby(listed["division"].fillna(""))[part].nunique().max() < 2
            for part in table_parts(listed, table)
        )
        if not is_a_title or self._why_no_odds():
            return []
        is_first = finish_bounds(self.position)[1][PLACE] == 1
        if SHARED in table.steps(2, False) and not (self.is_playing | self.owed.is_unsure).any():
            is_first = shared_ranks(self.places) == 1
        return list(self.teams["team_id"][is_first & self.teams["is_listed"]])

    def check_odds(self) -> None:
        """Raises `NoOddsError` if the rest of the season cannot be played out."""
        if self.extra:
            raise NoOddsError(f"{self.extra} have no game to come, so the odds cannot suppose one.")
        if why := self._why_no_odds():
            raise NoOddsError(f"{self.league} has no odds for season {self.season}. {why}")

    @cached_property
    def progress(self) -> Progress:
        setup, results = self.setup, self.games[is_played_by(self.games, self.day)]
        if results.empty:
            return Progress.NOT_BEGUN
        if not self.is_newest:
            return Progress.UNDER_WAY
        if setup.is_followed:
            return Progress.CLOSED
        owed = self.games[self.games["game_id"].isin(self.owed_ids)]
        if (owed["game_date"] > results["game_date"].max()).any():  # even if its feed has stalled
            return Progress.UNDER_WAY
        has_a_winner = self.format.has_playoffs and self.champions() and not self.is_first_champion
        if self.needs_a_forecast or (self.owed.lacking and not has_a_winner):
            return Progress.CLOSED if setup.is_abandoned else Progress.UNDER_WAY
        return Progress.CLOSED if setup.is_finished else Progress.PLAYED_OUT

    @property
    def needs_a_forecast(self) -> bool:
        """Returns whether any game is left to play, in a table or in a knockout."""
        is_open = not all(pairing.winner for pairing in self.placed_pairings)
        races = self.selection.races if self.selection else ()
        return is_open or len(self.owed.fixtures) > 0 or not all(race.is_decided for race in races)

    def odds(
        self,
        forecaster: Forecaster | None,
        simulations: int,
        watched: Ints | None = None,
        on_batch: Callable[[Batch], None] | None = None,
    ) -> Odds:
        """Returns the odds on this day.

        The forecaster must have walked through the day, and no further.

        Unless the season `needs_a_forecast` there may be none, and its teams then have no rating.
        `watched` has a row of teams for each fixture that is owed, title game and known matchup.
        """
        self.check_odds()
        position, tally, prospects = self.position, self.position.tally, self.prospects(forecaster)
        chances = chances_of(position, prospects, simulations, watched, on_batch)

        records = tally.total(1.0 * np.vstack([tally.won, tally.drew, tally.lost]))
        so_far = pd.DataFrame(
            (records + tally.field.unplayed).T, columns=["wins", "ties", "losses"]
        )
        outlooks = projected_records(so_far, prospects, tally.points, chances.is_on)
        points = outlooks.pop("points_to_come") + tally.table_points[0]
        is_plain = not self.is_to_split and tally.games.bonuses is None
        outlooks["projected_points"] = points if is_plain else chances.points
        return Odds(
            chances, outlooks, matchup_chances(self.placed_pairings, position, prospects, chances)
        )

    def prospects(self, forecaster: Forecaster | None) -> Prospects:
        """Returns what the forecast expects of the tables' games, and of listed knockout games."""
        if not forecaster:
            return Prospects.of_nothing(len(self.teams))
        fixtures = self.owed.fixtures
        if self.is_to_split:
            fixtures = pd.concat([fixtures, self.section_fixtures], ignore_index=True)
        if self.knockout_fixtures.empty:
            return forecaster.prospects(self.season, self.teams, fixtures)
        # All are forecast together, as `predict` does it, since each takes from a team's rest.
        games = pd.concat([fixtures, self.knockout_fixtures], ignore_index=True)
        games = games.sort_values("game_date", kind="stable")
        together = forecaster.prospects(self.season, self.teams, games)
        is_of_a_table = games.index < len(fixtures)
        knockout = together.of_fixtures(~is_of_a_table & (games["stage"] != CUP).to_numpy())
        return replace(together.of_fixtures(is_of_a_table), knockout=knockout)

    @cached_property
    def position(self) -> Position:
        return Position(self, self.is_first_champion)

    def _why_no_odds(self) -> str | None:
        setup, table = self.setup, self.setup.rules.table
        if setup.refusal:
            return setup.refusal
        hindrances = {
            " ".join(setup.remarks): setup.is_draw_partial and not self.teams["is_listed"].any(),
            "It lists no team yet.": not self.teams["is_in"].any(),
            "It has no seasons to win.": setup.rating_settings.get("window_days")
            and not (table.round_robin or table.regular_games),
        }
        if why := next(that_apply(hindrances), None):
            return why
        if self.owed.lacking and not self.supposing:
            return self.owed.lacking
        if not self.format.has_playoffs or self.setup.is_draw_partial:
            return None
        if (bracket := self.bracket()) and bracket.astray:
            return bracket.astray_words(self.names)
        notices = [*self._places_and_notices[1], *self._bracket[1]]
        return next((notice for notice in notices if notice.code == rows.NO_SEEDS), None)
