"""The shapes of fuzzy sets. Parameter 0 of a set is its centre c. The others are logarithms of widths."""

import math
from abc import ABC, abstractmethod

import numpy as np

from simulator import Floats

HALF_WIDTH = math.sqrt(2 * math.log(2))  # where a Gaussian with σ = 1 falls to one half
# Grades stop just short of 0, so that a row which fires no rule goes to the rules that miss it on fewest inputs.
FLOOR = 1e-6


class Shape(ABC):
    """A membership function μ of the offset x − c. `widths` are the parameters after c, out of their logarithms."""

    def around(self, centres: Floats, sigma: Floats | float) -> Floats:
        """The parameters of sets that fall to one half where a Gaussian of this σ does."""
        return np.stack(np.broadcast_arrays(centres, *map(np.log, self._widths(sigma))))

    @abstractmethod
    def _widths(self, sigma: Floats | float) -> tuple[Floats | float, ...]: ...

    @abstractmethod
    def log_grade(self, offset: Floats, widths: Floats) -> Floats:
        """ln μ"""

    @abstractmethod
    def derivatives(self, offset: Floats, widths: Floats) -> tuple[Floats, ...]:
        """Those of ln μ, with respect to each parameter."""


class Gaussian(Shape):
    """μ = exp(−(x − c)² / 2σ²), with parameters c and ln σ."""

    def _widths(self, sigma: Floats | float) -> tuple[Floats | float]:
        return (sigma,)

    def log_grade(self, offset: Floats, widths: Floats) -> Floats:
        return np.asarray(-0.5 * (offset / widths[0]) ** 2)

    def derivatives(self, offset: Floats, widths: Floats) -> tuple[Floats, Floats]:
        slope = offset / widths[0] ** 2
        return slope, slope * offset


class Bell(Shape):
    """μ = 1 / (1 + |(x − c) / a|^2b), with parameters c, ln a and ln b."""

    def _widths(self, sigma: Floats | float) -> tuple[Floats | float, float]:
        return HALF_WIDTH * sigma, 2.0

    def _exponent(self, offset: Floats, widths: Floats) -> Floats:
        a, b = widths
        return np.asarray(np.minimum(b * np.log((offset / a) ** 2 + 1e-30), 700))

    def log_grade(self, offset: Floats, widths: Floats) -> Floats:
        return np.asarray(-np.log(1 + np.exp(self._exponent(offset, widths))))

    def derivatives(self, offset: Floats, widths: Floats) -> tuple[Floats, Floats, Floats]:
        exponent, b = self._exponent(offset, widths), widths[1]
        outside = 1 - 1 / (1 + np.exp(exponent))
        return 2 * b * outside / np.where(offset == 0, np.inf, offset), 2 * b * outside, -outside * exponent


class Triangular(Shape):
    """μ falls straight from 1 at c to 0 at c − left and c + right, with parameters c, ln left and ln right."""

    def _widths(self, sigma: Floats | float) -> tuple[Floats | float, Floats | float]:
        return 2 * HALF_WIDTH * sigma, 2 * HALF_WIDTH * sigma

    def log_grade(self, offset: Floats, widths: Floats) -> Floats:
        left, right = widths
        return np.asarray(np.log(np.maximum(1 - np.maximum(-offset / left, offset / right), FLOOR)))

    def derivatives(self, offset: Floats, widths: Floats) -> tuple[Floats, Floats, Floats]:
        width, distance = np.where(offset < 0, widths[0], widths[1]), np.abs(offset)
        slope = 1 / np.where(width - distance > FLOOR * width, width - distance, np.inf)
        return slope * np.sign(offset), slope * distance * (offset < 0), slope * distance * (offset > 0)


SHAPES: dict[str, Shape] = {"gaussian": Gaussian(), "bell": Bell(), "triangular": Triangular()}
