"""The best and worst that each team can still finish, whatever happens in the games left.

Teams that could end level are taken to end in either order, so no score and no tie-break matters.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from rams_core.competition.odds.outcomes import NONE, PLACE, SEED
from rams_core.competition.odds.position import Fixtures
from rams_core.competition.rules import Playoffs, Table
from rams_core.competition.table.tally import NO_POOL, Array, Field, Tally
from rams_core.schedule import Bools, Floats, Ints

# Every result is tried while the ways for the games to go, times the pairs of teams, are so few.
MOST_TRIED = 30_000_000
MOST_TRIED_IN_A_TABLE = 500_000  # where there are too many in the whole league
FEW_WAYS = 1000  # among which it is quicker not to look for like ones
LEAST_BONUS_AT_STAKE = 2  # in a game, as in rugby, where a loser can earn two
SECTIONS_APART = 1e6  # in points, which no team can make up


def finishes_possible(
    tally: Tally, fixtures: Fixtures, unlisted: Ints, table: Table, seeding: Playoffs | None
) -> tuple[Array, Array]:
    """Returns the best and the worst place and seed, per team.

    `tally` has the results, and a team may have `unlisted` games too.
    """
    field, figures = tally.field, _Figures(tally, fixtures, unlisted, table)
    everyone, in_group = np.arange(tally.size), field.group == field.group[:, None]
    can_try_all = figures.count_ways(everyone) * tally.size**2 <= MOST_TRIED
    rivals = [above & field.is_listed for above in figures.rivals(everyone, can_try_all)]
    place = [1 + (above & in_group).sum(axis=2) for above in rivals]
    best, worst = np.full((2, 2, tally.size), NONE)
    best[PLACE], worst[PLACE] = place[0].min(axis=0), place[1].max(axis=0)
    for group in () if can_try_all else np.unique(field.group[field.is_listed]):
        teams = np.flatnonzero(field.group == group)
        if 1 < figures.count_ways(teams) * len(teams) ** 2 <= MOST_TRIED_IN_A_TABLE:
            is_ahead, may_lead = figures.rivals(teams, True)
            best[PLACE, teams] = 1 + is_ahead.sum(axis=2).min(axis=0)
            worst[PLACE, teams] = 1 + may_lead.sum(axis=2).max(axis=0)
    if seeding:
        seeds = [_seed_bound(field, seeding, rivals[way], place[way], bool(way)) for way in (0, 1)]
        bounds = np.array([seeds[0].min(axis=0), seeds[1].max(axis=0)])
        most = ((field.pool == field.pool[:, None]) & field.is_listed).sum(axis=1)
        has_none = (field.pool == NO_POOL) | (bounds == NONE)
        best[SEED], worst[SEED] = np.where(has_none, NONE, np.minimum(bounds, most))
    return best, worst


def _seed_bound(
    field: Field, playoffs: Playoffs, is_above: Array, place: Array, is_worst: bool
) -> Array:
    """Returns a bound on a team's seed, if just these rivals finish above it."""
    in_pool = (field.pool == field.pool[:, None]) & field.is_listed
    groups = field.group[:, None] == np.unique(field.group[field.is_listed])
    automatic, is_automatic = playoffs.group_places, place <= playoffs.group_places
    is_apart = (field.group != field.group[:, None]) | ((field.pool == NO_POOL) & (not automatic))
    is_nested = (in_pool | is_apart)[field.is_listed & (field.pool != NO_POOL)].all()
    if playoffs.by != "table" or not is_nested:
        is_in = is_automatic | (in_pool.sum(axis=1) <= playoffs.places)
        return np.where(is_in, playoffs.places, NONE) if is_worst else np.ones_like(place)

    above = (is_above & in_pool).astype("f") @ groups.astype("f")
    taken = np.minimum(in_pool.astype("f") @ groups, automatic).sum(axis=1)
    # Behind every automatic place, and every other team that is above it.
    as_wild_card = 1 + taken + np.maximum(above - automatic, 0).sum(axis=2)
    on_merit = 1 + above.sum(axis=2)
    if playoffs.group_seeds == "first":
        as_winner = 1 + np.minimum(above, automatic).sum(axis=2)
        seed = np.where(is_automatic, as_winner, as_wild_card)
    else:
        seed = np.where(on_merit == 1, 1, playoffs.places if is_worst else 2)
    is_in = is_automatic | (as_wild_card <= playoffs.places)
    return np.where(is_in, np.minimum(seed, playoffs.places), NONE).astype(int)


class _Figures:
    """The least and the most of what orders the table, that each team can still have."""

    def __init__(self, tally: Tally, fixtures: Fixtures, unlisted: Ints, table: Table) -> None:
        step, size, field = table.leading_step, tally.size, tally.field
        has_points = step in ("points", "points_per_game")
        codes = {"group_record": field.group, "conference_record": field.conference}
        home, away, counts = fixtures.home, fixtures.away, np.ones(len(tally.team), bool)
        if (code := codes.get(step)) is not None:
            is_left = (code[home] == code[away]) & ~fixtures.marks.is_non_conference
            home, away, counts = home[is_left], away[is_left], tally.is_within(code)
        if tally.leaves_ties_out and not has_points:
            counts &= ~tally.drew[0]
        self._pairs = np.column_stack([home, away])
        self._left = np.bincount(self._pairs.ravel(), minlength=size) + unlisted
        won, tied, lost = field.unplayed if step == "percentage" else (0, 0, 0)
        shares = tally.total(tally.share * counts) + won + tied / 2
        self._so_far = (tally.table_points if has_points else shares)[0]
        self._results, bonus = _possible_results(table.points if has_points else None), 0.0
        if has_points and tally.games.home_bonus is not None:
            bonuses = np.array([tally.games.home_bonus, tally.games.away_bonus])
            bonus = np.max(bonuses, initial=LEAST_BONUS_AT_STAKE)
        self._at_stake = bonus * self._left
        games = np.bincount(tally.team[counts], minlength=size) + self._left + won + tied + lost
        self._divisor = np.ones(size) if step == "points" else np.maximum(games, 1)
        self._section_gap = (
            np.zeros(size) if field.section is None else SECTIONS_APART * field.section
        )
        self._slack = _slack(field, table)

    def count_ways(self, teams: Ints) -> float:
        """Returns how many ways there are for the games among some teams to go."""
        return float(float(len(self._results)) ** min(len(self._games_among(teams)), 64))

    def rivals(self, teams: Ints, tries_all: bool) -> tuple[Bools, Bools]:
        """Returns who must end above each of some teams, and who may.

        Each is per way for the games among them to go, if those are tried, and team and rival.
        """
        tried = np.searchsorted(teams, self._games_among(teams)[: None if tries_all else 0])
        so_far = self._so_far[teams] + _every_gain(self._results, tried, len(teams))
        left = self._left[teams] - np.bincount(tried.ravel(), minlength=len(teams))
        least, most = min(0, np.min(self._results)), max(0, np.max(self._results))
        low = (so_far + left * least) / self._divisor[teams] - self._section_gap[teams]
        high = (so_far + left * most + self._at_stake[teams]) / self._divisor[teams]
        high += self._slack[teams] - self._section_gap[teams]
        is_other = ~np.eye(len(teams), dtype=bool)
        return (
            (low[:, None, :] > high[:, :, None] + 1e-8) & is_other,
            (high[:, None, :] > low[:, :, None] - 1e-8) & is_other,
        )

    def _games_among(self, teams: Ints) -> Ints:
        return self._pairs[np.isin(self._pairs, teams).all(axis=1)]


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


def _slack(field: Field, table: Table) -> Floats:
    """Returns, per team, how far below a rival's its record may be while the two count as level."""
    uneven = (field.own_tables.get(group, table).uneven_games for group in field.group)
    return np.array([1 - min(games) / max(games) if games else 0.0 for games in uneven])


def _possible_results(points: Mapping[str, float] | None) -> list[tuple[float, float]]:
    """Returns what one game may give the home team and the visitor."""
    points = points or {"win": 1, "draw": 0.5}
    win, tie, loss = points["win"], points.get("draw", 0), points.get("loss", 0)
    overtime = points.get("overtime_win", win), points.get("overtime_loss", loss)
    results = {(win, loss), (tie, tie), overtime, (win, points.get("forfeit_loss", loss))}
    return sorted(results | {(second, first) for first, second in results})
