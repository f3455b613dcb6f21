"""Two classical classifiers that scikit-learn does not have in this form."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics.pairwise import euclidean_distances

from simulator import Floats, Ints

from ..link import softmax


class NearestMean(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_ = np.unique(y)
        self.means_ = np.array([x[y == each].mean(axis=0) for each in self.classes_])
        return self

    def decision_function(self, x: Floats) -> Floats:
        """Minus the squared distance to each mean, less the part that all share."""
        return np.asarray(2 * x @ self.means_.T - (self.means_**2).sum(axis=1))


class Parzen(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """P(class | x) ∝ Σ exp(−|x − xᵢ|² / 2h²) over the class's rows, with h = bandwidth · √(inputs / 6)."""

    def __init__(self, bandwidth: float = 0.8) -> None:
        self.bandwidth = bandwidth

    def fit(self, x: Floats, y: Ints) -> Self:
        self.classes_ = np.unique(y)
        self.rows_, self.members_ = x, (y[:, None] == self.classes_) * 1.0
        return self

    def predict_proba(self, x: Floats) -> Floats:
        variance = self.bandwidth**2 * x.shape[1] / 6
        parts = np.array_split(x, range(500, len(x), 500))
        weights = (softmax(-euclidean_distances(part, self.rows_, squared=True) / (2 * variance)) for part in parts)
        return np.concatenate([each @ self.members_ for each in weights])
