"""Hybrid learning (Jang's ANFIS, 1993): least squares for the consequents, gradient descent for the sets."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from simulator import Floats

from .consequents import NormalEquations, beyond, terms_of, with_prior
from .premises import Premises


@dataclass(frozen=True)
class Epoch:
    """Sets, the best consequents for them, and how they do on the training rows."""

    premises: Premises
    coefficients: Floats  # [rule, term]
    error: float  # mean squared
    gradient: Floats  # of that error with respect to the sets, at fixed coefficients


def epochs(
    premises: Premises, x: Floats, y: Floats, order: int, ridge: float, step: float, prior: Floats | None = None
) -> Iterator[Epoch]:
    """Train without end, starting with the sets as given. Each epoch moves them a distance `step` down the gradient.

    With f_r a rule's output and f their weighted mean, ∂f / ∂ ln(firing_r) = w_r · (f_r − f).
    `prior` has a constant for each rule, to which its coefficients add.
    """
    terms = terms_of(x, order)
    errors: list[float] = []
    while True:
        weights = premises.weights(x)
        coefficients = with_prior(NormalEquations.of(weights, terms, beyond(prior, weights, y)).solve(ridge), prior)
        outputs = coefficients @ terms
        fitted = np.einsum("rn,rn->n", weights, outputs)
        miss = fitted - y
        gradient = premises.gradient(x, weights * (outputs - fitted) * (2 / len(y) * miss))
        errors.append(float(miss @ miss) / len(y))
        yield Epoch(premises, coefficients, errors[-1], gradient)

        if (factor := step_factor(errors)) != 1:
            step, errors = step * factor, errors[-1:]
        # A gradient that is only rounding noise must not be stretched to a whole step.
        premises = premises.moved(-step / max(float(np.linalg.norm(gradient)), 1e-9) * gradient)


def step_factor(errors: list[float]) -> float:
    """Lengthen the step after four falls in a row; shorten it after two swings up and down."""
    moves = " ".join("down" if later < earlier else "up" for earlier, later in pairwise(errors[-5:]))
    return {"down down down down": 1.1, "up down up down": 0.9}.get(moves, 1.0)
