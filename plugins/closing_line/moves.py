"""The moves of every market, for matches with one kind of starting price."""

from itertools import compress
from typing import Any

import numpy as np

from simulator import Floats

from .drift import DriftRegressor, Sample
from .inputs import WAITS, ClosingInputs

LEAN, DRAW, OVER, HANDICAP = range(4)
MARKETS = ([LEAN, DRAW], [OVER], [HANDICAP])  # a match may have closing prices in some of these only
EVEN_REACH = 2.0  # the squared moves' worth of evidence that every wait gives the same move: some 500 matches
FEWEST_FOR_TREES = 5000


class Moves:
    """A price with longer to wait for kick-off moves further: its `reach` is learned from out-of-sample forecasts.

    The handicap moves with the result's price, which has a longer history. Only the rest of its move is learned here.
    """

    def __init__(self, ridge: float, inputs: int) -> None:
        self.regressors = [DriftRegressor(ridge, inputs, len(columns)) for columns in MARKETS]
        self._hits, self._claims = np.zeros(WAITS), np.zeros(WAITS)  # Σ forecast × move, and Σ forecast², by wait
        self._misses, self._count = 0.0, 0.0  # Σ (move − forecast)², and how many
        self._trees: dict[int, Any] = {}

    @property
    def reach(self) -> Floats:
        """For each wait, the slope of the real move on the forecast one, over that of all matches."""
        overall = max((self._hits.sum() + EVEN_REACH) / (self._claims.sum() + EVEN_REACH), 0.1)
        return np.clip((self._hits / overall + EVEN_REACH) / (self._claims + EVEN_REACH), 0.1, 2)

    @property
    def doubt(self) -> float:
        """The standard deviation of the closing lean about its forecast."""
        return float(np.sqrt(self._misses / self._count)) if self.regressors[0].ready else 0.0

    def fade(self, kept: float) -> None:
        self._hits, self._claims = kept * self._hits, kept * self._claims
        self._misses, self._count = kept * self._misses, kept * self._count
        for regressor in self.regressors:
            regressor.fade(kept)

    def learn(self, inputs: ClosingInputs, closed: Floats) -> None:
        """`closed` is [match, the four numbers at the close], NaN where there was no price."""
        x, moves = inputs.table, _own_moves(inputs, closed)
        said = self.regressors[0].predict(x)[:, LEAN]
        self._hits += np.bincount(inputs.wait, said * moves[:, LEAN], WAITS)
        self._claims += np.bincount(inputs.wait, said**2, WAITS)
        reach = self.reach[inputs.wait]
        self._misses, self._count = self._misses + ((moves[:, LEAN] - reach * said) ** 2).sum(), self._count + len(x)
        known = np.isfinite(moves[:, [columns[0] for columns in MARKETS]])
        for markets in np.unique(known, axis=0):
            rows = np.flatnonzero((known == markets).all(axis=1))
            sample = Sample(x if len(rows) == len(x) else x.T.take(rows, axis=1).T, reach[rows])
            for regressor, columns in compress(zip(self.regressors, MARKETS, strict=True), markets):
                regressor.learn(sample, moves[rows][:, columns])

    def boost(self, inputs: ClosingInputs, closed: Floats, trees: int) -> None:
        """Fit boosted trees to what the regressions leave."""
        from sklearn.ensemble import HistGradientBoostingRegressor

        linear = self._linear(inputs)
        x, left = np.hstack([inputs.plain, linear]), _own_moves(inputs, closed) - linear
        for column, rows in enumerate(np.isfinite(left).T):
            if rows.sum() >= FEWEST_FOR_TREES:
                options = {"learning_rate": 0.05, "max_leaf_nodes": 15, "min_samples_leaf": 100, "max_features": 0.3}
                self._trees[column] = HistGradientBoostingRegressor(
                    max_iter=trees, max_bins=63, early_stopping=False, random_state=0, **options
                ).fit(x[rows], left[rows, column])

    def closing(self, inputs: ClosingInputs) -> Floats:
        moves = self._linear(inputs)
        if self._trees:
            x = np.hstack([inputs.plain, moves])
            for column, trees in self._trees.items():
                moves[:, column] += trees.predict(x)
        moves[:, HANDICAP] += inputs.handicap_per_lean * moves[:, LEAN]
        return inputs.start + moves

    def _linear(self, inputs: ClosingInputs) -> Floats:
        return np.hstack([each.predict(inputs.table) for each in self.regressors]) * self.reach[inputs.wait, None]


def _own_moves(inputs: ClosingInputs, closed: Floats) -> Floats:
    moves = closed - inputs.start
    moves[:, HANDICAP] -= inputs.handicap_per_lean * moves[:, LEAN]
    return moves
