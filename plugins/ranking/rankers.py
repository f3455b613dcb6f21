"""Rankers that cut each feature into intervals and judge its table of intervals against results."""

from abc import abstractmethod
from typing import Literal

import numpy as np
from pydantic import Field

from simulator import Floats, Ints, Ranker

from .counts import Tally, information
from .mdl import mdl_cuts


class TableRanker(Ranker):
    discretise: Literal["mdl", "chi2"] = Field(default="mdl", description="How features are cut into intervals.")
    inconsistency: float = Field(
        default=0.05, ge=0, lt=1, description="For chi2: the share of matches that merging may make inconsistent."
    )
    phases: Literal[1, 2] = Field(default=1, description="For chi2: with 2, merging goes on feature by feature.")

    @abstractmethod
    def merit(self, table: Ints) -> float:
        """Judge counts by [interval, class], with at least two intervals and no empty row or column."""

    def merits(self, features: Floats, outcome: Ints) -> Floats:
        if not features.size:
            return np.zeros(features.shape[1])
        _, classes = np.unique(outcome, return_inverse=True)
        return np.array([self.merit(table) if len(table) > 1 else 0.0 for table in self._tables(features, classes)])

    def _tables(self, features: Floats, classes: Ints) -> list[Ints]:
        tallies = (Tally.of(column, classes) for column in features.T)
        if self.discretise == "mdl":
            return [tally.table(mdl_cuts(tally)) for tally in tallies]
        from .chi2 import chi2_cuts

        together = list(tallies)
        cuts = chi2_cuts(together, classes, self.inconsistency, self.phases)
        return [tally.table(own) for tally, own in zip(together, cuts, strict=True)]


class InfoGain(TableRanker):
    """Information gain: the bits that a feature tells about the result."""

    cacheable = True

    def merit(self, table: Ints) -> float:
        """H(result) − H(result | interval)."""
        return float((information(table.sum(axis=0)) - information(table.T).sum()) / table.sum())


class GainRatio(InfoGain):
    """Information gain divided by the feature's own entropy."""

    cacheable = True

    def merit(self, table: Ints) -> float:
        return super().merit(table) / float(information(table.sum(axis=1)) / table.sum())


class ChiSquared(TableRanker):
    """Pearson's chi-squared statistic of a feature against the result."""

    cacheable = True

    def merit(self, table: Ints) -> float:
        """Σ (observed − expected)² / expected."""
        expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
        return float(((table - expected) ** 2 / expected).sum())
