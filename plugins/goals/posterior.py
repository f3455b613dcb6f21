"""How probable a league's ratings are, given its results, and the most probable ones."""

from dataclasses import dataclass

import numpy as np

from simulator import Floats, Ints

from .distributions import Distribution
from .prior import Prior

NUDGE = 1e-3
CLOSE = 2e-4  # in log goals
SHAPE_SCALE = 0.3  # a step in a shape constant changes a forecast less than one in a rating
SHRINKAGE = 0.25
LONGEST_STEP = 1.0
MOST_STEPS = 100


@dataclass(frozen=True)
class Design:
    """log rate = attack of the side + leakiness of its opponent + Σ constant × term, for each side of each match.

    Attributes:
        attack, leakiness: Positions in θ, for the home sides and then the away sides.
        terms: [constant, side and match]. The constants follow the ratings in θ.
    """

    attack: Ints
    leakiness: Ints
    terms: Floats
    rated: int

    @classmethod
    def of(cls, sides: Ints, clubs: int, at_home: Floats, covariates: Floats) -> "Design":
        """`sides` is [side, match], and `covariates` [match, covariate]. Each has an effect on either side's goals."""
        count = covariates.shape[1]
        terms = np.zeros((2 + 2 * count, *sides.shape))
        terms[0], terms[1, 0], terms[1, 1] = 1, 0.5 * at_home, -0.5 * at_home
        if count:
            terms[2 : 2 + count, 0] = terms[2 + count :, 1] = covariates.T
        return cls(sides.ravel(), (sides[::-1] + clubs).ravel(), terms.reshape(len(terms), -1), 2 * clubs)

    def rates(self, theta: Floats) -> Floats:
        """[side, match]"""
        log_rates = theta[self.rated : self.rated + len(self.terms)].dot(self.terms)
        log_rates += theta.take(self.attack)
        log_rates += theta.take(self.leakiness)
        return np.asarray(np.exp(log_rates).reshape(2, -1))

    def by_rating(self, values: Floats) -> Floats:
        """The sum, for each rating, of the values of the sides whose rate it enters."""
        sums = np.bincount(self.attack, values, self.rated) + np.bincount(self.leakiness, values, self.rated)
        return np.asarray(sums, float)

    def covariance(self, of_theta: Floats) -> Floats:
        """That of the two log rates: [match, side, side]."""
        slopes, rows = np.zeros((len(self.attack), len(of_theta))), np.arange(len(self.attack))
        slopes[rows, self.attack] = slopes[rows, self.leakiness] = 1
        slopes[:, self.rated : self.rated + len(self.terms)] = self.terms.T
        by_match = slopes.reshape(2, -1, len(of_theta)).swapaxes(0, 1)
        return np.asarray(by_match @ of_theta @ by_match.swapaxes(1, 2))


@dataclass(frozen=True)
class Posterior:
    """Σ weight × the log chance of each match's score, plus the log prior.

    `luck` is the goals less the target, [side, match]. Taking it off the slopes fits the rates to the target, as in a
    quasi-likelihood, while the distribution's shape is still learned from the real scores.
    """

    design: Design
    scores: Distribution
    weight: Floats
    luck: Floats | None
    prior: Prior

    def shape(self, theta: Floats) -> Floats:
        return theta[self.design.rated + len(self.design.terms) :]

    def gradient(self, theta: Floats) -> Floats:
        design = self.design
        by_rate, by_shape = self.scores.slopes(design.rates(theta), self.shape(theta))
        pull = (self.weight * (by_rate if self.luck is None else by_rate - self.luck)).ravel()
        parts = design.by_rating(pull), design.terms.dot(pull), by_shape.dot(self.weight)
        return np.concatenate(parts) + self.prior.gradient(theta)

    def curvature(self, theta: Floats) -> Floats:
        """Close to minus the Hessian, and positive definite. It takes the two sides' goals to be independent."""
        design, rated, rates, shape = self.design, self.design.rated, self.design.rates(theta), self.shape(theta)
        slopes, faster = (self.scores.slopes(each, shape)[0] for each in (rates, rates * (1 + NUDGE)))
        bend = (self.weight * np.maximum((slopes - faster) / NUDGE, 0.1 * rates)).ravel()
        size, half = rated + len(design.terms), np.zeros((len(theta), len(theta)))
        pairs = np.bincount(design.attack * rated + design.leakiness, bend, rated**2)
        half[:rated, :rated] = pairs.reshape(rated, rated) + np.diag(design.by_rating(bend) / 2)
        half[rated:size, :rated] = [design.by_rating(bend * term) for term in design.terms]
        half[rated:size, rated:size] = (design.terms * bend) @ design.terms.T / 2
        curvature: Floats = half + half.T + self.prior.curvature()
        for at, each in enumerate(self.scores.shapes, size):
            nudge = NUDGE * (np.arange(len(theta)) == at)
            row = (self.gradient(theta - nudge) - self.gradient(theta + nudge))[: at + 1] / (2 * NUDGE)
            # Far from the maximum a shape can bend the wrong way. It keeps at least half of its prior's curvature.
            explained = row[:at] @ np.linalg.solve(curvature[:at, :at], row[:at])
            row[at] = max(row[at], explained + 0.5 / each.deviation**2)
            curvature[at, : at + 1] = curvature[: at + 1, at] = row
        return curvature


def maximise(posterior: Posterior, theta: Floats, inverse: Floats | None) -> tuple[Floats, Floats | None]:
    """Newton's method, θ += curvature⁻¹ · gradient, from a first θ. Returns the last θ and inverse.

    The curvature changes little from one matchday to the next, and inverting it is the dearest part. An earlier
    inverse is therefore used for as long as it makes each step much shorter than the one before.
    """
    scale, length = np.ones(len(theta)), np.inf
    scale[len(theta) - len(posterior.scores.shapes) :] = SHAPE_SCALE
    for count in range(MOST_STEPS):
        gradient, before = posterior.gradient(theta), length
        if inverse is None or (length := np.abs(scale * (step := inverse.dot(gradient))).max()) > SHRINKAGE * before:
            inverse = np.linalg.inv(posterior.curvature(theta))
            step = inverse.dot(gradient)
            length = np.abs(scale * step).max()
        theta = theta + (
            step if length < SHAPE_SCALE * LONGEST_STEP else step / max(np.abs(step).max() / LONGEST_STEP, 1)
        )
        if count and length * max(length, 0.1 * before) <= CLOSE * before:  # about the length of the next step
            break
    return theta, inverse
