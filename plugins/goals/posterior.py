"""How probable a league's ratings are, given its results: the first two derivatives."""

import numpy as np

from simulator import Floats

from .prior import Prior
from .tally import Tally

_LEAST_TAU = 0.1


class Posterior:
    """Σ weight · [h log λ − λ + a log μ − μ + log τ(h, a)] over matches that ended h–a, plus the log prior.

    log λ = home rate + attack[home] + leakiness[away], and log μ likewise. τ = 1 + ρz, with z = −λμ, λ, μ and −1 for
    0–0, 0–1, 1–0 and 1–1, and 0 for other scores. Dixon and Coles (1997), "Modelling association football scores and
    inefficiencies in the football betting market".
    """

    def __init__(self, tally: Tally, prior: Prior, low_scores: bool) -> None:
        self._tally, self._prior, self._low_scores = tally, prior, low_scores
        size = len(tally.clubs)
        self._attack, self._leakiness, self._ones = slice(size), slice(size, 2 * size), np.ones(size)
        self._z = np.full((4, size, size), -1.0)
        self._means = self._z[1:3]  # λ and μ: [side, home, away]

    def gradient(self, theta: Floats) -> Floats:
        tally, z, means, rho = self._tally, self._z, self._means, theta[-1]
        factors = np.exp(theta)
        strength = factors[self._attack, None].dot(factors[None, self._leakiness])
        np.multiply(strength, factors[-3], out=means[0])
        np.multiply(strength.T, factors[-2], out=means[1])
        surplus = tally.goals - tally.matches * means
        gradient: Floats = self._prior.precision.dot(self._prior.mean - theta)
        if self._low_scores:
            np.multiply(means[0], -means[1], out=z[0])
            # Below the floor log τ goes on as a straight line, so that no step can leave the function's domain.
            self._by_rho = z / np.maximum(1 + rho * z, _LEAST_TAU)
            pull = tally.low_scores * self._by_rho
            surplus += rho * (pull[1:3] + pull[0])
            gradient[-1] += pull.sum()
        at_home, away = surplus @ self._ones, self._ones @ surplus  # [side, club]
        gradient[self._attack] += at_home[0] + away[1]
        gradient[self._leakiness] += at_home[1] + away[0]
        gradient[-3:-1] += at_home.dot(self._ones)
        return gradient

    def curvature(self) -> Floats:
        """Minus the Hessian where the gradient was last taken.

        It leaves out τ's small effect on the ratings, which keeps it positive definite.
        """
        attack, leakiness = self._attack, self._leakiness
        home, away = self._tally.matches * self._means
        above = np.zeros_like(self._prior.precision)
        above[attack, leakiness] = home + away.T
        above[attack, -3], above[leakiness, -3] = home.sum(axis=1), home.sum(axis=0)
        above[attack, -2], above[leakiness, -2] = away.sum(axis=0), away.sum(axis=1)
        beside = above + above.T
        diagonal = beside.sum(axis=1) / 2  # each mean has three parameters, so it is met twice beside the diagonal
        if self._low_scores:
            diagonal[-1] = (self._tally.low_scores * self._by_rho**2).sum()
        curvature: Floats = self._prior.precision + beside + np.diag(diagonal)
        return curvature
