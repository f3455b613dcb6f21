"""The THEN parts of a rule base, by penalised least squares.

The output Σ_r w_r · θ_r·t is linear in the coefficients θ, with terms t = (1) at order 0 and (1, x) at order 1.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from simulator import Floats

RIDGES = 10.0 ** np.arange(-3, 4.1, 0.5)
SHARED = 0.1  # the penalty on the slopes that all rules share, beside that on their differences
BLOCK = 2048  # rows of the design matrix held at once


def terms_of(x: Floats, order: int) -> Floats:
    """[term, row]"""
    terms = np.ones((1 + order * len(x), x.shape[1]))
    terms[1:] = x[: len(terms) - 1]
    return terms


def beyond(prior: Floats | None, weights: Floats, y: Floats) -> Floats:
    """What is left of the target once the rules have concluded their `prior` constants, if they have any."""
    return y if prior is None else y - prior @ weights


def with_prior(coefficients: Floats, prior: Floats | None) -> Floats:
    if prior is not None:
        coefficients[:, 0] += prior
    return coefficients


@lru_cache(maxsize=16)
def penalty(rules: int, terms: int) -> Floats:
    """P such that θᵀPθ = Σ_r |θ_r − θ̄|² + 0.1·|slopes of θ̄|², with θ̄ the mean rule.

    A rule with little evidence thus follows the others. Plain ridge would pull it to zero.
    """
    mean = np.full((rules, rules), 1 / rules)
    slopes = np.diag(np.arange(terms) > 0)
    return np.kron(np.eye(rules) - mean, np.eye(terms)) + SHARED * np.kron(mean / rules, slopes)


@dataclass
class NormalEquations:
    """AᵀA and Aᵀy, for the design matrix A whose columns are each rule's weight times each term."""

    shape: tuple[int, int]  # rules, terms
    gram: Floats
    moment: Floats

    @classmethod
    def of(cls, weights: Floats, terms: Floats, y: Floats) -> "NormalEquations":
        size = len(weights) * len(terms)
        equations = cls((len(weights), len(terms)), np.zeros((size, size)), np.zeros(size))
        for start in range(0, len(y), BLOCK):
            rows = slice(start, start + BLOCK)
            equations.add(weights[:, rows], terms[:, rows], y[rows])
        return equations

    def add(self, weights: Floats, terms: Floats, y: Floats, signs: Floats | None = None) -> None:
        """Count these rows in, or out where their sign is −1."""
        design = (weights[:, None] * terms).reshape(len(self.moment), len(y))
        signed = design if signs is None else design * signs
        self.gram += signed @ design.T
        self.moment += signed @ y

    def solve(self, ridge: float) -> Floats:
        """The θ[rule, term] that minimises |y − Aθ|² + ridge · θᵀPθ."""
        return np.linalg.solve(self._penalised(ridge), self.moment).reshape(self.shape)

    def likeliest_ridge(self, y: Floats) -> float:
        """The ridge λ of highest marginal likelihood (MacKay, 1992), reading the penalty as a Gaussian prior.

        It minimises (n − 1)·ln(yᵀy − θᵀAᵀy) + ln det(AᵀA + λP) − rank(P)·ln λ.
        """
        total = float(y @ y)

        def surprise(ridge: float) -> float:
            misfit = max(total - float(self.solve(ridge).ravel() @ self.moment), 1e-12 * total, 1e-300)
            volume = np.linalg.slogdet(self._penalised(ridge)).logabsdet - (len(self.moment) - 1) * np.log(ridge)
            return float((len(y) - 1) * np.log(misfit) + volume)

        return float(min(RIDGES, key=surprise))

    def _penalised(self, ridge: float) -> Floats:
        return self.gram + ridge * penalty(*self.shape)
