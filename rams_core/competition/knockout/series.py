"""Playing out one matchup in many seasons at once: a game, a series, or two legs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import ndtri

from rams_core.competition.format import Matchup
from rams_core.competition.knockout.pairing import Pairing
from rams_core.forecasts.prospects import DrawnGame, Draws, Prospects
from rams_core.schedule import Bools, Floats, Ints

Site = Ints | int  # 1 at the first side's home, -1 at the second's, and 0 at neither's
Scores = tuple[Draws | float, Draws | float]
CLEAR_LEAD = 9  # in units of a margin's spread


class Luck(NamedTuple):
    prospects: Prospects
    strengths: Draws
    rng: Generator


class Played(NamedTuple):
    """A matchup, per season."""

    first: Ints
    second: Ints
    is_won: Bools  # by the first side
    site: Site  # of its next game
    lead: Floats  # the first side's in that game, in units of a game's spread. It is never 0


def play_matchup(
    luck: Luck,
    matchup: Matchup,
    first: Ints,
    second: Ints,
    host: Site,
    so_far: Pairing | None = None,
    known: Sequence[int] = (),
) -> Played:
    """Plays what is left of a matchup. If its teams are `known`, its next games may be listed.

    `host` has the first game, or the first two of a long series.
    """
    prospects, strengths, rng = luck
    listed = prospects.listed_games(rng, strengths, *known) if known else []
    so_far = so_far or Pairing(matchup.name, (None, None), matchup=matchup)
    sites, length = _sites(so_far, host), so_far.length
    first_tally, second_tally = (length > 1 and so_far.tallies) or (0, 0)
    if length == 2:
        legs: list[Scores] = [(first_tally, second_tally), (0, 0)]
        return _two_legs(luck, matchup, first, second, sites, legs[: len(so_far.results)], listed)

    sites, leads = sites[_next_game(so_far) :], list[Floats]()
    for at, site in enumerate(sites):
        # A listed game has its score already, and is left to chance only if that is level.
        chance = prospects.chance(strengths, first, second, site, is_level=at < len(listed))
        luck_needed = rng.random(len(first))
        lead = chance - luck_needed if leads else ndtri(chance) - ndtri(luck_needed)
        if at < len(listed):
            lead = np.where(listed[at].scored == listed[at].allowed, lead, listed[at].lead)
        leads.append(lead)
    wins = matchup.is_double + first_tally + np.sum(np.greater(leads, 0), axis=0)
    return Played(
        first, second, 2 * wins > length, sites[0], leads[0].clip(-CLEAR_LEAD, CLEAR_LEAD)
    )


def next_site(pairing: Pairing) -> int:
    """Returns the site of an open matchup's next game."""
    return int(_sites(pairing, pairing.first_site)[_next_game(pairing)])


def _next_game(so_far: Pairing) -> int:
    """Returns the next game's number, from 0. A drawn game that is no leg is played again."""
    decided = [game for game in so_far.results if game.winner or so_far.length == 2]
    return min(so_far.is_double + len(decided), so_far.length - 1)


def _sites(so_far: Pairing, host: Site) -> list[Site]:
    """Returns the site of each game that a matchup can take, as listed or else by the format."""
    games = so_far.meeting.games if so_far.meeting else []
    sites: list[Site] = [
        0 if game.is_neutral else 1 if game.home == so_far.teams[0] else -1 for game in games
    ]
    if so_far.is_double:
        return [0, *sites, host, host][:3]
    if so_far.length == 2 and len(sites) == 1:
        return [sites[0], -sites[0]]
    for game in range(len(sites), so_far.length):
        # A short series goes 1-1-1, and a long one 2-2-1-1-1.
        is_home = game < 2 if so_far.length > 3 and game < 4 else game % 2 == 0
        sites.append(host if is_home else -host)
    return sites[: so_far.length]


def _two_legs(
    luck: Luck,
    matchup: Matchup,
    first: Ints,
    second: Ints,
    sites: Sequence[Site],
    legs: list[Scores],
    listed: Sequence[DrawnGame],
) -> Played:
    """Two legs go by the aggregate, then by any away goals, and then by extra time."""
    (prospects, strengths, rng), played = luck, len(legs)
    legs = legs + [(game.scored, game.allowed) for game in listed[: 2 - played]]
    legs += [prospects.goals(rng, strengths, first, second, site) for site in sites[len(legs) :]]
    lead = sum(scored - allowed for scored, allowed in legs) + np.zeros(len(first))
    if matchup.away_goals and played < 2:
        away = sum(
            scored * (site < 0) - allowed * (site > 0)
            for (scored, allowed), site in zip(legs, sites, strict=True)
        )
        lead = np.where(lead == 0, away, lead)
    late = rng.random(len(lead)) < prospects.chance(strengths, first, second, sites[1], True)
    is_won, (scored, allowed) = np.where(lead == 0, late, lead > 0), legs[min(played, 1)]
    is_next_won = np.where(scored == allowed, is_won, scored > allowed)
    return Played(first, second, is_won, sites[min(played, 1)], np.where(is_next_won, 1.0, -1))
