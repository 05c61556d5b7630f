"""Filling a field: the automatic places, and the best of the rest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rams_core.competition.rules import Playoffs
from rams_core.competition.table.tally import Array
from rams_core.schedule import Bools, Floats, Ints


class Claims(NamedTuple):
    """Per team, what the rules promise it by name."""

    is_assured: Bools  # its conference's champion has a place
    is_of_the_rest: Bools  # it is in another conference
    is_protected: Bools  # it has a place if it is ranked within the field


class Chosen(NamedTuple):
    """Per season, a pool's teams in order of merit, with their seeds or 0."""

    teams: Ints
    seed: Ints
    is_automatic: Bools


def chosen_from(
    teams: Ints, merit: Floats, is_champion: Bools, claims: Claims, rules: Playoffs
) -> Chosen:
    order = teams[np.argsort(-merit[:, teams], axis=1, kind="stable")]
    is_champion, place = np.take_along_axis(is_champion, order, axis=1), np.arange(len(teams))
    most = rules.places if rules.champions == "all" else rules.champions
    is_automatic = _first(is_champion, most) | (is_champion & claims.is_assured[order])
    is_automatic |= _first(claims.is_of_the_rest[order], rules.others_places)
    is_automatic |= claims.is_protected[order] & (place < rules.places)
    is_automatic = _first(is_automatic, rules.places)
    is_in = is_automatic | _first(
        ~is_automatic, rules.places - is_automatic.sum(axis=1, keepdims=True)
    )

    # Seeds go by merit within bands: byes, the rest, the opening games, and those left out.
    band = np.where(is_in, 1.0, 4) - _first(is_champion & is_in, rules.champion_seeds)
    if opening := rules.opening:
        is_last = _last([is_in & is_automatic, is_in], opening.automatic)
        is_waiting = _last([is_in & ~is_automatic, is_in & ~is_last], opening.at_large)
        is_direct = is_in & ~is_last & ~is_waiting
        band += is_direct & ~_first(is_direct, opening.at_large_seed - 1)
        band[is_waiting], band[is_last] = 1.5, 3
    seed = np.argsort(np.argsort(band, axis=1, kind="stable"), axis=1) + 1
    return Chosen(order, seed * is_in, is_automatic)


def _first(flags: Bools, count: int | Array) -> Bools:
    return np.asarray(flags & (flags.cumsum(axis=1) <= count))


def _last(kinds: Sequence[Bools], count: int) -> Bools:
    """Returns the last of the first kind, and of the second too if those are too few."""
    is_taken = np.zeros_like(kinds[0])
    for kind in kinds:
        is_taken |= _first(
            (kind & ~is_taken)[:, ::-1], count - is_taken.sum(axis=1, keepdims=True)
        )[:, ::-1]
    return is_taken
