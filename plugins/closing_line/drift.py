"""How far some numbers will move by the close: a ridge regression that is kept up to date from running sums."""

import numpy as np

from simulator import Floats

FEWEST = 300  # moves to learn from; with fewer, nothing is expected to move


class Sample:
    """The sums over some matches' inputs. They take most of the time, so the regressions share them."""

    def __init__(self, x: Floats, reach: Floats) -> None:
        self.terms = np.empty((len(x), x.shape[1] + 1), order="F")
        self.terms[:, 0] = reach
        np.multiply(x, reach[:, None], out=self.terms[:, 1:])
        self.squares = self.terms.T @ self.terms
        self.nonzero, self.low, self.high = np.einsum("n,ni", reach**2, x != 0), x.min(axis=0), x.max(axis=0)


class DriftRegressor:
    """Learns move = reach × (mean + weights · standardised inputs), where `reach` is known for each match.

    Args:
        ridge: The penalty on the squared weights.
        inputs, moves: How many of each there are.
    """

    def __init__(self, ridge: float, inputs: int, moves: int) -> None:
        self._ridge, self._count = ridge, 0
        self._squares, self._products = np.zeros((inputs + 1, inputs + 1)), np.zeros((inputs + 1, moves))
        self._low, self._high = np.full(inputs, np.inf), np.full(inputs, -np.inf)
        self._nonzero = np.zeros(inputs)
        self._solved: Floats | None = None

    @property
    def ready(self) -> bool:
        return self._count >= FEWEST

    def fade(self, kept: float) -> None:
        """Let all that was learned so far count for less."""
        self._squares *= kept
        self._products *= kept
        self._nonzero *= kept

    def learn(self, sample: Sample, moves: Floats) -> None:
        self._squares += sample.squares
        self._products += sample.terms.T @ moves
        self._nonzero += sample.nonzero
        self._low, self._high = np.minimum(self._low, sample.low), np.maximum(self._high, sample.high)
        self._count, self._solved = self._count + len(moves), None

    def predict(self, x: Floats) -> Floats:
        """[match, move] at a reach of 1. An input beyond the range that was seen is held at that range's end."""
        if not self.ready:
            return np.zeros((len(x), self._products.shape[1]))
        if self._solved is None:
            self._solved = self._solve()
        return np.asarray(self._solved[0] + np.clip(x, self._low, self._high) @ self._solved[1:])

    def _solve(self) -> Floats:
        # A column that never varied says nothing, and leaving it out makes the fit the same whether it exists or not.
        used = np.flatnonzero(self._high > self._low) + 1
        weight, centre = self._squares[0, 0], self._squares[0, used] / self._squares[0, 0]
        spread = self._squares.take(used, axis=0).take(used, axis=1)
        spread -= np.outer(weight * centre, centre)
        # A bookmaker who quoted few matches is scaled by those alone, so that the ridge holds its weight down.
        variance = np.maximum(spread.diagonal(), 1e-9) / np.maximum(self._nonzero[used - 1], 1e-9)
        spread[np.diag_indices_from(spread)] += self._ridge * variance
        solved = np.zeros_like(self._products)
        solved[used] = np.linalg.solve(spread.T, self._products[used] - np.outer(centre, self._products[0]))
        solved[0] = self._products[0] / (weight + self._ridge) - centre @ solved[used]
        return solved
