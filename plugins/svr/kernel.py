"""The four kernels, in single precision."""

from dataclasses import dataclass

import numpy as np

from simulator import Floats, SimulatorError

from ..compiled import Singles, compiled


def as_columns(x: Floats) -> Singles:
    """Points as [input, point], so that the inner loops run along memory."""
    return np.array(x.T, np.float32, order="C")


@dataclass(frozen=True)
class Kernel:
    """rbf: exp(−γ|u − v|²); linear: u·v; poly: (γ u·v + coef0)^degree; sigmoid: tanh(γ u·v + coef0)."""

    name: str
    gamma: float
    degree: int = 3
    coef0: float = 0.0

    def between(self, some: Singles, others: Singles, out: Singles | None = None) -> Singles:
        """K[i, j] for point i of `some` and point j of `others`, both given `as_columns`. `out` may be wider."""
        if out is None:
            out = np.empty((some.shape[1], others.shape[1]), np.float32)
        values = out[:, : others.shape[1]]
        if self.name == "rbf":
            _gaussians(some, others, float(self.gamma), out)
            return values
        _products(some, others, out)
        if self.name == "linear":
            return values
        with np.errstate(over="ignore", invalid="ignore"):
            base = self.gamma * values + self.coef0
            if self.name == "sigmoid":
                return np.tanh(base, out=values)
            values.fill(1)
            for _ in range(self.degree):  # many times faster than np.power
                values *= base
        if not np.isfinite(values).all():
            raise SimulatorError("The poly kernel overflows. Lower `degree`, `gamma` or `coef0`.")
        return values


@compiled
def _products(some: Singles, others: Singles, out: Singles) -> None:
    for i in range(out.shape[0]):
        for j in range(others.shape[1]):
            out[i, j] = 0
        for k in range(some.shape[0]):
            value = some[k, i]
            for j in range(others.shape[1]):
                out[i, j] += value * others[k, j]


_SERIES = tuple(np.float32(np.log(2) ** k / np.prod(np.arange(1, k + 1))) for k in range(6, -1, -1))


@compiled
def _gaussians(some: Singles, others: Singles, gamma: float, out: Singles) -> None:
    """The library's exp does not vectorise, so exp(t) = 2^w · 2^f, with w whole and |f| ≤ ½.

    2^w is written straight into a float's exponent bits. Seven terms of the Taylor series give 2^f within 2e-7.
    """
    rate = np.float32(-gamma / np.log(2.0))
    c6, c5, c4, c3, c2, c1, c0 = _SERIES
    for i in range(out.shape[0]):
        for j in range(others.shape[1]):
            out[i, j] = 0
        for k in range(some.shape[0]):
            value = some[k, i]
            for j in range(others.shape[1]):
                gap = value - others[k, j]
                out[i, j] += gap * gap
        for j in range(others.shape[1]):
            power = rate * out[i, j]
            power = power if power > np.float32(-100) else np.float32(-100)
            whole = np.floor(power + np.float32(0.5))
            f = power - whole
            scale = np.int32((np.int32(whole) + 127) << 23).view(np.float32)
            out[i, j] = scale * (c0 + f * (c1 + f * (c2 + f * (c3 + f * (c4 + f * (c5 + f * c6))))))
