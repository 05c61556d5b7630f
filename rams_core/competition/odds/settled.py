"""The best and the worst that each team can still finish, in the table and in the knockouts."""

from dataclasses import replace

import numpy as np

from rams_core.competition.format import TITLE
from rams_core.competition.knockout.pots import takings_of
from rams_core.competition.odds.outcomes import NONE, PLACE, SEED
from rams_core.competition.odds.position import Position
from rams_core.competition.table.places import Places
from rams_core.competition.table.proof import finishes_possible
from rams_core.competition.table.tally import Array
from rams_core.schedule import Bools, Floats, Schedule

LOTS_TRIED = 256


def finish_bounds(position: Position) -> tuple[Array, Array]:
    """Returns the best and the worst finish, each per way to finish and team."""
    is_open, is_unsure = (
        _spread_to_rivals(position, flags)
        for flags in (position.is_playing, position.owed.is_unsure)
    )
    best, worst = np.ones((2, len(is_open)), int), np.full((2, len(is_open)), NONE)
    if (is_bounded := is_open & ~is_unsure).any():
        bounds = finishes_possible(
            position.tally,
            position.fixtures,
            position.owed.unlisted,
            position.rules.table,
            position.format.seeding,
        )
        best, worst = np.where(is_bounded, bounds, (best, worst))
    final, is_over = None, ~is_open & ~is_unsure
    if is_over.any():
        ends = table_finishes(final := _places_under_many_lots(position))
        best, worst = np.where(is_over, (ends.min(axis=1), ends.max(axis=1)), (best, worst))
    if position.selection and (seeds := position.selection.seeds_possible()):
        best[SEED], worst[SEED] = seeds
    if position.official_seeds is not None:
        best[SEED] = worst[SEED] = np.where(position.official_seeds, position.official_seeds, NONE)

    marks = list[tuple[Bools, Bools]]()
    if playoffs := position.playoffs:
        is_final, way = is_over[position.field.is_listed].all(), position.entry_way
        takings = takings_of(playoffs.knockout, final, position.ids) if final and is_final else {}
        marks.append(playoffs.proved([*map(range, best[way], worst[way] + 1)], takings))
    if position.selection:
        # Divisions can share a conference, so a place in a table only bounds one there from above.
        firsts = np.where(position.selection.is_in_its_knockout, 1, best[PLACE])
        may, must = position.selection.titles.proved([range(n, NONE + 1) for n in firsts], {})
        marks.append((may[[TITLE]], must[[TITLE]]))
    if position.is_overruled:
        best[SEED], worst[SEED] = 1, NONE
    return (
        np.vstack([best, *(as_finishes(may) for may, _ in marks)]),
        np.vstack([worst, *(as_finishes(must) for _, must in marks)]),
    )


def table_finishes(places: Places) -> Array:
    """Returns the place and the seed, each per season and team."""
    return np.array([places.group_rank, np.where(places.seed > 0, places.seed, NONE)], np.int16)


def as_finishes(is_achieved: Bools) -> Array:
    return np.asarray(~is_achieved * np.int16(NONE))


def places_by_lots(position: Position, lots: Floats) -> Places:
    """Returns the table as it stands, once for each row of `lots`."""
    places = position.places_after(
        replace(position.field, lot=lots), position.tally.games.repeated(len(lots))
    )
    position.fill_field(places)
    return places


def _spread_to_rivals(position: Position, flags: Bools) -> Bools:
    """Returns the flags spread from each team to all that games link it to, to their tables, and to
    all who vie for their seeds."""
    field, games = position.field, position.tally.games.followed_by(position.fixtures)
    # Any game may move a tie-break that reads opponents' records, or a ranking.
    linked = Schedule(len(flags), games.home, games.away).component
    is_linked = np.isin(linked, linked[flags])
    is_linked |= np.isin(field.group, field.group[is_linked])
    if position.format.seeding:
        is_linked |= np.isin(field.pool, field.pool[is_linked & field.is_listed])
    return is_linked


def _places_under_many_lots(position: Position) -> Places:
    """Returns the table under many lots, or under two if those show that no lot matters."""
    lot, playoffs = position.field.lot, position.playoffs
    places = places_by_lots(position, np.array([lot, -lot]))
    has_pots = playoffs and any(pot.leaves_some_out for pot in playoffs.knockout.pots)
    if has_pots or np.ptp(table_finishes(places), axis=1).any():
        random_lots = np.random.default_rng(0).random((LOTS_TRIED, len(lot)))
        places = places_by_lots(position, np.vstack([random_lots, lot, -lot]))
    return places
