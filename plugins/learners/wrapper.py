"""A scikit-learn classifier or regressor as a model."""

import warnings
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from simulator import Floats, Ints, Results

from ..importance import SLOPES, importances
from ..link import Calibration, Link, OrderedLogit
from ..regressor import Regressor
from .building import build, is_estimator, is_foreign, with_number_keys


class Uncalibrated:
    """The link for a classifier whose own probabilities stand."""

    def fit(self, said: Floats, outcome: Ints) -> None:
        pass

    def probabilities(self, said: Floats) -> Floats:
        return said


class Sklearn(Regressor):
    """Any scikit-learn classifier or regressor, calibrated on its own out-of-sample output."""

    cacheable = True

    estimator: Any = Field(description="A class, such as sklearn.svm.SVC; from Python, also an estimator or pipeline.")
    params: dict[str, Any] = Field(default={}, description="The estimator's own parameters.")
    expand: Literal["polynomial", "rbf"] | None = Field(default=None, description="Expand the inputs first.")
    calibrate: bool = Field(default=True, description="With false, a classifier's own probabilities are the forecast.")
    seed: int = Field(default=0, ge=0, description="For every random_state that is not set.")

    @classmethod
    def adopts(cls, thing: object) -> dict[str, Any] | None:
        return {"estimator": thing} if is_estimator(thing) else None

    @field_validator("params")
    @classmethod
    def _number_keys(cls, params: dict[str, Any]) -> dict[str, Any]:
        return {name: with_number_keys(value) for name, value in params.items()}

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        from sklearn.utils import get_tags

        learner = self._built()
        kind = get_tags(learner).estimator_type
        # An estimator of one's own may predict without saying that it is a regressor.
        if kind not in ("classifier", "regressor") and (kind or not hasattr(learner, "predict")):
            raise ValueError(
                f"'{self.estimator}' is neither a classifier nor a regressor, so it cannot learn from results. "
                "Name one that is, such as sklearn.linear_model.Ridge"
            )
        if kind == "classifier" and self.target in ("closing", "xg", "blend"):
            raise ValueError(
                f"a classifier learns results. For `target: {self.target}`, name a regressor as `estimator`"
            )
        if not self.calibrate and not (kind == "classifier" and hasattr(learner, "predict_proba")):
            raise ValueError(
                f"'{self.estimator}' gives no probabilities of its own, so it needs calibrating. "
                "Leave out `calibrate`, or name a classifier that has predict_proba"
            )
        return self

    def runs_foreign_code(self) -> bool:
        return is_foreign(self.estimator, self.params)

    def start(self) -> None:
        from sklearn.base import is_classifier

        self.learner = self._built()
        self.classifies = is_classifier(self.learner)
        self.neighbours = {
            name: value for name, value in self.learner.get_params().items() if name.endswith("n_neighbors") and value
        }

    def new_link(self) -> Link:
        if not self.calibrate:
            return Uncalibrated()
        return Calibration() if self.classifies else OrderedLogit()

    def targets(self, results: Results) -> Floats:
        return self.outcomes(results) * 1.0 if self.classifies else super().targets(results)

    def solve(self, x: Floats, y: Floats) -> None:
        from sklearn.exceptions import ConvergenceWarning

        if self.neighbours:
            self.learner.set_params(**{name: min(most, len(y) // 2) for name, most in self.neighbours.items()})
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            self.learner.fit(x, y.astype(int) if self.classifies else y)

    def scores(self, x: Floats) -> Floats:
        if not self.classifies:
            return np.ravel(self.learner.predict(x))
        classes, supports = self.learner.classes_, np.zeros((len(x), 3))
        if hasattr(self.learner, "predict_proba"):
            supports[:, classes] = self.learner.predict_proba(x)
            if not self.calibrate:
                return supports
            supports = np.log(supports + 0.01)
        elif hasattr(self.learner, "decision_function") and len(classes) == 3:
            return np.asarray(self.learner.decision_function(x))
        else:
            supports[np.arange(len(x)), self.learner.predict(x)] = 1
        return np.asarray(supports - supports.mean(axis=1, keepdims=True))

    def explain(self) -> dict[str, Any]:
        """Only a bare estimator's importances: a pipeline's last step may not see the features themselves."""
        for attribute, meaning in (("feature_importances_", "The estimator's own importances"), ("coef_", SLOPES)):
            sizes = getattr(self.learner, attribute, None)
            if isinstance(sizes, np.ndarray) and sizes.shape[-1:] == (len(self.names),):
                return importances(self.names, sizes, meaning)
        return {}

    def _built(self) -> Any:
        from sklearn.kernel_approximation import RBFSampler
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import PolynomialFeatures

        learner = build(self.estimator, self.params)
        if self.expand:
            expansion = RBFSampler(gamma=0.03) if self.expand == "rbf" else PolynomialFeatures(2, include_bias=False)
            learner = make_pipeline(expansion, learner)
        unseeded = [
            name for name, value in learner.get_params().items() if name.endswith("random_state") and value is None
        ]
        return learner.set_params(**dict.fromkeys(unseeded, self.seed))
