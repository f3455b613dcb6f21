"""The IF parts of a rule base: fuzzy sets, how strongly each rule fires, and the gradient of that.

Throughout this package rows run along the last axis, `x[input, row]`, which keeps NumPy's inner loops long.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from simulator import Floats, Ints

HALF_WIDTH = math.sqrt(2 * math.log(2))  # where a Gaussian with σ = 1 falls to one half


@dataclass(frozen=True)
class Premises(ABC):
    """Rule r reads: input j is in set `rules[r, j]`, for every j. AND is the product.

    Parameter 0 of a set is its centre. The others are logarithms, so that no step can make a width negative.
    """

    sets: Floats  # [parameter, set, input]
    rules: Ints  # [rule, input]

    @classmethod
    def around(cls, centres: Floats, sigma: Floats, rules: Ints) -> Self:
        """Sets that fall to one half where a Gaussian of this σ does."""
        return cls(np.stack(np.broadcast_arrays(centres, *map(np.log, cls._widths(sigma)))), rules)

    @property
    def centres(self) -> Floats:
        """[rule, input]"""
        return np.take_along_axis(self.sets[0], self.rules, axis=0)

    def moved(self, by: Floats) -> Self:
        return replace(self, sets=self.sets + by)

    def weights(self, x: Floats) -> Floats:
        """Firing strengths [rule, row] that sum to 1. Taken from logarithms, they never all underflow."""
        strength = self.log_firing(x)
        strength -= strength.max(axis=0)
        np.exp(strength, out=strength)
        strength *= 1 / strength.sum(axis=0)
        return strength

    @staticmethod
    @abstractmethod
    def _widths(sigma: Floats) -> tuple[Floats | float, ...]: ...

    @abstractmethod
    def log_firing(self, x: Floats) -> Floats:
        """ln of each rule's firing strength: [rule, row]."""

    @abstractmethod
    def gradient(self, x: Floats, pull: Floats) -> Floats:
        """The gradient of Σ pull · log_firing(x) with respect to `sets`."""


class Gaussian(Premises):
    """μ = exp(−(x − c)² / 2σ²). Its logarithm is quadratic in x, so everything is a matrix product."""

    @staticmethod
    def _widths(sigma: Floats) -> tuple[Floats]:
        return (sigma,)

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


class InputByInput(Premises):
    """Shapes with no such short cut. Each gives ln μ and its derivatives, from x − c and its other parameters."""

    @abstractmethod
    def _log_grade(self, offset: Floats, first: Floats, second: Floats) -> Floats: ...

    @abstractmethod
    def _derivatives(self, offset: Floats, first: Floats, second: Floats) -> tuple[Floats, Floats, Floats]: ...

    def _arguments(self, x: Floats, j: int) -> tuple[Floats, Floats, Floats]:
        centre, first, second = self.sets[:, :, j, None]
        return x[j] - centre, np.exp(first), np.exp(second)

    def log_firing(self, x: Floats) -> Floats:
        total = np.zeros((len(self.rules), x.shape[1]))
        for j in range(len(x)):
            total += self._log_grade(*self._arguments(x, j))[self.rules[:, j]]
        return total

    def gradient(self, x: Floats, pull: Floats) -> Floats:
        gradient = np.empty_like(self.sets)
        uses = np.eye(self.sets.shape[1])
        for j in range(len(x)):
            on_sets = uses[:, self.rules[:, j]] @ pull
            gradient[:, :, j] = [np.vecdot(on_sets, part) for part in self._derivatives(*self._arguments(x, j))]
        return gradient


class Bell(InputByInput):
    """μ = 1 / (1 + |(x − c) / a|^2b), with parameters c, ln a and ln b."""

    @staticmethod
    def _widths(sigma: Floats) -> tuple[Floats, float]:
        return HALF_WIDTH * sigma, 2.0

    @staticmethod
    def _exponent(offset: Floats, a: Floats, b: Floats) -> Floats:
        exponent: Floats = np.minimum(b * np.log((offset / a) ** 2 + 1e-30), 700)
        return exponent

    def _log_grade(self, offset: Floats, a: Floats, b: Floats) -> Floats:
        inverse: Floats = 1 + np.exp(self._exponent(offset, a, b))
        return -np.log(inverse)

    def _derivatives(self, offset: Floats, a: Floats, b: Floats) -> tuple[Floats, Floats, Floats]:
        exponent = self._exponent(offset, a, b)
        outside = 1 - 1 / (1 + np.exp(exponent))
        return 2 * b * outside / np.where(offset == 0, np.inf, offset), 2 * b * outside, -outside * exponent


class Triangular(InputByInput):
    """μ falls straight from 1 at c to 0 at c − left and c + right, with parameters c, ln left and ln right."""

    # Grades stop just short of 0, so that a row which fires no rule goes to the rules that miss it on fewest inputs.
    FLOOR: ClassVar[float] = 1e-6

    @staticmethod
    def _widths(sigma: Floats) -> tuple[Floats, Floats]:
        return 2 * HALF_WIDTH * sigma, 2 * HALF_WIDTH * sigma

    def _log_grade(self, offset: Floats, left: Floats, right: Floats) -> Floats:
        grade: Floats = 1 - np.maximum(-offset / left, offset / right)
        return np.log(np.maximum(grade, self.FLOOR))

    def _derivatives(self, offset: Floats, left: Floats, right: Floats) -> tuple[Floats, Floats, Floats]:
        width, distance = np.where(offset < 0, left, right), np.abs(offset)
        slope = 1 / np.where(width - distance > self.FLOOR * width, width - distance, np.inf)
        return slope * np.sign(offset), slope * distance * (offset < 0), slope * distance * (offset > 0)


SHAPES: dict[str, type[Premises]] = {"gaussian": Gaussian, "bell": Bell, "triangular": Triangular}
