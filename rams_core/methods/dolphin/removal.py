"""Taking one or two teams' scores back out of a strength posterior.

Their games touch only those teams, their opponents and h. So each problem is the posterior of
just those unknowns, with the games' Gaussian factors divided out: a low-rank (Woodbury) update.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from rams_core.methods.dolphin.matrices import inverses
from rams_core.methods.dolphin.propagation import Factors, Problems
from rams_core.methods.dolphin.strength import Posterior
from rams_core.schedule import Floats, Ints, signed_sums
from rams_core.season import Season

CELLS_AT_ONCE = 300_000


@dataclass(frozen=True)
class Batch:
    """Some of the problems asked for. Padding is -1."""

    rows: Ints  # which they are
    unknowns: Ints  # per problem, its unknowns' numbers in the season, the chosen teams first
    games: Ints
    known_precision: Floats  # of those unknowns, with every score
    problems: Problems


def without_scores(season: Season, posterior: Posterior, teams: Ints) -> Iterator[Batch]:
    """Yields one problem for each row of `teams`, in batches of problems of about one size."""
    size, chosen = season.schedule.size + 1, teams.shape[1]
    played = _incidence(season.unknowns[:, :2], size).T.tocsr()
    touched = played @ _incidence(season.unknowns, size)
    choice = _incidence(teams, size)
    games, others = choice @ played, choice @ touched
    others = others - others.multiply(choice)

    counts = np.diff(others.indptr) + chosen
    order = np.lexsort((np.diff(games.indptr), counts))
    cells = np.cumsum((counts**2 + 9 * np.diff(games.indptr))[order])
    # A batch is padded to its largest problem, so one large one must not join many small ones.
    scales = np.log2([counts, np.diff(games.indptr)]).astype(int)[:, order]
    is_last = (np.diff(cells // CELLS_AT_ONCE) > 0) | np.diff(scales).any(axis=0)
    for rows in np.split(order, np.flatnonzero(is_last) + 1):
        if len(rows):
            unknowns = np.hstack([teams[rows], _padded(others[rows])])
            yield _batch(season, posterior, rows, unknowns, _padded(games[rows]))


def _batch(season: Season, posterior: Posterior, rows: Ints, unknowns: Ints, games: Ints) -> Batch:
    is_real = unknowns >= 0
    covariance = np.where(
        is_real[:, :, None] & is_real[:, None, :],
        posterior.covariance[unknowns[:, :, None], unknowns[:, None, :]],
        np.eye(unknowns.shape[1]),
    )
    precision = inverses(covariance)

    problem = np.arange(len(rows))[:, None]
    place = np.zeros(
        (len(rows), len(posterior.mean) + 1), dtype=np.int32
    )  # the last takes the padding
    place[problem, unknowns] = np.arange(unknowns.shape[1])
    known = Problems(
        precision,
        np.matvec(precision, posterior.mean[unknowns]),
        place[problem[..., None], season.unknowns[games]].astype(np.int64),
        season.signs[games] * (games >= 0)[..., None],
        season.outcome[games],
    )
    rest, shift = known.with_games(
        Factors(-season.is_scored[games].astype(float), -posterior.result[games])
    )
    return Batch(rows, unknowns, games, precision, replace(known, precision=rest, shift=shift))


def _incidence(members: Ints, size: int) -> sparse.csr_array:
    return signed_sums(members, np.ones(members.shape), size)


def _padded(matrix: sparse.csr_array) -> Ints:
    """Returns each row's columns that are not empty, padded with -1."""
    counts = np.diff(matrix.indptr)
    columns = np.full((len(counts), counts.max()), -1)
    columns[np.arange(counts.max()) < counts[:, None]] = matrix.indices
    return columns
