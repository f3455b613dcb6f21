"""The IF parts of a rule base: how strongly each rule fires, and the gradient of that.

Throughout this package rows run along the last axis, `x[input, row]`, which keeps NumPy's inner loops long.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from simulator import Floats, Ints

from .shapes import Gaussian, Shape

AND = {"product": np.add, "min": np.minimum}  # on logarithms


@dataclass(frozen=True)
class Premises(ABC):
    shape: Shape
    sets: Floats  # [parameter, set, input]
    conjunction: str

    def moved(self, by: Floats) -> Self:
        return replace(self, sets=self.sets + by)

    def weights(self, x: Floats) -> Floats:
        """Firing strengths [rule, row] that sum to 1. Taken from logarithms, they never all underflow."""
        strength = self.log_firing(x)
        strength -= strength.max(axis=0)
        np.exp(strength, out=strength)
        strength *= 1 / strength.sum(axis=0)
        return strength

    def log_grades(self, values: Floats, j: int) -> Floats:
        """ln of these values' membership in each set of input j: [set, row]."""
        return self.shape.log_grade(*self._arguments(values, j))

    def _arguments(self, values: Floats, j: int) -> tuple[Floats, Floats]:
        return values - self.sets[0, :, j, None], np.exp(self.sets[1:, :, j, None])

    def _gradient_of_grades(self, values: Floats, j: int, pull: Floats) -> list[Floats]:
        """The gradient of Σ pull · log_grades(values, j): [parameter, set]."""
        return [np.vecdot(pull, part) for part in self.shape.derivatives(*self._arguments(values, j))]

    @abstractmethod
    def log_firing(self, x: Floats) -> Floats:
        """ln of each rule's firing strength: [rule, row]."""

    @abstractmethod
    def gradient(self, x: Floats, pull: Floats) -> Floats:
        """The gradient of Σ pull · log_firing(x) with respect to `sets`."""


@dataclass(frozen=True)
class Conjunctions(Premises):
    """Rule r reads: input j is in set `rules[r, j]`, for every j."""

    rules: Ints  # [rule, input]

    @property
    def centres(self) -> Floats:
        """[rule, input]"""
        return np.take_along_axis(self.sets[0], self.rules, axis=0)

    def log_firing(self, x: Floats) -> Floats:
        firing = np.zeros((len(self.rules), x.shape[1]))
        for j in range(len(x)):
            AND[self.conjunction](firing, self.log_grades(x[j], j)[self.rules[:, j]], out=firing)
        return firing

    def gradient(self, x: Floats, pull: Floats) -> Floats:
        gradient, uses = np.empty_like(self.sets), np.eye(self.sets.shape[1])
        lowest = self.log_firing(x) if self.conjunction == "min" else None
        for j, sets in enumerate(self.rules.T):
            # Under the minimum, only a rule's lowest grade counts.
            own = pull if lowest is None else pull * (self.log_grades(x[j], j)[sets] == lowest)
            gradient[:, :, j] = self._gradient_of_grades(x[j], j, uses[:, sets] @ own)
        return gradient


class GaussianProducts(Conjunctions):
    """A short cut: the logarithm of a product of Gaussians is quadratic in x, so everything is a matrix product."""

    @cached_property
    def _quadratic(self) -> tuple[Floats, Floats, Floats]:
        centres = self.centres
        square = -0.5 * np.exp(-2 * np.take_along_axis(self.sets[1], self.rules, axis=0))
        return square, -2 * square * centres, (square * centres**2).sum(axis=1, keepdims=True)

    def log_firing(self, x: Floats) -> Floats:
        square, linear, constant = self._quadratic
        return square @ (x * x) + linear @ x + constant

    def gradient(self, x: Floats, pull: Floats) -> Floats:
        centres, precision = self.centres, -2 * self._quadratic[0]
        total, first, second = pull.sum(axis=1, keepdims=True), pull @ x.T, pull @ (x * x).T
        gradient, used = np.zeros_like(self.sets), (self.rules, np.arange(len(x)))
        np.add.at(gradient[0], used, precision * (first - centres * total))
        np.add.at(gradient[1], used, precision * (second - 2 * centres * first + centres**2 * total))
        return gradient


def conjunctions(shape: Shape, centres: Floats, sigma: Floats, conjunction: str, rules: Ints) -> Conjunctions:
    """Rules over sets at `centres[set, input]`."""
    kind = GaussianProducts if isinstance(shape, Gaussian) and conjunction == "product" else Conjunctions
    return kind(shape, shape.around(centres, sigma), conjunction, rules)
