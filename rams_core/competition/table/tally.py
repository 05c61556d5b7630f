"""What a table counts, for one schedule and any number of ways that it may go."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from rams_core.errors import GamesError
from rams_core.schedule import Bools, Floats, Ints

if TYPE_CHECKING:  # the rules name the steps, which read a tally
    from rams_core.competition.rules import Table

Array = NDArray[Any]

REGULATION, OVERTIME, SHOOTOUT = range(3)
NO_POOL = -1  # for a team that has left, and so can have no seed
SPARSE_FROM = 8  # teams for each game of a set
MOST_TEAMS_TIMES_GAMES = 20_000_000


@dataclass(frozen=True)
class Field:
    """The teams, numbered from 0. Each array has a value per team."""

    is_listed: Bools
    group: Ints
    conference: Ints
    pool: Ints  # those that compete for one set of seeds
    deducted: Floats
    named_place: Floats  # the number of a ruling on order, plus a fraction for the place; or NaN
    lot: Floats  # this and the ranks may also be per season and team
    ranks: Mapping[str, Floats] = field(default_factory=dict)
    divisions: Sequence[str | None] = ()
    # Wins, ties and losses that came with no game, as by a bye, and the points for them.
    unplayed: Ints = field(default_factory=lambda: np.zeros((3, 1), int))
    unplayed_points: Floats | float = 0
    went_on: Bools | None = None  # to the knockout, which tells how a lot must have fallen
    own_tables: Mapping[int, "Table"] = field(default_factory=dict)  # by group, where they differ
    has_race: Bools | None = None  # where some teams are independents
    # After a split, these may be per season too: its section, from 0, and the points that it lost.
    section: Ints | None = None
    not_carried: Floats | float = 0

    def members(self, codes: Ints) -> list[Ints]:
        """Returns the listed teams of each group, conference or pool, by its `codes`."""
        is_in = self.is_listed & (codes != NO_POOL)
        return [np.flatnonzero(is_in & (codes == code)) for code in np.unique(codes[is_in])]


class Marks(NamedTuple):
    """What sets a game apart in a table. Each has a value per game."""

    is_forfeit: Bools
    is_awarded: Bools  # a forfeit whose score stands
    is_neutral: Bools
    is_non_conference: Bools  # though its teams may share one


class Games(NamedTuple):
    """Games in order of play. Teams and marks are per game, and the rest per season and game."""

    home: Ints
    away: Ints
    marks: Marks
    home_score: Array
    away_score: Array
    ending: Array
    bonuses: Array | None = None  # any table points of the home teams, and then of the visitors
    is_on: Array | None = None  # where some games are played only in some seasons

    def repeated(self, seasons: int) -> "Games":
        """Returns a lone season's games as those of so many seasons. Others stay as they are."""
        home, away, marks, *results = self
        views: list[Any] = [
            None if a is None else np.broadcast_to(a, (*a.shape[:-2], seasons, len(home)))
            for a in results
        ]
        return Games(home, away, marks, *views)

    def followed_by(self, later: "Games") -> "Games":
        """Returns both sets of games, in the smaller of their types of number."""
        seasons = max(len(self.ending), len(later.ending))
        parts = zip(self.repeated(seasons)[3:], later.repeated(seasons)[3:], strict=True)
        results: list[Any] = [
            None
            if a is None or b is None
            else np.concatenate([a, b], -1, dtype=min(a.dtype, b.dtype))
            for a, b in parts
        ]
        home, away = np.append(self.home, later.home), np.append(self.away, later.away)
        return Games(home, away, Marks(*map(np.append, self.marks, later.marks)), *results)


class Tally:
    """A `side` is one team's part in one game: all the home teams', and then the visitors'."""

    def __init__(self, field: Field, games: Games, table: "Table", playoff_places: int = 0) -> None:
        self.field, self.games = field, games
        self.table, self.points, self.playoff_places = table, table.points, playoff_places
        self.seasons, self.size = len(games.home_score), len(self.field.group)
        self.team = np.append(games.home, games.away)
        self.opponent = np.append(games.away, games.home)
        self.is_forfeit, is_awarded, self.is_neutral, self.is_non_conference = np.tile(
            games.marks, 2
        )
        self.is_named_home = np.arange(len(self.team)) < len(games.home)
        self.is_home = self.is_named_home & ~self.is_neutral
        self.is_away = ~self.is_named_home & ~self.is_neutral
        self.is_in_conference = self.is_within(field.conference)
        self.played = np.bincount(self.team, minlength=self.size)
        self.group_rank = np.zeros((self.seasons, self.size), int)  # until the groups are sorted
        self._incidence = sparse.eye_array(self.size, format="csr")[self.team]  # per side and team
        self._records: dict[str, Floats] = {}

        scored = np.hstack([games.home_score, games.away_score])
        allowed = np.hstack([games.away_score, games.home_score])
        self.won, self.lost, self.drew = scored > allowed, scored < allowed, scored == allowed
        if games.is_on is not None:
            for values in (scored, allowed, self.won, self.lost, self.drew):
                values *= np.tile(games.is_on, 2)
        self.ending = np.tile(games.ending, 2)
        self.leaves_ties_out = not table.ties_count and bool(self.drew.any())
        self.scored, self.allowed, forfeits = scored, allowed, self.is_forfeit & ~is_awarded
        scored[:, forfeits] = self.won[:, forfeits] * table.forfeit_score
        allowed[:, forfeits] = self.lost[:, forfeits] * table.forfeit_score

    def total(self, values: Array) -> Floats:
        """Returns the sums per season and team, from a value per season and side."""
        return np.asarray(values @ self._incidence)

    def is_within(self, codes: Ints) -> Bools:
        """Returns which sides count in the record of a group or conference, by its `codes`."""
        return np.asarray((codes[self.team] == codes[self.opponent]) & ~self.is_non_conference)

    @cached_property
    def share(self) -> Floats:
        return np.asarray(self.won + np.float32(0.5) * self.drew)

    @cached_property
    def margin(self) -> Array:
        return np.asarray(self.scored - self.allowed)

    @cached_property
    def earned(self) -> Floats:
        """Returns each side's table points, or its share of a win where there are none."""
        if not self.points:
            return self.share
        is_late, worth = self.ending != REGULATION, self.table.worth
        kinds = {
            "forfeit_loss": self.lost & self.is_forfeit,
            "overtime_loss": self.lost & is_late,
            "overtime_win": self.won & is_late,
            "loss": self.lost,
            "win": self.won,
            "draw": self.drew,
        }
        return np.select(list(kinds.values()), [worth[kind] for kind in kinds])

    @cached_property
    def table_points(self) -> Floats:
        field, earned = self.field, self.earned
        if self.games.bonuses is not None:
            earned = earned + np.hstack([*self.games.bonuses]) * (self.won | self.lost | self.drew)
        return self.total(earned) + (field.unplayed_points - field.deducted - field.not_carried)

    @cached_property
    def wins(self) -> Floats:
        """Returns each team's wins, of which a tie is half of one."""
        return self.total(self.share)

    @cached_property
    def percentage(self) -> Floats:
        wins, games = self.wins_and_games()
        return np.asarray(wins / np.maximum(games, 1))

    @cached_property
    def conference_record(self) -> Floats:
        return np.nan_to_num(self.record_within("conference"))

    def record_within(self, part: str) -> Floats:
        """Returns each team's record in its group or its conference, or NaN if it has none."""
        if part not in self._records:
            self._records[part] = np.ascontiguousarray(ratio(*self.wins_and_games(part)))
        return self._records[part]

    def wins_and_games(self, part: str | None = None) -> tuple[Floats, Floats]:
        """Returns what a record divides: in a team's group or conference, or else in all its games
        and in the results that came with none."""
        counts = self.is_within(getattr(self.field, part)) if part else np.ones_like(self.is_away)
        won, tied, lost = (0, 0, 0) if part else self.field.unplayed
        ties = self.total(1.0 * (self.drew & counts)) if self.leaves_ties_out else 0
        wins = self.total(self.share * counts) if part else self.wins
        games = np.bincount(self.team, counts, self.size) - ties + won + tied + lost
        return wins - ties / 2 + won + tied / 2, games

    @cached_property
    def sides_of(self) -> Ints:
        """Returns, per team, its sides in order of play, padded with -1."""
        most = max(1, self.played.max(initial=0))
        if self.size * most > MOST_TEAMS_TIMES_GAMES:
            raise GamesError(
                f"Its teams times one team's games are over {MOST_TEAMS_TIMES_GAMES:,}."
            )
        order = np.lexsort((np.tile(np.arange(len(self.games.home)), 2), self.team))
        sides = np.full((self.size, most), -1)
        sides[np.arange(most) < self.played[:, None]] = order
        return sides

    @cached_property
    def meetings(self) -> dict[str, Array]:
        """Returns, per side, how often its two teams `meet`, and whether it is the `odd` one of
        those games or the `first`."""
        sides = pd.DataFrame(
            {"team": self.team, "other": self.opponent, "home": self.is_named_home}
        )
        pair, venue = sides.groupby(["team", "other"]), sides.groupby(["team", "other", "home"])
        meet, here = pair["home"].transform("size"), venue["home"].transform("size")
        is_odd = (meet % 2 == 1) & (2 * here > meet) & (venue.cumcount() == 0)
        return {
            "meet": meet.to_numpy(),
            "odd": is_odd.to_numpy(),
            "first": pair.cumcount().to_numpy() == 0,
        }


class Level:
    """Sets of teams that are level: a row of `teams` for each, and the season that it is in."""

    def __init__(self, tally: Tally, seasons: Ints, teams: Ints) -> None:
        self.tally, self.seasons, self.teams = tally, seasons, teams

    def per_team(self, values: Array) -> Floats:
        """Returns the values of the sets' teams, from a value per team, or per season and team."""
        cells = self.teams if values.ndim == 1 else (self.seasons[:, None], self.teams)
        return values[cells].astype(float)

    def per_game(self, values: Array) -> Array:
        """Returns a value per set, team and game, from one per side.

        It is 0 past a team's last game.
        """
        if not len(self.tally.team):
            return np.zeros(self._sides.shape, values.dtype)
        season = len(self.tally.team) * self.seasons[:, None, None] if values.ndim > 1 else 0
        return np.asarray(values.take(self._sides + season) * self._is_a_side)

    def opponents(self, values: Array) -> Array:
        """Returns the opponents' values as `per_game` lays them out, from a value per season
        and team."""
        cells = self._opponents + self.tally.size * self.seasons[:, None, None]
        return np.asarray(values.take(cells) * self._is_a_side)

    def sum(self, values: Array, counts: Array | bool = True) -> Floats:
        return np.asarray(np.einsum("...i->...", self.per_game(values) * counts, dtype=float))

    def record(self, counts: Array) -> Floats:
        if self.tally.leaves_ties_out:
            counts = counts & ~self.per_game(self.tally.drew)
        return ratio(self.sum(self.tally.share, counts), np.count_nonzero(counts, axis=2))

    @cached_property
    def is_mutual(self) -> Bools:
        """Returns which games are among a set.

        None count until each team has as many as the rules ask.
        """
        own_set = np.arange(1, len(self.teams) + 1, dtype=np.int32)[:, None]
        set_of = np.zeros(self.tally.group_rank.shape, np.int32)  # per season and team
        set_of[self.seasons[:, None], self.teams] = own_set
        counts = self.per_game(~self.tally.is_non_conference)
        is_among = (self.opponents(set_of) == own_set[..., None]) & counts
        is_ready = np.asarray(is_among.any(axis=2))
        if least := self.tally.table.least_meetings:
            met = self.tally.meetings
            enough = self.sum(met["first"] & (met["meet"] >= least), is_among)
            is_ready = enough == self.teams.shape[1] - 1
        return np.asarray(is_among & is_ready[..., None].all(axis=1, keepdims=True))

    @cached_property
    def is_common(self) -> Bools:
        """Returns which games are against an opponent that every team of the set has met."""
        is_first = self.per_game(self.tally.meetings["first"])
        keys = self._opponents + self.tally.size * np.arange(len(self.teams))[:, None, None]
        if self.tally.size > SPARSE_FROM * keys[0].size:  # most teams are no opponent of a set
            keys = pd.factorize(keys.ravel())[0].reshape(keys.shape)
        counts = np.bincount(keys[is_first], minlength=keys.max() + 1)
        return np.asarray((counts == self.teams.shape[1]).take(keys) & self._is_a_side)

    @cached_property
    def _sides(self) -> Ints:
        return self.tally.sides_of[self.teams]

    @cached_property
    def _is_a_side(self) -> Bools:
        return np.asarray(self._sides >= 0)

    @cached_property
    def _opponents(self) -> Ints:
        return self.per_game(self.tally.opponent)


def ratio(top: Array, bottom: Array) -> Floats:
    return np.asarray(top / np.where(bottom > 0, bottom, np.nan))
