"""The TSK system as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from simulator import Floats, SimulatorError

from .options import FuzzyOptions
from .system import RuleSystem

_DEFAULT: dict[str, Any] = {name: field.default for name, field in FuzzyOptions.model_fields.items()}


class TskRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Takagi-Sugeno-Kang fuzzy regression with ANFIS hybrid learning. The parameters are those of the `tsk` model.

    It standardises its inputs, and takes the last rows to be the latest: they decide when learning stops.
    """

    def __init__(
        self,
        *,
        order: int = 1,
        partition: str = _DEFAULT["partition"],
        membership: str = _DEFAULT["membership"],
        conjunction: str = _DEFAULT["conjunction"],
        radius: float | None = _DEFAULT["radius"],
        squash: float = _DEFAULT["squash"],
        sets: int = _DEFAULT["sets"],
        ridge: float | None = _DEFAULT["ridge"],
        epochs: int = _DEFAULT["epochs"],
        error_goal: float = _DEFAULT["error_goal"],
        step: float = _DEFAULT["step"],
        validation: float = _DEFAULT["validation"],
        patience: int = _DEFAULT["patience"],
    ) -> None:
        self.order, self.partition, self.membership, self.conjunction = order, partition, membership, conjunction
        self.error_goal = error_goal
        self.radius, self.squash, self.sets, self.ridge = radius, squash, sets, ridge
        self.epochs, self.step, self.validation, self.patience = epochs, step, validation, patience

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if self.order not in (0, 1):
            raise ValueError(f"order must be 0 or 1, not {self.order!r}")
        options = FuzzyOptions(**{name: getattr(self, name) for name in _DEFAULT})
        x, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        self.scaler_ = StandardScaler().set_output(transform="default")
        x, target = self.scaler_.fit_transform(x), target.astype(np.float64)
        try:
            self.system_ = RuleSystem(x, target, options, int(self.order))
        except SimulatorError as error:
            raise ValueError(str(error)) from None
        self.system_.solve(x, target)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return self.system_.predict(self.scaler_.transform(validate_data(self, X, dtype=np.float64, reset=False)))
