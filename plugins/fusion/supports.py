"""Rules whose output is a degree of support for each outcome, and only becomes a probability once calibrated."""

from abc import abstractmethod

import numpy as np

from simulator import Floats, Fusion, Ints

from ..link import Calibration, floored

MIN_RECORD = 100  # matches; with fewer, a rule falls back on the members' mean
STALE = 0.02  # a rule is retrained when this share of its record is new


def present(opinions: Floats) -> Floats:
    """1 for each member with an opinion, else 0: [match, member]."""
    return np.isfinite(opinions[..., 0]) * 1.0


def mean_opinion(opinions: Floats) -> Floats:
    return np.asarray(np.nansum(opinions, axis=1) / present(opinions).sum(axis=1, keepdims=True))


def filled(opinions: Floats) -> Floats:
    """A member that abstains is taken to agree with the others."""
    gaps = np.isnan(opinions)
    return np.where(gaps, mean_opinion(opinions)[:, None], opinions) if gaps.any() else opinions


def accuracies(opinions: Floats, outcome: Ints) -> Floats:
    """How often each member's likeliest outcome came up, with one hit in three added."""
    spoke = present(opinions)
    hits = spoke * (np.nan_to_num(opinions).argmax(axis=2) == outcome[:, None])
    return np.asarray((hits.sum(axis=0) + 1) / (spoke.sum(axis=0) + 3))


class Trained(Fusion):
    """A rule that learns from the record. A few more matches change little, so it waits for enough of them."""

    def start(self) -> None:
        self.trained, self.fused = False, 0

    @abstractmethod
    def train(self, opinions: Floats, outcome: Ints) -> None: ...

    @abstractmethod
    def combine(self, opinions: Floats) -> Floats: ...

    def fit(self, opinions: Floats, outcome: Ints) -> None:
        if len(outcome) >= MIN_RECORD and self.fused >= STALE * len(outcome):
            self.train(opinions, outcome)
            self.trained, self.fused = True, 0

    def fuse(self, opinions: Floats) -> Floats:
        self.fused += len(opinions)
        return self.combine(opinions) if self.trained else floored(mean_opinion(opinions))


class Supports(Trained):
    def start(self) -> None:
        super().start()
        self.calibration = Calibration()

    def study(self, opinions: Floats, outcome: Ints) -> None:
        """Learn whatever `supports` needs."""

    @abstractmethod
    def supports(self, opinions: Floats) -> Floats: ...

    def train(self, opinions: Floats, outcome: Ints) -> None:
        self.study(opinions, outcome)
        self.calibration.fit(self.supports(opinions), outcome)

    def combine(self, opinions: Floats) -> Floats:
        return self.calibration.probabilities(self.supports(opinions))
