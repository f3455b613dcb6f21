"""The most probable ratings of a league."""

import numpy as np

from simulator import Floats

from .posterior import Posterior

CLOSE = 2e-4  # in log goals
SHAPE_SCALE = 0.3  # a step in a shape constant changes a forecast less than one in a rating
SHRINKAGE = 0.25
LONGEST_STEP = 1.0
MOST_STEPS = 100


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
