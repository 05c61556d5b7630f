"""The best and worst that each team can still finish, whatever happens in the games left.

Teams that could end level are taken to end in either order, so no score and no tie-break matters.
"""

import numpy as np
import pandas as pd

from rams_core.competition.odds.outcomes import NONE, PLACE, SEED
from rams_core.competition.rules import Playoffs, Table
from rams_core.competition.table.tally import NO_POOL, Array, Field, Games, Tally
from rams_core.schedule import Bools, Floats, Ints

# Every result is tried while the ways for the games to go, times the pairs of teams, are so few.
MOST_TRIED = 30_000_000
MOST_TRIED_IN_A_TABLE = 500_000  # where there are too many in the whole league
FEW_WAYS = 1000  # among which it is quicker not to look for like ones
LEAST_BONUS_AT_STAKE = 2  # in a game, as in rugby, where a loser can earn two
# What one game may give its two teams.
RESULTS = [
    ("win", "loss"),
    ("draw", "draw"),
    ("overtime_win", "overtime_loss"),
    ("win", "forfeit_loss"),
]
SECTIONS_APART = 1e6  # in points, which no team can make up


def finishes_possible(
    tally: Tally, fixtures: Games, unlisted: Ints, table: Table, seeding: Playoffs | None
) -> tuple[Array, Array]:
    """Returns the best and the worst place and seed, per team.

    `tally` has the results, and a team may have `unlisted` games too.
    """
    field, figures = tally.field, _Figures(tally, fixtures, unlisted, table)
    in_the_league = figures.ranges(np.arange(tally.size), MOST_TRIED)
    places, is_all_tried = np.ones(in_the_league.shape, int), in_the_league.shape[1] > 1
    best, worst = np.tile([[1], [NONE]], (2, 1, tally.size))
    for teams in field.members(field.group):
        places[..., teams] = ends = 1 + _rivals_above(in_the_league[..., teams])
        if not is_all_tried:
            ends = 1 + _rivals_above(figures.ranges(teams, MOST_TRIED_IN_A_TABLE))
        best[PLACE, teams], worst[PLACE, teams] = ends[0].min(axis=0), ends[1].max(axis=0)
    for teams in field.members(field.pool) if seeding else ():
        assert seeding
        ends = _seed_bounds(field, seeding, teams, in_the_league[..., teams], places[..., teams])
        best[SEED, teams], worst[SEED, teams] = ends[0].min(axis=0), ends[1].max(axis=0)
    return best, worst


def _rivals_above(ranges: Floats, is_rival: Bools | bool = True) -> Ints:
    """Returns how many rivals must end above each team, and how many may, laid out as `ranges`."""
    (low, high), is_rival = ranges, np.broadcast_to(is_rival, ranges.shape[2])
    may_lead = _count_above(high[:, is_rival], low - 1e-8) - is_rival  # which is not its own rival
    return np.array([_count_above(low[:, is_rival], high + 1e-8), may_lead])


def _count_above(rivals: Floats, figures: Floats) -> Array:
    """Returns how many of its row's rivals are above each figure. Only few teams have many rows."""
    if len(figures) > 1:
        return np.asarray((rivals[:, None, :] > figures[:, :, None]).sum(axis=2))
    return np.asarray(rivals.shape[1] - np.sort(rivals[0]).searchsorted(figures, "right"))


def _seed_bounds(
    field: Field, playoffs: Playoffs, pool: Ints, ranges: Floats, places: Ints
) -> Array:
    """Returns the best and the worst seed of a pool's teams, laid out as `ranges` and `places`."""
    automatic, last = playoffs.group_places, min(playoffs.places, len(pool))
    is_automatic, is_worst = places <= automatic, np.array([False, True])[:, None, None]
    is_counted = field.is_listed & ((field.pool != NO_POOL) | bool(automatic))
    pools_by_group = pd.Series(field.pool[is_counted]).groupby(field.group[is_counted]).nunique()
    if playoffs.by != "table" or pools_by_group.max() > 1:
        return np.where(is_worst, np.where(is_automatic | (last == len(pool)), last, NONE), 1)

    group = field.group[pool] * bool(automatic)  # which matters only for automatic places
    groups, sizes = np.unique(group, return_counts=True)
    above = np.array([_rivals_above(ranges, group == code) for code in groups])
    # Behind every automatic place, and every other team that is above it.
    as_wild_card = 1 + sizes.clip(max=automatic).sum() + (above - automatic).clip(0).sum(axis=0)
    if playoffs.group_seeds == "first":
        seed = np.where(is_automatic, 1 + above.clip(max=automatic).sum(axis=0), as_wild_card)
    else:
        seed = np.where(above.any(axis=0), np.where(is_worst, last, 2), 1)
    return np.where(is_automatic | (as_wild_card <= playoffs.places), seed.clip(max=last), NONE)


class _Figures:
    """The least and the most of what orders the table, that each team can still have."""

    def __init__(self, tally: Tally, fixtures: Games, unlisted: Ints, table: Table) -> None:
        step, size, field = table.leading_step, tally.size, tally.field
        has_points = step in ("points", "points_per_game")
        self._pairs = np.column_stack([fixtures.home, fixtures.away])
        if part := {"group_record": "group", "conference_record": "conference"}.get(step):
            home, away = getattr(field, part)[self._pairs.T]
            self._pairs = self._pairs[(home == away) & ~fixtures.marks.is_non_conference]
        self._left = np.bincount(self._pairs.ravel(), minlength=size) + unlisted
        so_far, games = (
            (tally.table_points, tally.played) if has_points else tally.wins_and_games(part)
        )
        self._so_far = so_far[0]
        worth = (table if has_points else Table()).worth
        self._results = sorted(
            {(worth[a], worth[b]) for result in RESULTS for a, b in (result, result[::-1])}
        )
        bonuses = tally.games.bonuses if has_points else None
        self._bonus = 0 if bonuses is None else bonuses.max(initial=LEAST_BONUS_AT_STAKE)
        self._divisor = (
            np.ones(size) if step == "points" else np.maximum(games + self._left, 1).ravel()
        )
        self._section_gap = (
            np.zeros(size) if field.section is None else SECTIONS_APART * field.section
        )
        # How far below a rival's a team's record may be, while the two count as level.
        uneven = (field.own_tables.get(group, table).uneven_games for group in field.group)
        self._slack = np.array([1 - min(games) / max(games) if games else 0 for games in uneven])

    def ranges(self, teams: Ints, most_tried: int) -> Array:
        """Returns some teams' least figures and then their most, each per way and team.

        Each way for the games among them to go has a row, if those are few enough to try.
        """
        is_member = np.bincount(teams, minlength=len(self._left)) > 0
        among = self._pairs[is_member[self._pairs[:, 0]] & is_member[self._pairs[:, 1]]]
        is_few = len(self._results) ** min(len(among), 64) * len(teams) ** 2 <= most_tried
        tried = np.searchsorted(teams, among if is_few else among[:0])
        so_far = self._so_far[teams] + _every_gain(self._results, tried, len(teams))
        left = self._left[teams] - np.bincount(tried.ravel(), minlength=len(teams))
        least, most = min(0, np.min(self._results)), max(0, np.max(self._results))
        low = (so_far + left * least) / self._divisor[teams]
        high = (so_far + left * most + self._bonus * self._left[teams]) / self._divisor[teams]
        return np.subtract([low, high + self._slack[teams]], self._section_gap[teams])


def _every_gain(results: list[tuple[float, float]], pairs: Ints, size: int) -> Floats:
    """Returns a row for each distinct way in which the games can add to the teams' totals."""
    gains = np.zeros((1, size))
    for sides in pairs:
        game = np.zeros((len(results), size))
        game[:, sides] = results
        gains = (gains[:, None] + game).reshape(-1, size)
        if len(gains) > FEW_WAYS:
            gains = pd.DataFrame(gains).drop_duplicates().to_numpy()
    return gains
