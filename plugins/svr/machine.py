"""A support vector regression that stays solved while its window moves."""

import numpy as np

from simulator import Floats, Ints, SimulatorError

from .gram import Gram
from .kernel import Kernel
from .smo import leaders, optimise, rank

MOST_MATCHES = 50_000
_MOST_ROUNDS, _MOST_STEPS = 20_000, 50_000_000
_CLOSE_ROUNDS = 4  # enough after a matchday; a solution that takes more is far away
_SIDES = np.array([[1.0], [-1.0]])


class Machine:
    """Minimises ½ βᵀKβ − yᵀβ + ε Σ(α + α*), where β = α − α*, 0 ≤ α, α* ≤ C and Σβ = 0.

    The ν form has no ε term, and holds Σα = Σα* = Cνn/2 instead. The score of u is Σ β_j K(u, x_j) + b.
    Schölkopf, Smola, Williamson and Bartlett (2000), "New support vector algorithms"; C is scaled as in LIBSVM.

    The weights are kept as two sides, α and −α*. The forms then differ only in the groups of weights whose sum is
    fixed: both sides together, or each alone. Nearly all weights rest on a bound, so a round optimises only those
    near the tube's edge, and then checks the whole window.
    """

    beta: Floats  # in the order of the places, not of time

    def __init__(self, kernel: Kernel, C: float, tol: float, epsilon: float = 0.0, nu: float = 0.0) -> None:
        self._kernel, self._C, self._tol, self._epsilon, self._nu = kernel, float(C), tol, float(epsilon), nu

    def solve(self, x: Floats, y: Floats) -> None:
        _check_size(len(y))
        self._gram = Gram(self._kernel, x)
        self._oldest_first = np.arange(len(y))  # where each match is kept
        self._residual = np.array(y, float)  # y − Kβ
        # Start at β = 0. The ν form's sums go to the extreme targets, which are the likeliest to keep a weight.
        self._weights = np.empty((2, len(y)))
        shares = np.clip(self._nu * len(y) / 2 - np.arange(len(y)), 0, 1)
        self._weights[:, np.argsort(-np.abs(y - y.mean()), kind="stable")] = _SIDES * self._C * shares
        self._converge()

    def slide(self, x: Floats, y: Floats, new: int) -> None:
        """Move to this window, whose last `new` rows have entered.

        They take over the places and weights of the rows that left, which keeps every constraint.
        """
        _check_size(len(y))
        grown, old = len(y) - len(self._residual), len(y) - new
        if not 0 <= grown <= new <= old:
            self.solve(x, y)
            return
        places, stayed = self._oldest_first[: new - grown], self._oldest_first[new - grown :]
        self._gram.add_rows(self._residual, places, self.beta[places])
        if grown:
            places = np.append(places, self._grow(grown))
        self._oldest_first = np.concatenate([stayed, places])
        fitted = self._gram.put(places, x[old:], self.beta)
        self._gram.add_rows(self._residual, places, -self.beta[places])
        self._residual[places] = y[old:] - fitted
        self._converge()

    def scores(self, x: Floats) -> Floats:
        return self._gram.weighted_sums(x, self.beta) + self._intercept

    def _grow(self, more: int) -> Ints:
        """New places have β = 0 and their share of the ν form's sums."""
        self._gram.grow(more)
        self._weights = np.hstack([self._weights, _SIDES * np.full(more, self._C * self._nu / 2)])
        self._residual, self.beta = (np.append(values, np.zeros(more)) for values in (self._residual, self.beta))
        return np.arange(len(self.beta) - more, len(self.beta))

    def _converge(self) -> None:
        """Go on until, in each group, no weight that can rise is steeper by `tol` than one that can fall."""
        keys, steepest = np.empty((2, 2, len(self._residual)), np.int64), np.empty((2, 2))
        rounds = steps = 0
        while rounds < _MOST_ROUNDS and steps < _MOST_STEPS:
            free = rank(self._residual, self._weights, self._C, self._epsilon, keys, steepest)
            groups = steepest.tolist() if self._nu else [steepest.max(axis=0).tolist()]
            gap = max(rise + fall for rise, fall in groups)
            levels = [(rise - fall) / 2 for rise, fall in groups]
            if gap <= self._tol:
                self.beta = self._weights[0] + self._weights[1]
                self._intercept: float = sum(levels) / len(levels)
                self.tube: float = self._epsilon + (levels[0] - levels[-1]) / 2
                return
            self._gram.reserve(4 * free + 64)
            # Far from the solution, it pays to move many weights roughly; close to it, a few more steps cost little.
            neighbours, rough = (20, 0) if rounds < _CLOSE_ROUNDS else (48, 0.2 * gap)
            steps += self._improve(leaders(keys, free + neighbours), levels, max(self._tol / 4, rough))
            rounds += 1
        raise SimulatorError(
            f"The support vector solver did not converge with the {self._kernel.name} kernel and C = {self._C:g}. "
            "Lower `C`, `gamma` or `degree`, or raise `tol`."
        )

    def _improve(self, chosen: Ints, levels: list[float], tol: float) -> int:
        size, weights = len(self._residual), self._weights.ravel()
        side, points = np.divmod(chosen, size)
        groups = np.array([0, chosen.searchsorted(size), len(chosen)] if self._nu else [0, len(chosen)])
        # Only differences of slopes count. Measured from the group's level, they survive single precision.
        slopes = self._residual[points] - np.array([levels[0] + self._epsilon, levels[-1] - self._epsilon])[side]
        before, after = weights[chosen], weights[chosen]
        steps = optimise(self._gram.among(points), groups, after, side * -self._C, self._C, slopes, tol)
        weights[chosen] = after
        self._gram.add_rows(self._residual, points, before - after)
        return steps


def _check_size(matches: int) -> None:
    if matches > MOST_MATCHES:
        raise SimulatorError(
            f"A support vector model learns from at most {MOST_MATCHES:,} matches, and its window holds {matches:,}. "
            "Set a smaller `window`."
        )
