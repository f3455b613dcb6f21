"""How far one number will move by the close: ridge regression, then boosted trees on what it leaves."""

import numpy as np

from simulator import Floats

FEWEST_FOR_TREES = 5000


class DriftRegressor:
    def __init__(self, plain: Floats, crossed: Floats, moves: Floats, ridge: float, trees: int) -> None:
        x = np.hstack([plain, crossed])
        # A column that never varied says nothing, and leaving it out makes the fit the same whether it exists or not.
        self._low, self._high = x.min(axis=0), x.max(axis=0)
        self._used = self._high > self._low
        self._centre = x.mean(axis=0)
        # A bookmaker who quoted few matches is scaled by those alone, so that the ridge holds its weight down.
        self._scale = x.std(axis=0) / np.sqrt(np.maximum((x != 0).mean(axis=0), 1e-9))
        z = self._standard(x)
        self._mean = moves.sum() / (len(moves) + ridge)
        self._weights = np.linalg.solve(z.T @ z + ridge * np.eye(z.shape[1]), z.T @ (moves - self._mean))
        self._trees = None
        if trees and len(moves) >= FEWEST_FOR_TREES:
            from sklearn.ensemble import HistGradientBoostingRegressor

            linear = z @ self._weights + self._mean
            self._trees = HistGradientBoostingRegressor(
                max_iter=trees,
                learning_rate=0.05,
                max_leaf_nodes=15,
                min_samples_leaf=100,
                max_features=0.3,
                max_bins=63,
                early_stopping=False,
                random_state=0,
            ).fit(self._for_trees(plain, linear), moves - linear)

    def predict(self, plain: Floats, crossed: Floats) -> Floats:
        linear = (
            self._standard(np.clip(np.hstack([plain, crossed]), self._low, self._high)) @ self._weights + self._mean
        )
        return np.asarray(
            linear if self._trees is None else linear + self._trees.predict(self._for_trees(plain, linear))
        )

    def _standard(self, x: Floats) -> Floats:
        return np.asarray((x[:, self._used] - self._centre[self._used]) / self._scale[self._used])

    def _for_trees(self, plain: Floats, linear: Floats) -> Floats:
        return np.column_stack([plain[:, self._used[: plain.shape[1]]], linear])
