"""Rules that work on the members' probabilities themselves."""

import numpy as np
from pydantic import Field

from simulator import Floats, Fusion, Ints

from ..link import FLOOR, ConditionalLogit, with_intercepts
from .supports import Trained, filled, mean_opinion


def log_opinions(opinions: Floats) -> Floats:
    """[match, outcome, member]"""
    return np.log(np.maximum(filled(opinions), FLOOR)).transpose(0, 2, 1)


class Mean(Fusion):
    """The plain average of the members' probabilities."""

    cacheable = True

    def fuse(self, opinions: Floats) -> Floats:
        return mean_opinion(opinions)


class LogPool(Trained):
    """p ∝ Π p_member^weight, with the weights of highest likelihood."""

    cacheable = True

    shrinkage: float = Field(default=20, gt=0, description="The precision of a normal prior around equal weights.")

    def evidence(self, opinions: Floats) -> Floats:
        return log_opinions(opinions)

    def train(self, opinions: Floats, outcome: Ints) -> None:
        evidence, self.members = self.evidence(opinions), opinions.shape[1]
        if not self.trained:
            prior = (np.arange(evidence.shape[2]) < self.members) / self.members
            self.logit = ConditionalLogit(prior, self.shrinkage * np.eye(len(prior)))
        self.logit.fit(evidence, outcome)

    def combine(self, opinions: Floats) -> Floats:
        return self.logit.probabilities(self.evidence(opinions))

    def weights(self) -> Floats | None:
        return self.logit.theta[: self.members] if self.trained else None


class Stacking(LogPool):
    """A multinomial logistic regression on all the members' log odds, shrunk toward the equal log pool."""

    cacheable = True

    shrinkage: float = Field(default=50, gt=0, description="The precision of a normal prior around the equal pool.")

    def evidence(self, opinions: Floats) -> Floats:
        logs = log_opinions(opinions)
        against_draw = (logs[:, ::2] - logs[:, 1:2]).reshape(len(logs), -1)
        per_outcome = (np.eye(3)[:, ::2, None] * against_draw[:, None, None]).reshape(len(logs), 3, -1)
        return with_intercepts(np.concatenate([logs, per_outcome], axis=2))

    def weights(self) -> None:
        return None
