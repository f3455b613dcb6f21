"""The two support vector models and their options."""

from abc import abstractmethod
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np
from pydantic import Field

from simulator import Floats

from ..importance import SLOPES, importances
from ..regressor import Regressor
from .search import Settings, search

if TYPE_CHECKING:
    from .machine import Machine

_SEARCH_TOL = 0.01  # of the target's standard deviation; enough to tell settings apart
_USUAL_GAMMA = 0.02  # over the number of inputs. Football is close to linear, and so is a kernel this wide


class Svr(Regressor):
    kernel: Literal["rbf", "linear", "poly", "sigmoid"] = Field(default="rbf", description="How matches are compared.")
    C: Annotated[float, Field(gt=0, le=1e6)] | Literal["range"] | None = Field(
        default=None, description="The cost of an error: a number, or the target's range; unset: chosen each season."
    )
    gamma: Annotated[float, Field(gt=0, le=1e6)] | Literal["scale", "auto"] | None = Field(
        default=None, description="The kernel's coefficient: a number, scale or auto; unset: chosen each season."
    )
    degree: int = Field(default=3, ge=0, le=10, description="The power of the poly kernel.")
    coef0: float = Field(default=0.0, ge=-1e6, le=1e6, description="The constant in the poly and sigmoid kernels.")
    tol: float = Field(default=1e-3, ge=1e-6, le=1, description="The solver's stopping tolerance.")

    @abstractmethod
    def tube_candidates(self, spread: float) -> dict[str, list[float]]:
        """The values to try for the option that sets the tube's width, the usual one first."""

    def start(self) -> None:
        self.settings: Settings = {}
        self.searched: dict[str, list[float]] = {}

    def design(self, x: Floats, y: Floats) -> None:
        spread = float(y.std()) or 1.0  # C and ε are in the target's units
        cost = (float(np.ptp(y)) or 1.0) if self.C == "range" else self.C
        candidates = {
            "gamma": self._gammas(x),
            "C": _unless_set(cost, spread * self._usual_cost(x.shape[1]), 1 / 4, 4),
            **self.tube_candidates(spread),
        }
        start = {name: values[0] for name, values in candidates.items()}
        others = {name: values[1:] for name, values in candidates.items() if values[1:]}
        self.searched = {name: candidates[name] for name in others}
        self.settings = search(partial(self._build, tol=_SEARCH_TOL * spread), start, others, x, y)

    def solve(self, x: Floats, y: Floats) -> None:
        self.machine = self._build(self.settings, self.tol)
        self.machine.solve(x, y)

    def resolve(self, x: Floats, y: Floats, new: int) -> None:
        self.machine.slide(x, y, new)

    def scores(self, x: Floats) -> Floats:
        return self.machine.scores(x)

    def explain(self) -> dict[str, Any]:
        if not self.settings:  # too few matches have had a target
            return {}
        unused = "gamma" if self.kernel == "linear" else None
        settings = {name: value for name, value in self.settings.items() if name != unused}
        facts: dict[str, Any] = {"settings": settings, "searched": self.searched}
        if self.kernel == "linear":
            slopes = self.scores(np.eye(len(self.names))) - self.scores(np.zeros((1, len(self.names))))
            facts |= importances(self.names, slopes, SLOPES)
        return facts

    def _usual_cost(self, inputs: int) -> float:
        # A wide rbf kernel acts like 2γ times the linear one.
        return 0.6 * (2 * _USUAL_GAMMA / inputs if self.kernel == "linear" else 1)

    def _gammas(self, x: Floats) -> list[float]:
        inputs = x.shape[1]
        if self.gamma == "scale":
            return [1 / (inputs * float(x.var()) or 1.0)]
        if self.gamma == "auto" or self.kernel == "linear":
            return [1 / inputs]
        if self.kernel == "poly":  # a small γ would vanish in the power
            return _unless_set(self.gamma, 0.3 / inputs, 1 / 4, 4)
        return _unless_set(self.gamma, _USUAL_GAMMA / inputs, 4, 16)

    def _build(self, settings: Settings, tol: float) -> "Machine":
        from .kernel import Kernel
        from .machine import Machine

        kernel = Kernel(self.kernel, settings["gamma"], self.degree, self.coef0)
        return Machine(kernel, settings["C"], tol, settings.get("epsilon", 0.0), settings.get("nu", 0.0))


class EpsilonSvr(Svr):
    """Support vector regression that ignores errors smaller than ε."""

    cacheable = True

    epsilon: float | None = Field(default=None, ge=0, description="The tube's half width; unset: chosen each season.")

    def tube_candidates(self, spread: float) -> dict[str, list[float]]:
        return {"epsilon": _unless_set(self.epsilon, 0.18 * spread, 1 / 3, 3)}


class NuSvr(Svr):
    """Support vector regression whose tube leaves out at most a share ν of the matches."""

    cacheable = True

    nu: float | None = Field(default=None, gt=0, le=1, description="That share; unset: chosen each season.")

    def tube_candidates(self, spread: float) -> dict[str, list[float]]:
        # With only three values to fit, a wide tube would swallow nearly all the matches.
        usual_first = [0.9, 0.55, 0.3] if self.target == "result" else [0.55, 0.9, 0.3]
        return {"nu": usual_first if self.nu is None else [self.nu]}


def _unless_set(given: float | None, usual: float, *factors: float) -> list[float]:
    return [float(f"{usual * factor:.2g}") for factor in (1, *factors)] if given is None else [given]
