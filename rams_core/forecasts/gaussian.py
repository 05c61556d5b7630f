"""Joint Gaussians over named unknowns, which can be redefined, observed and dropped."""

from collections.abc import Hashable, Mapping

import numpy as np
from scipy.linalg import lapack

from rams_core.schedule import Floats, Ints, signed_sums

LEAST_NEW_PLACES = 16


class Gaussian:
    """Each unknown is the sum of its parts in several layers, and each layer learns on its own."""

    def __init__(self, layers: int = 1) -> None:
        self.place: dict[Hashable, int] = {}
        self.mean, self.covariance = np.zeros((layers, 0)), np.zeros((layers, 0, 0))
        self._free: list[int] = []

    def define(
        self, name: Hashable, terms: Mapping[Hashable, float], variance: Floats | float
    ) -> None:
        """Make `name` a weighted sum of unknowns, its old self included, plus new noise."""
        at, sources, weights = self._define_mean(name, terms)
        if more := self.mean.shape[1] - self.covariance.shape[1]:
            self.covariance = np.pad(self.covariance, ((0, 0), (0, more), (0, more)))
        row = weights @ self.covariance[:, sources]
        row[:, at] = row[:, sources] @ weights + variance
        self.covariance[:, at] = self.covariance[:, :, at] = row

    def _define_mean(
        self, name: Hashable, terms: Mapping[Hashable, float]
    ) -> tuple[int, list[int], Floats]:
        if name not in self.place:
            if not self._free:
                size = self.mean.shape[1]
                more = max(LEAST_NEW_PLACES, size // 10)
                self._free = list(range(size + more - 1, size - 1, -1))
                self.mean = np.pad(self.mean, ((0, 0), (0, more)))
            self.place[name] = self._free.pop()
        at, sources = self.place[name], [self.place[term] for term in terms]
        weights = np.fromiter(terms.values(), float)
        self.mean[:, at] = self.mean[:, sources] @ weights
        return at, sources, weights

    def means_alone(self) -> "Gaussian":
        """Returns a quick copy whose unknowns can be defined and dropped, and not observed."""
        twin = _Means(len(self.mean))
        twin.place, twin.mean, twin._free = dict(self.place), self.mean.copy(), list(self._free)
        return twin

    def drop(self, name: Hashable) -> None:
        self._free.append(self.place.pop(name))

    def means(self, places: Ints, signs: Floats) -> Floats:
        """Returns the mean of each row's signed sum of unknowns."""
        return np.asarray(np.vecdot(self.mean.sum(axis=0)[places], signs))

    def variances(self, places: Ints, signs: Floats) -> Floats:
        """Returns the variances of those sums, by the first layer."""
        blocks = self.covariance[0][places[:, :, None], places[:, None, :]]
        return np.asarray(np.vecdot(np.matvec(blocks, signs), signs))

    def observe(self, places: Ints, signs: Floats, surprise: Floats, layer: int = 0) -> None:
        """Each such sum was seen, with noise of variance 1, to exceed its mean by `surprise`."""
        covariance = self.covariance[layer]
        cross = signed_sums(places, signs, len(covariance)) @ covariance
        root, _ = lapack.dpotrf(np.vecdot(cross[:, places], signs) + np.eye(len(signs)), lower=True)
        solved, _ = lapack.dtrtrs(root, np.column_stack([cross, surprise]), lower=True)
        gain = solved[:, :-1]
        self.mean[layer] += solved[:, -1] @ gain
        covariance -= gain.T @ gain  # of which numpy works out only one triangle


class _Means(Gaussian):
    def define(
        self, name: Hashable, terms: Mapping[Hashable, float], variance: Floats | float
    ) -> None:
        self._define_mean(name, terms)
