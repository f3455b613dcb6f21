"""Rules on the whole decision profile, as surveyed by Kuncheva, Bezdek and Duin (2001)."""

import numpy as np

from simulator import Floats, Ints

from .supports import Supports, accuracies, filled


class DecisionTemplates(Supports):
    """Support is 1 − the mean squared distance from the members' usual forecasts before that outcome."""

    cacheable = True

    def study(self, opinions: Floats, outcome: Ints) -> None:
        profiles, seen = filled(opinions), np.eye(3)[outcome]
        totals = np.tensordot(seen, profiles, (0, 0)) + 1e-9 * profiles.mean(axis=0)
        self.templates = totals / (seen.sum(axis=0) + 1e-9)[:, None, None]

    def distances(self, opinions: Floats) -> Floats:
        """Squared, from each outcome's template: [match, outcome, member]."""
        return np.asarray(((filled(opinions)[:, None] - self.templates) ** 2).sum(axis=3))

    def supports(self, opinions: Floats) -> Floats:
        return np.asarray(1 - self.distances(opinions).mean(axis=2) / 3)


class DempsterShafer(DecisionTemplates):
    """Each member's nearness to the templates is evidence, combined by Dempster's rule (Rogova, 1994)."""

    cacheable = True

    def supports(self, opinions: Floats) -> Floats:
        """With nearness φ ∝ 1/(1 + distance²) and R = Π(1 − φ) over the other outcomes, belief is φR/(1 − φ(1 − R))."""
        nearness = 1 / (1 + self.distances(opinions))
        nearness /= nearness.sum(axis=1, keepdims=True)
        rest = (1 - nearness).prod(axis=1, keepdims=True) / (1 - nearness)
        beliefs = (nearness * rest / (1 - nearness * (1 - rest))).prod(axis=2)
        return np.asarray(beliefs / beliefs.sum(axis=1, keepdims=True))


class FuzzyIntegral(Supports):
    """The Sugeno integral over a λ-measure whose densities are the members' accuracies."""

    cacheable = True

    def study(self, opinions: Floats, outcome: Ints) -> None:
        # Densities above the probabilities would turn the integral into a plain maximum.
        self.densities = accuracies(opinions, outcome) * min(1, 2 / opinions.shape[1])
        self.interaction = sugeno_lambda(self.densities)

    def supports(self, opinions: Floats) -> Floats:
        """max over t of min(the t-th highest probability, the measure of the t members who give the highest)."""
        profiles = filled(opinions)
        order = np.argsort(-profiles, axis=1, kind="stable")
        measure = (np.cumprod(1 + self.interaction * self.densities[order], axis=1) - 1) / self.interaction
        measure[:, -1] = 1
        return np.asarray(np.minimum(np.take_along_axis(profiles, order, axis=1), measure).max(axis=1))

    def weights(self) -> Floats | None:
        return self.densities / self.densities.sum() if self.trained else None


def sugeno_lambda(densities: Floats) -> float:
    """The root of 1 + λ = Π(1 + λg) above −1 other than 0, by bisection; for additive densities, almost 0."""
    low, high = (-1.0, -1e-8) if densities.sum() > 1 else (1e-8, 1e8)
    for _ in range(80):
        middle = (low + high) / 2
        whole = np.expm1(np.log1p(middle * densities).sum()) / middle
        low, high = (low, middle) if whole > 1 else (middle, high)
    return high
