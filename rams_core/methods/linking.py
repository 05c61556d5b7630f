"""Which ranks are provisional, and which rest on a link of one or two games."""

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import depth_first_order

from rams_core.links import LEAST_SHARE_OF_TEAMS
from rams_core.schedule import Ints, Schedule
from rams_core.season import Found, Season
from rams_core.settings import RatingSettings

LEAST_TEAMS_ON_A_SIDE = 4


def fit(season: Season, settings: RatingSettings) -> Found:
    links, games = season.links, np.full(season.schedule.size, np.nan)
    least = max(LEAST_TEAMS_ON_A_SIDE, LEAST_SHARE_OF_TEAMS * season.is_ranked.sum())
    for teams in links.lists:
        may_split = not links.is_early and len(teams) >= 2 * least
        if may_split and (link := _thin_link(season.schedule, teams, least)):
            bridging_games, smaller_side = link
            games[smaller_side] = bridging_games
    is_provisional = links.is_early and links.component[season.is_ranked].any()
    return {
        "is_eligible": season.is_ranked,
        "is_provisional": np.full(len(games), is_provisional),
        "thin_link_games": games,
    }


def _thin_link(schedule: Schedule, teams: Ints, least: float) -> tuple[int, Ints] | None:
    """Returns the most even split that one or two games bridge: how many, and its smaller side.

    By cycle-space sampling (Pritchard and Thurimella): each game gets random bits. A
    branch of a depth-first tree takes the XOR of the games that leave it, its own stem aside.
    That is 0 if the stem alone holds it, and equal for two games that together cut the graph.
    """
    order, parent = depth_first_order(schedule.graph, teams[0], return_predecessors=True)
    home, away = schedule.home, schedule.away
    bits = np.random.default_rng(0).integers(1, 2**63, len(home))
    is_stem = (parent[home] == away) | (parent[away] == home)
    child = np.where(parent[home] == away, home, away)[is_stem]
    bits[np.flatnonzero(is_stem)[np.unique(child, return_index=True)[1]]] = 0

    size, above = [1] * schedule.size, parent.tolist()
    for team in order[:0:-1].tolist():
        size[above[team]] += size[team]
    team_bits = np.zeros(schedule.size, np.int64)
    np.bitwise_xor.at(team_bits, np.append(home, away), np.tile(bits, 2))
    # In depth-first order, a branch is a run of teams.
    start = np.arange(1, len(order))
    end = start + np.array(size)[order[1:]]
    running = np.append(0, np.bitwise_xor.accumulate(team_bits[order]))
    counted = np.append(0, np.isin(order, teams).cumsum())
    label, held = running[end] ^ running[start], counted[end] - counted[start]

    def evenness(side: int) -> int:
        return min(side, len(teams) - side)

    cuts = []  # evenness, minus the games, the branch, and the branch within it that stays behind
    is_alone = (label == 0) | pd.Index(label).isin(bits)
    is_paired = pd.Index(label).duplicated(keep=False)
    for branch in np.flatnonzero((held >= least) & (is_alone | is_paired)):
        if is_alone[branch]:
            cuts.append((evenness(held[branch]), -2 if label[branch] else -1, branch, -1))
        if label[branch]:
            below = branch + 1 + np.flatnonzero(label[branch + 1 :] == label[branch])
            cuts += [(evenness(held[branch] - held[inner]), -2, branch, inner) for inner in below]
    if not cuts or (best := max(cuts))[0] < least:
        return None
    _, games, branch, inner = best
    side = np.intersect1d(teams, order[start[branch] : end[branch]])
    if inner >= 0:
        side = np.setdiff1d(side, order[start[inner] : end[inner]])
    return -games, side if 2 * len(side) <= len(teams) else np.setdiff1d(teams, side)
