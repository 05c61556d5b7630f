"""A team's case for a place: what its record is worth, against whom, and how sure its rank is."""

import numpy as np
from scipy.special import ndtr

from rams_core.methods.dolphin.opponents import Opponents
from rams_core.schedule import Floats, Ints
from rams_core.season import Found, Season
from rams_core.settings import RatingSettings

COLLEGE_TEAMS = 200  # a basketball league of so many has the NCAA's bubble
COLLEGE_BUBBLE = 45
# The NCAA's last ranks of the first three quadrants: away, at a neutral site, and at home.
QUADRANTS = np.array([[75, 135, 240], [50, 100, 200], [30, 75, 160]])
QUADRANTS_AMONG = 360  # teams
LEAST_TEAMS_UNSCALED = 300
SAMPLES = 400


def fit(season: Season, settings: RatingSettings, earlier: Found) -> Found:
    if "opponents" not in earlier:
        return {}
    games: Opponents = earlier["opponents"]
    best_first = np.sort(games.strength.rating[season.sets_zero_by_scores])[::-1]
    is_college = settings.sport == "basketball" and len(best_first) >= COLLEGE_TEAMS
    usual = COLLEGE_BUBBLE if is_college else (len(best_first) + 1) // 2
    bubble = min(settings.bubble or usual, len(best_first))
    wins = games.total((games.outcome + 1) / 2)
    reference = best_first[: settings.reference_teams].mean()
    low, high = _rank_range(season, games, earlier["strength_covariance"])
    return {
        "wins_above_bubble": wins - games.total(ndtr(best_first[bubble - 1] - games.level)),
        "bubble_place": np.full(len(wins), bubble),
        "strength_of_record": _strength_of_record(games, ndtr(reference - games.level), wins),
        "rank_low": low,
        "rank_high": high,
        **_quadrants(season, games),
    }


def _strength_of_record(games: Opponents, chance: Floats, wins: Floats) -> Floats:
    """Returns the chance that a team which wins each game by `chance` would win fewer.

    Winning just as many counts half.
    """
    order = np.argsort(games.team, kind="stable")
    team, counts = games.team[order], np.bincount(games.team)
    nth = np.arange(len(team)) - np.repeat(np.cumsum(counts) - counts, counts)
    chance_of_wins = np.zeros((len(counts), counts.max() + 1))
    chance_of_wins[:, 0] = 1
    for nth_games in np.split(np.argsort(nth, kind="stable"), np.cumsum(np.bincount(nth))[:-1]):
        so_far, p = chance_of_wins[team[nth_games]], chance[order[nth_games], None]
        chance_of_wins[team[nth_games]] = so_far * (1 - p) + np.roll(so_far, 1, axis=1) * p
    weight = (np.sign(wins[:, None] - np.arange(chance_of_wins.shape[1])) + 1) / 2
    return np.asarray((chance_of_wins * weight).sum(axis=1))


def _rank_range(season: Season, games: Opponents, covariance: Floats | None) -> Floats:
    """Returns the 5th and 95th percentiles of each team's rank in strength."""
    ranges, strength = np.full((2, season.schedule.size), np.nan), games.strength
    for listed in season.lists:
        # In order of strength, so that no name or order of rows moves the draws.
        teams: Ints = listed[season.has_scores[listed]]
        teams = teams[np.argsort(-strength.rating[teams].round(9), kind="stable")]
        luck = np.random.default_rng(0).standard_normal((SAMPLES // 2, len(teams)))
        if covariance is None:
            luck *= strength.sd[teams]
        else:
            luck = luck @ np.linalg.cholesky(covariance[np.ix_(teams, teams)]).T
        ranks = np.argsort(np.argsort(-strength.rating[teams] + np.vstack([luck, -luck]))) + 1
        ends = np.sort(ranks, axis=0)[[SAMPLES // 20, -1 - SAMPLES // 20]]
        # Teams of equal strength have the same range.
        level = np.unique(strength.rating[teams].round(9), return_inverse=True)[1]
        for end, (extreme, start) in enumerate(((np.minimum, np.inf), (np.maximum, -np.inf))):
            shared = np.full(len(teams), start)
            extreme.at(shared, level, ends[end])
            ranges[end, teams] = shared[level]
    return ranges


def _quadrants(season: Season, games: Opponents) -> Found:
    """Returns each team's record by quadrant.

    A smaller league's are shrunk in proportion. An unranked opponent is in the fourth.
    """
    rank, ranked = season.ranks(season.by_scores(games.strength.rating)), season.is_ranked.sum()
    ends = QUADRANTS * (1 if ranked >= LEAST_TEAMS_UNSCALED else ranked / QUADRANTS_AMONG)
    site = np.append(season.site, -season.site).astype(int)
    quadrant = 4 - (rank[games.opponent, None] <= np.ceil(ends)[1 + site]).sum(axis=1)
    return {
        f"quadrant_{number}_{name}": games.total(
            1.0 * ((quadrant == number) & (games.outcome == way))
        )
        for number in range(1, 5)
        for name, way in (("wins", 1), ("losses", -1))
    }
