"""Weibull counts of goals, tied together by Frank's copula.

Boshnakov, Kharrat and McHale (2017), "A bivariate Weibull count model for forecasting association football scores".
"""

import math
from functools import lru_cache

import numpy as np

from simulator import Floats, Ints

from .distributions import SIZE, Distribution, Shape

# The series alternates, and loses its digits beyond these.
TERMS, HIGHEST_RATE, LOWEST_SHAPE = 70, 7.0, 0.85
NUDGE = 1e-5


class WeibullCount(Distribution):
    """The waits between a side's goals are Weibull with shape c; at c = 1 its goals are Poisson."""

    shapes = (
        Shape("weibull shape", "Above 1, a side's goals come more evenly than Poisson goals do.", 0, 0.1, True),
        Shape("kappa", "Above 0, the two sides tend to score many or few goals together.", 0, 0.5),
    )

    def __init__(self, goals: Ints) -> None:
        self.goals = np.minimum(goals, SIZE - 1)

    def slopes(self, rates: Floats, shape: Floats) -> tuple[Floats, Floats]:
        """By finite differences."""
        ends = np.stack([self.goals, self.goals + 1], axis=2)

        def fewer(rates: Floats, log_shape: float) -> Floats:
            return np.take_along_axis(_fewer(rates, log_shape), ends, axis=2)

        def log_chance(home: Floats, away: Floats, kappa: float = shape[1]) -> Floats:
            return np.log(np.maximum(_cells(home, away, kappa)[:, 0, 0], 1e-12))

        rates = np.minimum(rates, HIGHEST_RATE)
        (home, away), faster = fewer(rates, shape[0]), fewer(rates * math.exp(NUDGE), shape[0])
        nudged = [log_chance(faster[0], away), log_chance(home, faster[1])]
        nudged += [log_chance(*fewer(rates, shape[0] + NUDGE)), log_chance(home, away, shape[1] + NUDGE)]
        slopes = (np.array(nudged) - log_chance(home, away)) / NUDGE
        return slopes[:2], slopes[2:]

    @classmethod
    def grid(cls, rates: Floats, shape: Floats) -> Floats:
        home, away = _fewer(np.minimum(rates, HIGHEST_RATE), shape[0])
        return np.maximum(_cells(home, away, shape[1]), 1e-15)


def _fewer(rates: Floats, log_shape: float) -> Floats:
    """The chance of fewer than 0, 1, … `SIZE` goals: [side, match, goals]. The last is 1."""
    terms = min(TERMS, int(28 + 8 * rates.max()))
    powers = np.vander(rates.ravel(), terms, increasing=True)
    fewer = np.ones((rates.size, SIZE + 1))
    fewer[:, 0], fewer[:, 1:-1] = 0, powers @ _series(max(math.exp(log_shape), LOWEST_SHAPE))[:terms]
    return fewer.reshape(*rates.shape, SIZE + 1)


@lru_cache(maxsize=4)
def _series(c: float) -> Floats:
    """The coefficient of λ^j in the chance of at most x goals: [j, x].

    P(x) = Σ_j (−1)^(x + j) λ^j α(j, x) / Γ(cj + 1), with α(j, 0) = g(j), α(j, x + 1) = Σ_{m < j} α(m, x) g(j − m) and
    g(j) = Γ(cj + 1) / j!. McShane and others (2008), "Count models based on Weibull interarrival times".
    """
    log_gamma = np.array([[math.lgamma(c * j + 1), math.lgamma(j + 1)] for j in range(TERMS)])
    alpha = [g := np.exp(log_gamma[:, 0] - log_gamma[:, 1])]
    while len(alpha) < SIZE - 1:
        alpha.append(np.convolve(alpha[-1], np.append(0, g[1:]))[:TERMS])
    signs = (-1.0) ** np.add.outer(np.arange(TERMS), np.arange(SIZE - 1))
    return np.asarray((signs * np.transpose(alpha) * np.exp(-log_gamma[:, :1])).cumsum(axis=1))


def _cells(home: Floats, away: Floats, kappa: float) -> Floats:
    """The chance of each cell between cumulative chances [match, end], under Frank's copula."""
    kappa = kappa or 1e-9
    product = np.expm1(-kappa * home)[:, :, None] * np.expm1(-kappa * away)[:, None, :]
    copula: Floats = -np.log1p(product / math.expm1(-kappa)) / kappa
    return np.diff(np.diff(copula, axis=1), axis=2)
