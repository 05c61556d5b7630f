"""Each team's place in its group and its conference, and its seed."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from rams_core.competition.rules import OWN_RULES, Playoffs, Table
from rams_core.competition.table.sorting import (
    EVERY_PLACE,
    Depth,
    Sort,
    Sorter,
    Split,
    sort_by_figures,
)
from rams_core.competition.table.tally import Field, Games, Level, Tally
from rams_core.errors import GamesError
from rams_core.grouping import grouped
from rams_core.schedule import Bools, Ints

# The seeds of a group's first three, by which winner is the better, that keep each group's half.
SEEDS_BY_GROUP = np.array([[1, 4, 5], [2, 3, 6]])


class SeedingError(GamesError):
    """The rules for seeds do not fit these teams."""


class Sorted(NamedTuple):
    """One order that was made in a lone season, and the steps that made it."""

    of: str  # group, conference or pool
    gives_seeds: bool
    teams: list[int]
    splits: list[Split]


@dataclass
class Places:
    """Places and seeds, per season and team. 0 stands for none."""

    tally: Tally
    table: Table
    group_rank: Ints
    conference_rank: Ints
    seed: Ints
    orders: list[Sorted] = field(default_factory=list)
    is_champion: Bools | None = None  # of its conference


def places_of(
    teams: Field,
    games: Games,
    table: Table,
    seeding: Playoffs | None = None,
    with_conferences: bool = True,
    depth: Depth = EVERY_PLACE,
) -> Places:
    """Returns each team's places and seed.

    Only the places within `depth` of an end of each order are sure.
    """
    playoffs = None if seeding and seeding.is_selected else seeding
    tally = Tally(teams, games, table, playoffs.places if playoffs else 0)
    places = Places(tally, table, tally.group_rank, 0 * tally.group_rank, 0 * tally.group_rank)
    is_seeding = playoffs is not None and (playoffs.per, playoffs.by) == ("conference", "table")

    def table_of(members: Ints) -> Table:
        return teams.own_tables.get(teams.group[members[0]], table)

    def kind_of(members: Ints) -> Hashable:
        """Returns what sets must share to be sorted as one. A lone season's keep their reasons."""
        rules = [getattr(table_of(members), key) for key in ("by", *OWN_RULES)]
        shared = len(members), bool(np.ptp(teams.group[members])), *rules
        return shared if tally.seasons > 1 else int(members[0])

    def stacked(codes: Ints) -> list[Ints]:
        """Returns the sets to sort, with a row for each set and season."""
        alike = grouped((kind_of(members), members) for members in teams.members(codes))
        return [np.repeat(sets, tally.seasons, axis=0) for sets in alike.values()]

    def in_order(of: str, sets: Ints, by: str = "table", automatic: int = 0) -> Ints:
        seasons = np.arange(len(sets)) % tally.seasons
        sorter = Sorter(
            tally,
            table if of == "pool" else table_of(sets[0]),
            is_across_groups=bool(np.ptp(teams.group[sets[0]])),
            splits=[] if tally.seasons == 1 else None,
            depth=depth,
        )
        sort: Sort = sorter.by_table if by == "table" else partial(sorter.by_rank, by)
        level = Level(tally, seasons, sets)
        section = 0 if teams.section is None else level.per_team(teams.section)
        lead = (level.per_team(tally.group_rank) <= automatic) - 2.0 * section
        ordered = sort_by_figures(seasons, sets, lead, sort)
        if sorter.splits:
            gives_seeds = of == ("conference" if is_seeding else "pool")
            places.orders.append(Sorted(of, gives_seeds, ordered[0].tolist(), sorter.splits))
        return ordered

    def write_ranks(ranks: Ints, ordered: Ints) -> None:
        seasons = np.arange(len(ordered)) % tally.seasons
        ranks[seasons[:, None], ordered] = np.arange(1, ordered.shape[1] + 1)

    for sets in stacked(teams.group):
        write_ranks(places.group_rank, in_order("group", sets))
    seeded_first = playoffs.group_places if playoffs and playoffs.group_seeds == "first" else 0
    for sets in stacked(teams.conference) if is_seeding or with_conferences else ():
        write_ranks(
            places.conference_rank,
            in_order("conference", sets, automatic=seeded_first if is_seeding else 0),
        )
    for pool in teams.members(teams.pool) if playoffs else ():
        assert playoffs
        if is_seeding:
            ordered = pool[places.conference_rank[:, pool].argsort(axis=1)]
        else:
            ordered = in_order("pool", np.tile(pool, (tally.seasons, 1)), playoffs.by, seeded_first)
        write_ranks(places.seed, _seeded(ordered, tally, playoffs))
    return places


def _seeded(ordered: Ints, tally: Tally, playoffs: Playoffs) -> Ints:
    """Returns those teams of a pool that have a place, in order of seed.

    The pool is in order of merit.
    """
    group_rank = np.take_along_axis(tally.group_rank, ordered, axis=1)
    is_automatic = group_rank <= playoffs.group_places
    if (count := is_automatic[0].sum()) > playoffs.places:
        raise SeedingError(f"{count} teams have an automatic place, of {playoffs.places} places.")
    chosen = np.sort(np.argsort(~is_automatic, axis=1, kind="stable")[:, : playoffs.places])
    ordered, group_rank = (
        np.take_along_axis(values, chosen, axis=1) for values in (ordered, group_rank)
    )
    if playoffs.group_seeds != "by_group":
        return ordered
    if count != SEEDS_BY_GROUP.size or ordered.shape[1] < playoffs.places:
        raise SeedingError("Seeding by_group needs two groups, and eight teams.")
    group = tally.field.group[ordered]
    best = np.take_along_axis(group, (group_rank == 1).argmax(axis=1)[:, None], axis=1)
    is_wild = group_rank > playoffs.group_places
    group_seeds = SEEDS_BY_GROUP[(group != best).astype(int), np.where(is_wild, 0, group_rank - 1)]
    seeds = np.where(is_wild, count + is_wild.cumsum(axis=1), group_seeds)
    return np.take_along_axis(ordered, seeds.argsort(axis=1), axis=1)
