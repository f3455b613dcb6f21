"""The probability of backtest overfitting."""

from itertools import combinations
from math import nan

import numpy as np

from ..core.arrays import Floats
from .bootstrap import ratio

BLOCKS = 12
LEAST = 30  # bets or matches: nobody would choose a variant on fewer


def merit(top: Floats, bottom: Floats) -> Floats:
    """What a variant is chosen by; −∞ for one with too short a record."""
    return np.where(bottom >= LEAST, ratio(top, bottom), -np.inf)


def overfitting(top: Floats, bottom: Floats) -> float:
    """By combinatorially symmetric cross-validation (Bailey, Borwein, López de Prado and Zhu, 2017).

    Arrays are [matchday, variant], and a higher Σtop / Σbottom is better. The matchdays are cut into 12 blocks. For
    each of the 924 ways to take half of them, the best variant on that half is ranked on the other. The answer is how
    often it is below the median there, or has no record; being the median counts half, so that noise gives 0.5.
    Identical variants count once. NaN if there is no choice to make.
    """
    active = np.flatnonzero(bottom.any(axis=1))
    if len(active) < BLOCKS:
        return nan
    starts = [block[0] for block in np.array_split(active, BLOCKS)]
    sums = np.vstack([np.add.reduceat(values, starts) for values in (top, bottom)])
    sums = np.unique(sums[:, bottom.any(axis=0)], axis=1)
    halves = np.array([np.isin(range(BLOCKS), half) for half in combinations(range(BLOCKS), BLOCKS // 2)], float)
    tops, bottoms = np.split(sums, 2)
    # Rounded, so that variants with the same bets in a half tie there, whatever the order of summing.
    inside = merit(halves @ tops, halves @ bottoms).round(12)
    outside = ratio((1 - halves) @ tops, (1 - halves) @ bottoms).round(12)
    chosen = outside[np.arange(len(halves)), inside.argmax(axis=1), None]
    lead = (outside < chosen).sum(axis=1) - (outside > chosen).sum(axis=1)
    failed = np.where(np.isnan(chosen[:, 0]), 1, (1 - np.sign(lead)) / 2)
    contested = np.isfinite(inside).sum(axis=1) > 1
    return float(failed[contested].mean()) if contested.any() else nan
