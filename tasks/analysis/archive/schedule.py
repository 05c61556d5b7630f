"""A stored season's games: those played, those to come, and those that are late."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from operator import itemgetter

from rams_core.competition.stage_rules import Slot
from rams_core.games import PLAYED
from rams_core.grouping import grouped
from tasks.analysis.answers import Rows
from tasks.analysis.teams import sides_of
from warehouse.rows import Forecast, Game

WEEK = timedelta(7)
UPSET_FROM_ODDS = 2  # to 1, on the loser
OF_A_GAME = (
    *("game_date", "week", "status", "home_team", "home_score", "away_team", "away_score"),
    *("is_neutral", "is_postseason", "decided_in", "game_id", "home_team_id", "away_team_id"),
)
OF_A_FORECAST = ("p_home_win", "p_tie", "p_away_win", "expected_home_score", "expected_away_score")


@dataclass(frozen=True)
class Schedule:
    games: Sequence[Game]  # in order of play
    earlier: Sequence[Game]  # the results of other seasons that a window of days reaches
    forecasts: Mapping[str, Forecast]  # by game id
    overdue_through: date | None  # the last day of a fixture whose score is late
    listed: Collection[str]  # the teams whose games are of interest. With none, all are
    slots: Sequence[Slot] = ()  # of its draw, as those were first listed

    @property
    def rows(self) -> Rows:
        return [
            {key: game.get(key) for key in OF_A_GAME}
            | {key: forecast.get(key) for key in OF_A_FORECAST if forecast}
            for game in self.games
            for forecast in [self.forecasts.get(game["game_id"])]
        ]

    @cached_property
    def by_team(self) -> Mapping[str, list[Game]]:
        games = [*self.earlier, *self.games]
        return defaultdict(
            list, grouped((side.team_id, game) for game in games for side in sides_of(game))
        )

    @cached_property
    def results(self) -> list[Game]:
        return [game for game in self.games if game["status"] in PLAYED]

    @cached_property
    def owed(self) -> list[Game]:
        """Returns the listed games that are still to be played."""
        return [game for game in self.games if game["is_owed"]]

    @property
    def between_places(self) -> list[Slot]:
        """Returns the listed games that still name a place in the draw, in order of play."""
        numbers = {game["match_number"] for game in self.games} - {None}
        slots = (slot for slot in self.slots if all(slot.sides) and slot.number not in numbers)
        return sorted(slots, key=lambda slot: (slot.day or date.max, slot.start_time or ""))

    @property
    def last_day(self) -> date | None:
        return self.results[-1]["game_date"] if self.results else None

    def is_ahead(self, game: Game) -> bool:
        when, is_on = game["game_date"], game["status"] == "scheduled"
        return is_on and (self.last_day or when) <= when > (self.overdue_through or date.min)

    @property
    def next_week(self) -> list[Game]:
        games = [game for game in self._of_interest(self.owed) if self.is_ahead(game)]
        return [game for game in games if game["game_date"] < games[0]["game_date"] + WEEK]

    @property
    def last_week(self) -> list[Game]:
        """Returns the results of the last week that had any, the newest first."""
        games = self._of_interest(self.results)[::-1]
        return [game for game in games if game["game_date"] > games[0]["game_date"] - WEEK]

    @property
    def waiting(self) -> list[Game]:
        """Returns the games that are owed, and postponed or overdue."""
        return [game for game in self._of_interest(self.owed) if not self.is_ahead(game)]

    @property
    def upsets(self) -> list[Game]:
        """Returns the upsets, the least likely first."""
        return sorted(filter(is_upset, self._of_interest(self.results)), key=itemgetter("p_winner"))

    def _of_interest(self, games: Sequence[Game]) -> list[Game]:
        return [
            game
            for game in games
            if not self.listed or any(side.team_id in self.listed for side in sides_of(game))
        ]


def is_upset(game: Game) -> bool:
    return (game["p_loser"] or 0) > UPSET_FROM_ODDS * (game["p_winner"] or 1)


def has_score(game: Game) -> bool:
    return game["status"] == "final" and not game["is_unscored"]


def lead_of(game: Game, team_id: str) -> float:
    lead = game["home_score"] - game["away_score"]
    return lead if game["home_team_id"] == team_id else -lead
