"""What a bracket shows of the matchups to come: who may be in each, and who would win it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rams_core.competition.knockout.pairing import Pairing
from rams_core.competition.knockout.series import Luck, play_matchup
from rams_core.competition.odds.position import Position
from rams_core.competition.odds.simulation import SEED, Chances
from rams_core.forecasts.prospects import Prospects

TRIES = 4000  # of a matchup that only the table as it stands would give


class SideChance(NamedTuple):
    team_id: str  # the side's team, or else the likeliest to be there
    is_there: float
    wins: float  # if it is


def matchup_chances(
    pairings: Sequence[Pairing], position: Position, prospects: Prospects, chances: Chances
) -> dict[int, list[SideChance]]:
    """Returns both sides of each open matchup, by its number."""
    if not (playoffs := position.playoffs):
        return {}
    sides, luck = dict[int, list[SideChance]](), None
    open_pairings = [p for p in pairings if p.at in chances.matchups and not p.winner]
    fixed = {
        at
        for at, (there, _) in chances.matchups.items()
        if at in playoffs.pairings and np.count_nonzero(there, axis=1).max() < 2
    }
    # The others have their two teams only by the table as it stands, or by a lot.
    provisional = {p.at for p in open_pairings if all(p.teams)} - fixed
    # While places may change, the likeliest team for a later round can be drawn elsewhere.
    for pairing in [p for p in open_pairings if all(p.teams)] if provisional else open_pairings:
        assert pairing.at is not None and pairing.matchup
        there, won = chances.matchups[pairing.at]
        teams = [
            playoffs.number[team] if team else int(likelihoods.argmax())
            for team, likelihoods in zip(pairing.teams, there, strict=True)
        ]
        wins = won.sum(axis=0)[teams] / np.maximum(there.sum(axis=0)[teams], 1e-9)
        if pairing.at in provisional and len(prospects.doubt):
            rng = np.random.default_rng(SEED)
            luck = luck or Luck(prospects, prospects.strengths(rng, TRIES), rng)
            first, second = (np.full(TRIES, team) for team in teams)
            played = play_matchup(luck, pairing.matchup, first, second, pairing.first_site)
            wins = np.array([played.is_won.mean(), 1 - played.is_won.mean()])
        sides[pairing.at] = [
            SideChance(position.ids[team], round(float(is_there), 4), round(float(win), 4))
            for team, is_there, win in zip(teams, there[[0, 1], teams], wins, strict=True)
        ]
    return sides
