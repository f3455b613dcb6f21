"""Discretisation by Chi2 (Liu and Setiono, 1995): its first phase, in which all features share one level."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
from scipy.special import chdtri

from simulator import Ints

from .chimerge import cut_strengths
from .counts import Tally, cross

LEVELS = np.concatenate([[0.5, 0.25, 0.1, 0.05], 10.0 ** -np.arange(2, 301)])


def chi2_cuts(tallies: Sequence[Tally], classes: Ints, tolerance: float) -> list[Ints]:
    """Each feature's cuts at the lowest significance level that adds at most `tolerance` to the inconsistency.

    Where the first level already adds more, its cuts stand: without any merging each value would be an interval.
    """
    strengths = [cut_strengths(tally.counts) for tally in tallies]
    thresholds = chdtri(max(int(classes.max()), 1), LEVELS)

    def inconsistency_at(threshold: float) -> float:
        intervals = [np.append(0, np.cumsum(strength >= threshold)) for strength in strengths]
        return inconsistency([of[tally.position] for of, tally in zip(intervals, tallies, strict=True)], classes)

    # Merging never lowers the inconsistency, so the level can be found by bisection.
    allowed = inconsistency_at(-np.inf) + tolerance
    too_far = bisect_left(thresholds, True, lo=1, key=lambda threshold: inconsistency_at(threshold) > allowed)
    return [np.flatnonzero(strength >= thresholds[too_far - 1]) + 1 for strength in strengths]


def inconsistency(columns: Sequence[Ints], classes: Ints) -> float:
    """The share of rows outside the commonest class of the rows that match them in every column."""
    rows = np.ascontiguousarray(np.array(columns, dtype=np.int32).T)
    _, pattern = np.unique(rows.view(f"V{rows[0].nbytes}").ravel(), return_inverse=True)
    return float(1 - cross(pattern, classes).max(axis=1).sum() / len(classes))
