"""The score-blind ranking: ours, on Andy Dolphin's model.

A team's own games count as wins and losses, and all other games by their scores. The posterior has
the settings' K and priors, since fitted ones would have read every margin.
"""

import numpy as np
from scipy import sparse

from rams_core.methods.dolphin.matrices import strips
from rams_core.methods.dolphin.propagation import Factors, expanded, propagate
from rams_core.methods.dolphin.ratings import is_within_limits
from rams_core.methods.dolphin.removal import without_scores
from rams_core.methods.dolphin.strength import Posterior, posterior_under, usual_prior
from rams_core.ranks import EQUAL_WITHIN
from rams_core.schedule import Floats, Ints, signed_sums
from rams_core.season import Found, Season
from rams_core.settings import RatingSettings

# A pair is skipped when its estimated gap is beyond this share of what could move it. The share
# grows with that, as the estimate is only of the first order.
DOUBTFUL_SHARE = 0.2
LEAST_DOUBT = 1e-4  # they are kept in half precision, which is slow with anything smaller
# A pair's sweeps stop when its gap is this many times the mismatch that is left.
SURE_BEYOND_MISMATCHES = 4.0
RATED_WITHIN = 1e-8


def fit(season: Season, settings: RatingSettings) -> Found:
    usual = settings.constants
    if usual.score_variance is None or not is_within_limits(season):
        return {}
    blind = Blind(season, posterior_under(season, usual_prior(season, usual), usual.score_variance))
    return {"blind_rating": blind.rating, "blind_rank": season.by_list(blind.ranks)}


class Blind:
    """Rates each team with its own scores hidden, and orders each pair with both teams' hidden."""

    def __init__(self, season: Season, posterior: Posterior) -> None:
        self.season, self.posterior = season, posterior
        teams = season.schedule.size
        self.rating = np.empty(teams)
        # Each game's factor as its home team and as its visitor found it: a start for the pairs.
        self._factors = np.empty((2, 2, len(season.margin)))
        # Likewise, how hard blinding pushes on its edge, and how far such a push moves the team.
        self._pushes, self._gives = np.empty((2, 2, len(season.margin)))
        pulls = []
        # A team that has met only one other adds nothing to that one's problem, which so answers
        # for the pair. In a star, that spares solving the hub's large problem for every team.
        self._only_opponent, self._lead = _only_opponents(season), np.full(teams, np.nan)

        for batch in without_scores(season, posterior, np.arange(teams)[:, None]):
            problems, is_game = batch.problems, batch.games >= 0
            start = expanded(problems.outcome, np.zeros(is_game.shape), 1)
            mean, covariance, factors = propagate(problems, start, tolerance=lambda _: RATED_WITHIN)
            self.rating[batch.rows] = mean[:, 0]
            is_visitor = (problems.unknowns[is_game, 1] == 0).astype(int)
            self._factors[:, is_visitor, batch.games[is_game]] = np.array(factors)[:, is_game]
            row, place = np.nonzero(self._only_opponent[batch.unknowns] == batch.rows[:, None])
            self._lead[batch.unknowns[row, place]] = mean[row, place] - mean[row, 0]
            pushes = factors.shift - posterior.result[batch.games]
            pushes += (season.is_scored[batch.games] - factors.precision) * problems.edges(mean)
            self._pushes[is_visitor, batch.games[is_game]] = pushes[is_game]
            gives = problems.edges(covariance[:, 0])
            self._gives[is_visitor, batch.games[is_game]] = gives[is_game]
            pull = np.matvec(batch.known_precision, mean - posterior.mean[batch.unknowns])
            follow = np.matvec(batch.known_precision, covariance[:, 0])
            row, place = np.nonzero(batch.unknowns >= 0)
            cells = batch.rows[row], batch.unknowns[row, place]
            pulls.append((pull[row, place], follow[row, place], *cells))
        # Times the covariance, a team's row is how far blinding it moves each unknown.
        sizes, weights, *places = map(np.concatenate, zip(*pulls, strict=True))
        self._pulls = sparse.csr_array((sizes, (places[0], places[1])), (teams, teams + 1))
        # A team's row is how its blind rating follows such moves.
        self._follows = sparse.csr_array((weights, (places[0], places[1])), (teams, teams + 1))

    def ranks(self, teams: Ints) -> Ints:
        """Returns, per team, 1 plus the number of `teams` that are probably better."""
        (lift, doubt), rating = self.effects(teams), self.rating[teams]
        places, rank = np.arange(len(teams)), np.ones(len(teams), dtype=np.int64)
        for strip in strips(len(teams), len(teams)):
            rest = slice(strip.start, None)
            is_once = places[strip, None] < places[rest]
            gap = (
                rating[strip, None] - rating[rest] + lift[rest, strip].T - lift[strip, rest]
            ) * is_once
            reach = np.add(doubt[strip, rest], doubt[rest, strip].T, dtype=np.float32)
            a, b = np.nonzero(is_once & ~(np.abs(gap) > reach))
            gap[a, b] = self.gaps(np.column_stack([teams[strip][a], teams[rest][b]]))
            rank[strip] += (gap <= -EQUAL_WITHIN).sum(axis=1)
            rank[rest] += (gap >= EQUAL_WITHIN).sum(axis=0)
        return rank

    def gaps(self, pairs: Ints) -> Floats:
        """Returns, per pair, a - b with both teams blinded, solved until its sign is certain."""
        a, b = pairs.T
        is_only = self._only_opponent[a] == b, self._only_opponent[b] == a
        gap: Floats = np.select(is_only, (self._lead[a], -self._lead[b]), np.nan)
        unsolved = np.flatnonzero(np.isnan(gap))
        for batch in without_scores(self.season, self.posterior, pairs[unsolved]):
            is_visitor = (batch.problems.unknowns[..., 0] > 1).astype(int)
            mean = propagate(
                batch.problems,
                Factors(*self._factors[:, is_visitor, batch.games]),
                tolerance=lambda mean: np.abs(mean[:, 0] - mean[:, 1]) / SURE_BEYOND_MISMATCHES,
            ).mean
            gap[unsolved[batch.rows]] = mean[:, 0] - mean[:, 1]
        return gap

    def effects(self, teams: Ints) -> tuple[np.ndarray, np.ndarray]:
        """Returns how far blinding the row's team, A, lifts the column's, B, and the doubt.

        B's rating follows its opponents and h, so the estimate errs by a share of how far blinding
        A moves any of those, in mean or in variance. That grows with A's margins, as it must.
        """
        season, covariance = self.season, self.posterior.covariance
        games = signed_sums(season.unknowns, season.signs, len(covariance))
        played = abs(games[:, teams]).T.tocsr()
        touched = ((played @ abs(games)) > 0).tocsr().astype(np.float32)
        # A team with few games is held in place by B's score, and moves further without it.
        scores = np.bincount(season.unknowns.ravel(), season.is_scored.repeat(3))
        looseness = 1 + 6 / np.maximum(scores, 1)

        # Their games with each other are blinded in B's own problem already.
        sides, size = season.unknowns[:, :2].T, season.schedule.size
        cells = sides.ravel(), sides[::-1].ravel()
        twice = sparse.csr_array(((self._pushes * self._gives[::-1]).ravel(), cells), (size, size))
        twice, follows = twice[teams][:, teams], self._follows[teams]

        lift, doubt = np.empty((2, len(teams), len(teams)), np.float16)
        for strip in strips(len(teams), len(covariance) * np.diff(played.indptr).max()):
            their_games = np.unique(played[strip].indices)
            moves = self._pulls[teams[strip]] @ covariance
            estimate = follows @ moves.T - twice[strip].toarray().T
            moves = (
                np.abs(moves)
                + played[strip][:, their_games] @ (games[their_games] @ covariance) ** 2
            )
            # A norm of the fourth powers is a little above the largest, and far quicker to find.
            moves = np.ascontiguousarray((moves * looseness).clip(max=1e4).T, np.float32)
            most = np.sqrt(np.sqrt(touched @ np.square(np.square(moves))))
            most *= DOUBTFUL_SHARE * (1 + most)
            lift[strip] = (estimate.clip(-100, 100) * (np.abs(estimate) > LEAST_DOUBT)).T
            doubt[strip] = np.where(most < 100, most + 2 * LEAST_DOUBT, np.inf).T
        return lift, doubt


def _only_opponents(season: Season) -> Ints:
    """Returns, per unknown, the one team that it has met, or else -1. The last is for padding."""
    teams, opponents = season.schedule.both_ways
    only = np.full(season.schedule.size + 2, -1)
    only[teams] = opponents
    only[teams[only[teams] != opponents]] = -1
    return only
