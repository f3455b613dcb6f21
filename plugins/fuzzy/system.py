"""A Takagi–Sugeno–Kang rule system, from partition to prediction. It takes `x[row, input]`, oldest row first."""

from itertools import islice

import numpy as np

from simulator import Floats

from .consequents import NormalEquations, terms_of
from .hybrid import epochs
from .options import FuzzyOptions
from .partition import partition
from .premises import Premises


class RuleSystem:
    """Designed on creation. `solve` then fits the consequents, and `resolve` keeps them up with a moving window."""

    def __init__(self, x: Floats, y: Floats, options: FuzzyOptions, order: int) -> None:
        self.order = order
        held_out = int(options.validation * len(y)) if options.epochs else 0
        head, tail = slice(len(y) - held_out), slice(len(y) - held_out, None)
        self.premises = partition(_by_input(x[head]), y[head], options, order)
        self.ridge = options.ridge or NormalEquations.of(*self._parts(x), y).likeliest_ridge(y)
        self.epochs = 0
        if options.epochs and len(self.premises.rules) > 1:
            self._learn(x[head], y[head], x[tail], y[tail], options)

    def _learn(self, x: Floats, y: Floats, x_later: Floats, y_later: Floats, options: FuzzyOptions) -> None:
        """Keep the sets of the epoch with the lowest error on the later rows, or without any, on the training rows."""
        later, lowest = _by_input(x_later), np.inf
        training = epochs(self.premises, _by_input(x), y, self.order, self.ridge, options.step)
        for number, epoch in enumerate(islice(training, options.epochs + 1)):
            error = epoch.error
            if len(y_later):
                error = float(np.mean((self._output(epoch.premises, epoch.coefficients, later) - y_later) ** 2))
            if error < lowest:
                lowest, self.premises, self.epochs = error, epoch.premises, number
            elif len(y_later) and number - self.epochs >= options.patience:
                break

    def solve(self, x: Floats, y: Floats) -> None:
        self._equations = NormalEquations.of(*self._parts(x), y)
        self._settle(x, y)

    def resolve(self, x: Floats, y: Floats, new: int) -> None:
        """Equal to `solve`, for a window that has gained `new` rows at its end and may have lost some at its front."""
        old_x, old_y = self._window
        kept = len(y) - new
        gone = len(old_y) - kept
        if new + gone > min(kept, 1024):
            self.solve(x, y)
            return
        changed = self._parts(np.concatenate([x[kept:], old_x[:gone]]))
        self._equations.add(*changed, np.concatenate([y[kept:], old_y[:gone]]), np.repeat([1.0, -1.0], [new, gone]))
        self._settle(x, y)

    def predict(self, x: Floats) -> Floats:
        """The rules' outputs, weighted by their normalised firing strengths."""
        return self._output(self.premises, self.coefficients, _by_input(x))

    def _output(self, premises: Premises, coefficients: Floats, x: Floats) -> Floats:
        output: Floats = (premises.weights(x) * (coefficients @ terms_of(x, self.order))).sum(axis=0)
        return output

    def _parts(self, x: Floats) -> tuple[Floats, Floats]:
        inputs = _by_input(x)
        return self.premises.weights(inputs), terms_of(inputs, self.order)

    def _settle(self, x: Floats, y: Floats) -> None:
        self.coefficients = self._equations.solve(self.ridge)
        self._window = x, y


def _by_input(x: Floats) -> Floats:
    return np.ascontiguousarray(x.T)
