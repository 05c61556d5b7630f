"""The newest odds as single seasons, for a reader to pick results in and to know whom to back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import product
from typing import Any, Self, cast

import numpy as np
from duckdb import DuckDBPyConnection

from rams_core.competition.odds.simulation import SEED, Batch, batches
from rams_core.competition.season import SeasonState
from rams_core.competition.table.tally import Array
from rams_core.forecasts.forecaster import Forecaster
from rams_core.schedule import Bools, Floats
from tasks.analysis.competition.stakes import (
    Open,
    clear_at,
    coming_games,
    games_of_interest,
    soon,
    stake_of,
)
from warehouse.cache import Kind
from warehouse.queries import Row
from warehouse.rows import OddsDay

# Five picks among even games leave about 900 of these, and so a standard error under 1.7 points.
MOST_SEASONS = 30_000
MOST_GAMES, MOST_OF_ONE_WEEK = 96, 500
MOST_PLACES = 24  # of a single table, whose chances are kept too


@dataclass(frozen=True, eq=False)
class Seasons:
    games: Sequence[Row]  # in order of play
    outcomes: Sequence[Open]
    count: int
    bits: Array  # `rows`, packed

    @property
    def rows(self) -> Bools:
        """Returns, per season, a row for each game's home win, then each one's tie, then each
        outcome."""
        return np.unpackbits(self.bits, axis=1, count=self.count).view(bool)

    @property
    def results(self) -> Bools:
        """Returns whether each result (a home win, a tie, an away win) came about, per game and
        season."""
        home, tie = self.rows[: 2 * len(self.games)].reshape(2, len(self.games), -1)
        return np.array([home, tie, ~(home | tie)])

    def stakes(self, team_id: str) -> list[Any]:
        """Returns what each of the next week's games would make of one team's odds."""
        seasons, happened = self._counts
        headlines = {n: outcome for n, outcome in enumerate(self.outcomes) if outcome.is_a_headline}
        clear = clear_at(seasons.shape[1] * len(headlines))
        of_the_team = {n: outcome for n, outcome in headlines.items() if outcome.team_id == team_id}
        return [
            game
            | {"team_id": team_id}
            | stake_of(game, outcome, given.sum() / self.count, seasons[:, at], given, clear)
            for at, game in enumerate(self.games[: seasons.shape[1]])
            for n, outcome in of_the_team.items()
            if outcome.is_the_end or not game["is_a_tie"]
            for given in [happened[:, at, n]]
        ]

    @cached_property
    def _counts(self) -> tuple[Floats, Floats]:
        results = self.results[:, : len(soon(self.games))].astype("f")
        happened = self.rows[2 * len(self.games) :].T.astype("f")
        return results.sum(axis=2, dtype=float), (results @ happened).astype(float)

    def topped_up(self, now: SeasonState, forecaster: Forecaster, most: int) -> Self:
        """Returns them with further seasons, to make so many."""
        keeping, rng = Keeping(now, self.games), np.random.default_rng(SEED + 1)
        for batch in batches(now.position, now.prospects(forecaster), rng, most - self.count):
            keeping.see(batch)
        rows = np.hstack([self.rows, keeping.seasons(self.outcomes).rows])
        return replace(self, count=most, bits=np.packbits(rows, axis=1))


SEASONS = Kind("seasons", (Open, Seasons))


def keep_seasons(db: DuckDBPyConnection, about: OddsDay, seasons: Seasons) -> None:
    SEASONS.beside(db, about["league"]).put(*_name_and_key(about), seasons)


def kept_seasons(db: DuckDBPyConnection, about: OddsDay) -> Seasons | None:
    """Returns the single seasons of some stored odds, if they are still at hand."""
    return cast(Seasons | None, SEASONS.beside(db, about["league"]).get(*_name_and_key(about)))


def _name_and_key(about: OddsDay) -> tuple[str, object]:
    return str(about["season"]), (about["fingerprint"], about["simulations"])


class Keeping:
    """Watches a day's seasons as they are played out."""

    def __init__(self, now: SeasonState, games: Sequence[Row]) -> None:
        listed = now.position.field.group[now.position.field.is_listed]
        has_places = len(set(listed)) == 1 and len(listed) <= MOST_PLACES and len(now.owed.fixtures)
        self.games, self._teams = games, np.flatnonzero(now.teams["is_in"])
        self._outcomes = [
            outcome
            for outcome in now.position.outcomes
            if outcome.title or (has_places and outcome.each == "place")
        ]
        self._row_of = {
            (outcome.name, now.position.ids[team]): row
            for row, (outcome, team) in enumerate(
                product(self._outcomes, self._teams.tolist()), 2 * len(self.games)
            )
        }
        self._seen: list[Bools] = []

    def see(self, batch: Batch) -> None:
        """Takes a row for each game's home win, then each one's tie, then each outcome and team."""
        results = [batch.results[:: game["way"], game["number"]][:2] for game in self.games]
        happened = (outcome.happened(batch.finishes).T[self._teams] for outcome in self._outcomes)
        self._seen.append(np.vstack([*np.stack(results, axis=1), *happened]))

    def seasons(self, still_open: Iterable[Open]) -> Seasons:
        outcomes = [one for one in still_open if (one.name, one.team_id) in self._row_of]
        chosen = (self._row_of[outcome.name, outcome.team_id] for outcome in outcomes)
        rows = np.hstack(self._seen)[[*range(2 * len(self.games)), *chosen]]
        return Seasons(self.games, outcomes, rows.shape[1], np.packbits(rows, axis=1))


def next_rounds(now: SeasonState) -> list[Row]:
    """Returns the next week's games, and as many whole days after it as there is room for."""
    games = games_of_interest(now, coming_games(now))
    games.sort(key=lambda game: game["game_date"] or date.max)
    room = min(max(MOST_GAMES, len(soon(games))), MOST_OF_ONE_WEEK)
    kept, cut = games[:room], games[room]["game_date"] if games[room:] else None
    return [game for game in kept if not cut or game["game_date"] != cut] or kept
