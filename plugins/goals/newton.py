"""The most probable ratings of a league, by Newton's method."""

import numpy as np

from simulator import Floats

from .prior import Prior
from .tally import Tally

# After the clubs' attacks and leakinesses come the log of the home and of the away scoring rate, and ρ.
USUAL = np.array([0.4, 0.1, 0.0])
USUAL_PRECISION = 1 / np.array([0.3, 0.3, 0.1]) ** 2

_CLOSE = 2e-3  # the step after one as short as this would be some thirty times shorter
_LONGEST_STEP = 1.0
_MOST_STEPS = 60
_LEAST_TAU = 0.1


def maximise(tally: Tally, prior: Prior, start: Floats, low_scores: bool) -> Floats:
    """Maximise Σ weight · [h log λ − λ + a log μ − μ + log τ(h, a)] + log prior, over matches that ended h–a.

    log λ = home rate + attack[home] + leakiness[away], and log μ likewise. τ = 1 + ρz, with z = −λμ, λ, μ and −1 for
    0–0, 0–1, 1–0 and 1–1, and 0 otherwise. Dixon and Coles (1997), "Modelling association football scores and
    inefficiencies in the football betting market".

    The gradient is exact. The curvature leaves out τ's small effect on the ratings, which keeps it positive definite.
    """
    size = len(tally.clubs)
    rated = 2 * size
    theta, mean = start.copy(), np.concatenate([prior.mean.ravel(), USUAL])
    precision = np.zeros((rated + 3, rated + 3))
    precision[:rated, :rated] = prior.precision
    precision.ravel()[rated * (rated + 4) :: rated + 4] = USUAL_PRECISION
    z = np.full((4, size, size), -1.0)
    means = z[1:3]  # λ and μ: [side, home, away]
    terms = np.empty((2, 2, size, size))  # the first and the second derivative by log λ and log μ
    surplus, expected = terms
    sums, ones = np.zeros((2, rated + 3)), np.ones(size)
    for _ in range(_MOST_STEPS):
        factors = np.exp(theta)
        strength = factors[:size, None] * factors[size:rated]
        np.multiply(strength, factors[-3], out=means[0])
        np.multiply(strength.T, factors[-2], out=means[1])
        np.multiply(means, tally.matches, out=expected)
        np.subtract(tally.goals, expected, out=surplus)
        if low_scores:
            np.multiply(means[0], -means[1], out=z[0])
            # Below the floor log τ goes on as a straight line, so that no step can leave the function's domain.
            slope = z / np.maximum(1 + theta[-1] * z, _LEAST_TAU)
            pull = tally.low_scores * slope
            surplus += theta[-1] * (pull[1:3] + pull[0])
            sums[:, -1] = pull.sum(), np.vdot(pull, slope)
        at_home, away = terms @ ones, ones @ terms  # [derivative, side, club]
        sums[:, :size] = at_home[:, 0] + away[:, 1]
        sums[:, size:rated] = at_home[:, 1] + away[:, 0]
        sums[:, -3:-1] = at_home @ ones
        above = np.zeros_like(precision)
        above[:size, size:rated] = expected[0] + expected[1].T
        above[:size, -3], above[size:rated, -3] = at_home[1, 0], away[1, 0]
        above[:size, -2], above[size:rated, -2] = away[1, 1], at_home[1, 1]
        curvature = precision + above + above.T
        curvature.ravel()[:: rated + 4] += sums[1]
        step = np.linalg.solve(curvature, sums[0] - precision @ (theta - mean))
        length = np.abs(step).max()
        theta += step * (_LONGEST_STEP / max(length, _LONGEST_STEP))
        if length < _CLOSE:
            break
    return theta
