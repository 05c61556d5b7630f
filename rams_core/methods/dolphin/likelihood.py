"""Andy Dolphin's P(r), from a team's wins and losses: its median, and who is probably better.

P(r) is smooth, so its samples on an even grid fix it. Integrating their sinc interpolation is
then all but exact, with a step not much below the narrowest team's standard deviation.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.linalg import matmul_toeplitz
from scipy.special import sici, softmax

from rams_core.methods.dolphin.matrices import grouping, strips
from rams_core.methods.dolphin.opponents import Opponents, opponents_of
from rams_core.methods.dolphin.outcomes import ln_chance, slope_and_curvature
from rams_core.methods.dolphin.strength import fitted_posterior, strengths
from rams_core.schedule import Floats, Ints
from rams_core.season import Season
from rams_core.settings import SportConstants

STEP_IN_SDS = 0.7
REACH_IN_WIDTHS = 6
CELLS_AT_ONCE = 250_000


class Likelihoods:
    """Each team's P(r), with its opponents held at their strengths."""

    def __init__(self, games: Opponents) -> None:
        self.games = games
        centre, width = games.strength.prior_mean, games.strength.prior_width
        self.mode = self._mode()
        # No game adds more than 1 to the curvature of ln P, and the prior alone sets the least.
        self.step = STEP_IN_SDS / np.sqrt((np.bincount(games.team) + width**-2).max())
        low = (np.minimum(self.mode, centre) - REACH_IN_WIDTHS * width).min()
        high = (np.maximum(self.mode, centre) + REACH_IN_WIDTHS * width).max()
        self.grid = self.step * np.arange(low // self.step, high // self.step + 2)

        # Games with one opponent, site and outcome are alike, whichever team played them.
        kinds = 9 * games.opponent + 3 * np.sign(games.advantage) + games.outcome
        _, examples, kind = np.unique(kinds, return_index=True, return_inverse=True)
        self._kind_of_game = grouping(kind, len(examples)).T.tocsr()
        self._ln_p_of_kind = np.empty((len(examples), len(self.grid)))
        for strip in strips(len(examples), len(self.grid), CELLS_AT_ONCE):
            self._ln_p_of_kind[strip] = self.ln_chances_of_games(examples[strip])
        self.ln_p = self._ln_chances_of_groups(grouping(games.team, len(centre)))
        self.ln_p -= ((self.grid - centre[:, None]) / width[:, None]) ** 2 / 2
        self.p = softmax(self.ln_p, axis=1)
        self.mean: Floats = self.p @ self.grid

    def median(self, others: Floats | None = None) -> Floats:
        """Returns the median of each team's P(r), or of each row of `others` on the same grid."""
        p = self.p if others is None else others
        mean = p @ self.grid

        def short_of_half(r: Floats) -> tuple[Floats, Floats]:
            steps = (r[:, None] - self.grid) / self.step
            below = (p * _sinc_integral(steps)).sum(axis=1)
            return 0.5 - below, (p * np.sinc(steps)).sum(axis=1) / self.step

        sd = np.sqrt((p * (self.grid - mean[:, None]) ** 2).sum(axis=1))
        return _root(short_of_half, mean, sd)

    def superiority(self, teams: Ints) -> Floats:
        """Returns P(a > b) for every two of `teams`, which must be in ascending order."""
        games, p = self.games, self.p[teams]
        lags = np.arange(len(self.grid), dtype=float)
        chance: Floats = p @ matmul_toeplitz((_sinc_integral(lags), _sinc_integral(-lags)), p.T)

        size = len(self.p)
        both_in = np.isin(games.team, teams) & np.isin(games.opponent, teams)
        pairs, pair = np.unique(games.team * size + games.opponent, return_inverse=True)
        by_pair = grouping(pair, len(pairs))
        met = np.unique(pair[both_in & (games.team < games.opponent)])
        for strip in strips(len(met), len(self.grid), CELLS_AT_ONCE):
            meetings = met[strip]
            a, b = np.divmod(pairs[meetings], size)
            seen_by_b = by_pair[np.searchsorted(pairs, b * size + a)]
            row, column = np.searchsorted(teams, [a, b])
            chance[row, column] = self._jointly(a, b, by_pair[meetings], seen_by_b)
            chance[column, row] = 1 - chance[row, column]
        return chance.clip(0, 1, out=chance)

    def _jointly(
        self, a: Ints, b: Ints, seen_by_a: sparse.csr_array, seen_by_b: sparse.csr_array
    ) -> Floats:
        """Returns P(a > b) for teams that have met.

        Games between A and B leave both marginals, and weigh on a - b instead.
        """
        from scipy import fft  # a question that rates nothing should not wait for it

        games, points = self.games, len(self.grid)
        length = fft.next_fast_len(2 * points, real=True)
        rest_of_a, rest_of_b = (
            fft.rfft(softmax(self.ln_p[team] - self._ln_chances_of_groups(seen), axis=1), length)
            for team, seen in ((a, seen_by_a), (b, seen_by_b))
        )
        lags = np.arange(1 - points, points)
        gap = fft.irfft(rest_of_a * rest_of_b.conj(), length)[:, lags]
        # Games differ here only by outcome and site, so there are at most nine kinds.
        kinds, kind = np.unique(
            (games.outcome + 1j * games.advantage)[seen_by_a.indices], return_inverse=True
        )
        counts = sparse.csr_array((seen_by_a.data, kind, seen_by_a.indptr), (len(a), len(kinds)))
        series, which = np.unique(counts.toarray(), axis=0, return_inverse=True)
        ln_p_of_kind = ln_chance(kinds.real[:, None], lags * self.step + kinds.imag[:, None])
        joint = np.maximum(gap, 1e-200) * softmax(series @ ln_p_of_kind, axis=1)[which]
        return np.asarray(joint @ _sinc_integral(lags.astype(float)) / joint.sum(axis=1))

    def ln_chances_of_games(self, games: Ints) -> Floats:
        """Returns the ln chance of each game's outcome at each point of the grid."""
        rows = games[:, None]
        edge = (self.grid - self.games.level[rows]) / self.games.scale[rows]
        return ln_chance(self.games.outcome[rows], edge)

    def _ln_chances_of_groups(self, groups: sparse.csr_array) -> Floats:
        """Returns the ln chance of each group's outcomes at each point of the grid."""
        return np.asarray(groups @ self._kind_of_game @ self._ln_p_of_kind)

    def _mode(self) -> Floats:
        games, prior = self.games, self.games.strength

        def derivatives(r: Floats) -> tuple[Floats, Floats]:
            edge = (r[games.team] - games.level) / games.scale
            slope, curvature = slope_and_curvature(games.outcome, edge)
            return (
                games.total(slope / games.scale) - (r - prior.prior_mean) / prior.prior_width**2,
                games.total(curvature / games.scale**2) + prior.prior_width**-2,
            )

        reach = np.abs(derivatives(prior.rating)[0]) * prior.prior_width**2
        return _root(derivatives, prior.rating, reach)


def worth_of_results(season: Season, constants: SportConstants, team: int) -> tuple[Ints, Floats]:
    """Returns a team's games, and how much lower its median would be without each of them."""
    games = opponents_of(season, strengths(season, fitted_posterior(season, constants)))
    likelihoods, its_games = Likelihoods(games), np.flatnonzero(games.team == team)
    ln_p_without = likelihoods.ln_p[team] - likelihoods.ln_chances_of_games(its_games)
    without = likelihoods.median(softmax(ln_p_without, axis=1))
    return its_games % len(season.margin), likelihoods.median()[team] - without


def _root(falling: Callable[[Floats], tuple[Floats, Floats]], x: Floats, reach: Floats) -> Floats:
    """Returns the root within `reach` of `x`, by Newton's method.

    `falling` gives a value and its rate of descent.
    """
    low, high = x - reach, x + reach
    for _ in range(200):
        value, descent = falling(x)
        if np.abs(step := value / descent).max() < 1e-8:
            return x + step
        low, high = np.where(value > 0, x, low), np.where(value > 0, high, x)
        is_safe = (np.abs(step) < 0.9 * (high - low)) | (np.abs(step) < 1e-8)
        x = np.where(is_safe, x + step, (low + high) / 2)
    raise ArithmeticError("The win-loss likelihoods did not converge.")


def _sinc_integral(steps: Floats) -> Floats:
    """Returns the share of one sample's weight that lies below a point so many steps above it."""
    return np.asarray(0.5 + sici(np.pi * steps)[0] / np.pi)
