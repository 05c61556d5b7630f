"""Matrices of all teams by all teams. One can be gigabytes, so they are worked on in strips."""

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from scipy.sparse.linalg import cg

from rams_core.schedule import Bools, Floats, Ints

CELLS_IN_A_STRIP = 1_000_000
# Sparse elimination stops paying at so few unknowns, or when so large a share of cells is filled.
DENSE_UNKNOWNS = 1000
DENSE_SHARE = 0.06
# Past so many teams, a round of sketches costs less than the inverse that it saves.
SKETCHED_FROM = 1500
MOST_STEPS = 500  # of conjugate gradients, in one sketch


def strips(rows: int, cells_each: int, at_once: int = CELLS_IN_A_STRIP) -> list[slice]:
    """Returns slices that cover the rows, each of about `at_once` cells or else of one row."""
    size = max(1, at_once // cells_each)
    return [slice(start, start + size) for start in range(0, rows, size)]


def grouping(group: Ints, groups: int, dtype: type = float) -> sparse.csr_array:
    """Returns the matrix that, multiplied by another, sums the rows of each group."""
    return sparse.csr_array(
        (np.ones(len(group), dtype), (group, np.arange(len(group)))), shape=(groups, len(group))
    )


def inverse(precision: sparse.coo_array) -> Floats:
    """Returns the inverse of a positive definite matrix.

    In a large one, unknowns with few links are eliminated first, sparsely.
    """
    size = precision.shape[0]
    if size <= DENSE_UNKNOWNS:
        return _dense_inverse(precision.toarray())

    rest, left, steps = precision.tocsr(), np.arange(size), []
    while len(left) > DENSE_UNKNOWNS and rest.nnz < DENSE_SHARE * len(left) ** 2:
        goes = _least_linked(rest)
        variance, links = 1 / rest.diagonal()[goes], rest[goes][:, ~goes]
        follows = (sparse.diags_array(variance) @ links).tocsr()
        rest = rest[~goes][:, ~goes] - links.T @ follows
        gone, left = left[goes], left[~goes]
        entries = follows.data, left[follows.indices], follows.indptr
        steps.append((gone, variance, sparse.csr_array(entries, shape=(len(gone), size))))

    covariance = np.zeros((size, size))
    covariance[np.ix_(left, left)] = _dense_inverse(rest.toarray())
    for gone, variance, follows in reversed(steps):
        for strip in strips(len(gone), size):
            rows = -follows[strip] @ covariance
            columns = np.ascontiguousarray(rows.T)
            columns[gone[strip]] = np.diag(variance[strip]) - follows[strip] @ columns
            covariance[gone[strip]], covariance[:, gone[strip]] = rows, columns
    return covariance


def _least_linked(matrix: sparse.csr_array) -> Bools:
    """Returns which unknowns have fewer links than any neighbour. No two of them are linked."""
    # Ties go by lot: by number, a long chain of teams would lose only its end at each step.
    links = np.diff(matrix.indptr) + np.random.default_rng(0).random(matrix.shape[0])
    return np.asarray(np.minimum.reduceat(links[matrix.indices], matrix.indptr[:-1]) == links)


def _dense_inverse(precision: Floats) -> Floats:
    """Returns the inverse by Cholesky, in place, for less than half the work of a general one."""
    if not precision.size:
        return precision
    factor, failed = lapack.dpotrf(precision.T, lower=True, overwrite_a=True)
    if failed:
        raise ArithmeticError("The strengths have no single solution.")
    inverted: Floats = lapack.dpotri(factor, lower=True, overwrite_c=True)[0]
    for strip in strips(len(inverted), len(inverted)):
        inverted[strip, strip.start :] += np.tril(inverted[strip.start :, strip], -1).T
    return inverted.T


def inverses(matrices: Floats) -> Floats:
    """Returns the inverse of each positive definite matrix, a third faster than numpy's."""
    roots = np.linalg.cholesky(matrices)
    for root in roots:
        lapack.dtrtri(root.T, overwrite_c=True)
    return np.asarray(roots.mT @ roots)


class Sketch:
    """What the inverse of a large precision would give, without making it."""

    def __init__(self, precision: sparse.coo_array) -> None:
        self._precision = precision.tocsr()
        # Each unknown's variance if all the others were known.
        self._conditional = 1 / self._precision.diagonal()

    def times(self, values: Floats) -> Floats:
        """Returns the inverse times `values`, which are of the first unknowns, for those alone."""
        padded = np.pad(values, (0, len(self._conditional) - len(values)))
        scales = sparse.diags_array(self._conditional)
        solution, _ = cg(self._precision, padded, rtol=1e-12, maxiter=MOST_STEPS, M=scales)
        return np.asarray(solution[: len(values)])

    @property
    def variances(self) -> Floats:
        """Returns the inverse's diagonal, to a few percent."""
        return np.asarray(self._conditional**2 * (self._precision.power(2) @ self._conditional))
