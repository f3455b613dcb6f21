"""The fuzzy models as plugins."""

from abc import abstractmethod
from typing import Any, Literal

import numpy as np
from pydantic import Field

from simulator import Floats

from ..regressor import Regressor
from .inference import OutputSets
from .options import FuzzyOptions
from .premises import SHAPES
from .sentences import amount, condition, level, spoken, steepest
from .system import RuleSystem


class FuzzyModel(FuzzyOptions, Regressor):
    @abstractmethod
    def _order(self) -> int: ...

    @abstractmethod
    def _conclusion(self, centre: Floats, coefficients: Floats) -> str:
        """A rule's THEN part."""

    def design(self, x: Floats, y: Floats) -> None:
        self.system = RuleSystem(x, y, self, self._order())
        self.varying = np.flatnonzero(np.ptp(x, axis=0))

    def solve(self, x: Floats, y: Floats) -> None:
        self.system.solve(x, y)

    def resolve(self, x: Floats, y: Floats, new: int) -> None:
        self.system.resolve(x, y, new)

    def explain(self) -> dict[str, Any]:
        system, names = self.system, [self.names[j] for j in self.varying]
        rules = [
            f"{condition(names, centre[self.varying])} THEN {self._conclusion(centre, coefficients)}"
            for centre, coefficients in zip(system.premises.centres, system.coefficients, strict=True)
        ]
        return {"rules": rules, "settings": {"rules": len(rules), "ridge": system.ridge, "epochs": system.epochs}}


class Tsk(FuzzyModel):
    """Takagi-Sugeno-Kang fuzzy rules, tuned by ANFIS hybrid learning."""

    cacheable = True

    order: Literal[0, 1] = Field(default=1, description="Rules end in a constant (0) or a linear function (1).")

    def _order(self) -> int:
        return self.order

    def scores(self, x: Floats) -> Floats:
        return self.system.predict(x)

    def _conclusion(self, centre: Floats, coefficients: Floats) -> str:
        slopes = coefficients[1:]
        return amount(coefficients[0] + slopes @ centre[: len(slopes)], self.target) + steepest(self.names, slopes)


class Mamdani(FuzzyModel):
    """Mamdani fuzzy rules: fuzzy output sets, max aggregation and centre of area."""

    cacheable = True

    implication: Literal["min", "product"] = Field(
        default="min", description="Whether a rule's strength clips its output set or scales it."
    )
    spread: float = Field(
        default=0.1, ge=0.01, le=1, description="The output sets' σ, as a share of the range of their centres."
    )

    def _order(self) -> int:
        return 0  # the constants become the centres of the output sets

    def solve(self, x: Floats, y: Floats) -> None:
        super().solve(x, y)
        # Conclusions are worded against the spread of forecasts. Against that of results, all would be "medium".
        fitted = self.system.predict(x)
        self.usual, self.deviation = float(fitted.mean()), float(fitted.std()) or 1.0

    def scores(self, x: Floats) -> Floats:
        outputs = OutputSets(SHAPES[self.membership], self.system.coefficients[:, 0], self.spread)
        return outputs.centre_of_area(self.system.premises.weights(x.T), self.implication)

    def _conclusion(self, centre: Floats, coefficients: Floats) -> str:
        word = level((coefficients[0] - self.usual) / self.deviation)
        return f"{spoken(self.target).replace('-', ' ')} is {word} (about {amount(coefficients[0], self.target)})"
