"""A Takagi–Sugeno–Kang rule system, from partition to prediction. It takes `x[row, input]`, oldest row first."""

from itertools import islice

import numpy as np

from simulator import Floats

from .consequents import NormalEquations, beyond, terms_of, with_prior
from .hybrid import epochs
from .options import FuzzyOptions
from .partition import partition
from .premises import Premises


class RuleSystem:
    """Designed on creation. `solve` then fits the consequents, and `resolve` keeps them up with a moving window.

    It starts from `premises` and the constants `prior` if they are given, and else from a partition of the rows.
    """

    def __init__(
        self,
        x: Floats,
        y: Floats,
        options: FuzzyOptions,
        order: int,
        premises: Premises | None = None,
        prior: Floats | None = None,
    ) -> None:
        self.order, self._prior = order, prior
        held_out = int(options.validation * len(y)) if options.epochs else 0
        head, tail = slice(len(y) - held_out), slice(len(y) - held_out, None)
        self.premises = premises or partition(_by_input(x[head]), y[head], options, order)
        weights, terms, left = self._parts(x, y)
        self.ridge = options.ridge or NormalEquations.of(weights, terms, left).likeliest_ridge(left)
        self.epochs = 0
        if options.epochs and len(weights) > 1:
            self._learn(x[head], y[head], x[tail], y[tail], options)

    def _learn(self, x: Floats, y: Floats, x_later: Floats, y_later: Floats, options: FuzzyOptions) -> None:
        """Keep the sets of the epoch with the lowest error on the later rows, or without any, on the training rows."""
        later, lowest = _by_input(x_later), np.inf
        training = epochs(self.premises, _by_input(x), y, self.order, self.ridge, options.step, self._prior)
        for number, epoch in enumerate(islice(training, options.epochs + 1)):
            error = epoch.error
            if len(y_later):
                error = float(np.mean((self._output(epoch.premises, epoch.coefficients, later) - y_later) ** 2))
            if error < lowest:
                lowest, self.premises, self.epochs = error, epoch.premises, number
            elif len(y_later) and number - self.epochs >= options.patience:
                break
            if epoch.error <= options.error_goal**2:
                break

    def solve(self, x: Floats, y: Floats) -> None:
        self._equations = NormalEquations.of(*self._parts(x, y))
        self._settle(x, y)

    def resolve(self, x: Floats, y: Floats, new: int) -> None:
        """Equal to `solve`, for a window that has gained `new` rows at its end and may have lost some at its front."""
        old_x, old_y = self._window
        kept = len(y) - new
        gone = len(old_y) - kept
        if new + gone > min(kept, 1024):
            self.solve(x, y)
            return
        changed = self._parts(np.concatenate([x[kept:], old_x[:gone]]), np.concatenate([y[kept:], old_y[:gone]]))
        self._equations.add(*changed, np.repeat([1.0, -1.0], [new, gone]))
        self._settle(x, y)

    def predict(self, x: Floats) -> Floats:
        """The rules' outputs, weighted by their normalised firing strengths."""
        return self._output(self.premises, self.coefficients, _by_input(x))

    def _output(self, premises: Premises, coefficients: Floats, x: Floats) -> Floats:
        output: Floats = (premises.weights(x) * (coefficients @ terms_of(x, self.order))).sum(axis=0)
        return output

    def _parts(self, x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
        inputs = _by_input(x)
        weights = self.premises.weights(inputs)
        return weights, terms_of(inputs, self.order), beyond(self._prior, weights, y)

    def _settle(self, x: Floats, y: Floats) -> None:
        self.coefficients = with_prior(self._equations.solve(self.ridge), self._prior)
        self._window = x, y


class FixedRules:
    """Rules that are kept as they were written. It answers as a `RuleSystem` does, and learns nothing."""

    def __init__(self, premises: Premises, conclusions: Floats) -> None:
        self.premises, self.coefficients = premises, conclusions[:, None]

    def solve(self, x: Floats, y: Floats) -> None:
        pass

    def resolve(self, x: Floats, y: Floats, new: int) -> None:
        pass

    def predict(self, x: Floats) -> Floats:
        return self.coefficients[:, 0] @ self.premises.weights(_by_input(x))


def _by_input(x: Floats) -> Floats:
    return np.ascontiguousarray(x.T)
