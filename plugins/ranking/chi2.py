"""Discretisation by Chi2 (Liu and Setiono, 1995)."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
from scipy.special import chdtri

from simulator import Ints

from .chimerge import cut_strengths
from .counts import Tally, cross

LEVELS = np.concatenate([[0.5, 0.25, 0.1, 0.05], 10.0 ** -np.arange(2, 301)])


def chi2_cuts(tallies: Sequence[Tally], classes: Ints, tolerance: float, phases: int = 1) -> list[Ints]:
    """Each feature's cuts at the lowest significance level that adds at most `tolerance` to the inconsistency.

    In the first phase all features share a level. In the second they take turns to lower their own, the feature with
    the weakest best cut first, each until its next merging would add too much.
    Where the first level already adds more, its cuts stand: without any merging each value would be an interval.
    """
    strengths = [cut_strengths(tally.counts) for tally in tallies]
    thresholds = chdtri(max(int(classes.max()), 1), LEVELS)
    # A random number stands for each interval, so that a row's sum names its pattern and one term can be exchanged.
    codes = [np.random.default_rng(j).integers(2**63, size=len(each) + 1) for j, each in enumerate(strengths)]

    def coded(j: int, threshold: float) -> Ints:
        return np.asarray(codes[j][np.append(0, np.cumsum(strengths[j] >= threshold))][tallies[j].position])

    def patterns_at(threshold: float) -> Ints:
        return np.asarray(np.sum([coded(j, threshold) for j in range(len(tallies))], axis=0))

    # Merging never lowers the inconsistency, so the shared level can be found by bisection.
    allowed = inconsistency(patterns_at(-np.inf), classes) + tolerance + 1e-12
    too_far = bisect_left(thresholds, True, lo=1, key=lambda each: inconsistency(patterns_at(each), classes) > allowed)
    own, patterns = np.full(len(tallies), thresholds[too_far - 1]), patterns_at(thresholds[too_far - 1])
    merging = sorted(range(len(tallies)), key=lambda j: strengths[j].max(initial=0)) if phases == 2 else []
    for threshold in thresholds[too_far:]:
        for j in [j for j in merging if ((strengths[j] >= own[j]) & (strengths[j] < threshold)).any()]:
            merged = patterns - coded(j, own[j]) + coded(j, threshold)
            if inconsistency(merged, classes) <= allowed:
                own[j], patterns = threshold, merged
            else:
                merging.remove(j)
        merging = [j for j in merging if (strengths[j] >= threshold).any()]
    return [np.flatnonzero(strength >= threshold) + 1 for strength, threshold in zip(strengths, own, strict=True)]


def inconsistency(patterns: Ints, classes: Ints) -> float:
    """The share of rows outside the commonest class of the rows with their pattern."""
    return float(1 - cross(np.unique(patterns, return_inverse=True)[1], classes).max(axis=1).sum() / len(classes))
