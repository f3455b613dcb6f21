"""The most probable ratings of a league."""

import numpy as np

from simulator import Floats

from .posterior import Posterior

_CLOSE = 1e-3  # the step after one as short as this would be about ten times shorter
_SHRINKAGE = 0.12
_LONGEST_STEP = 1.0
_MOST_STEPS = 100


def maximise(posterior: Posterior, theta: Floats, inverse: Floats | None) -> tuple[Floats, Floats | None]:
    """Newton's method, θ += curvature⁻¹ · gradient, from a first θ. Returns the last θ and inverse.

    The curvature changes little from one matchday to the next, and inverting it is the dearest part. An earlier
    inverse is therefore used for as long as it makes each step much shorter than the one before.
    """
    length = _LONGEST_STEP
    for count in range(_MOST_STEPS):
        gradient = posterior.gradient(theta)
        if inverse is None or np.abs(step := inverse.dot(gradient)).max() > _SHRINKAGE * length:
            inverse = np.linalg.inv(posterior.curvature())
            step = inverse.dot(gradient)
        length = np.abs(step).max()
        theta = theta + (step if length < _LONGEST_STEP else step * (_LONGEST_STEP / length))
        if length < _CLOSE and count:  # only a second step shows that the inverse still serves
            break
    return theta, inverse
