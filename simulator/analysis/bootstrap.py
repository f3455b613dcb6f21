"""Resampling whole runs of matchdays, since the bets of one matchday, and of neighbouring ones, are not independent.

Every figure here is a ratio of two sums, given as arrays [matchday, series].
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..core.arrays import Floats, Ints

DRAWS = 2000
TAIL = 0.025  # on each side
MIN_MATCHDAYS = 10  # with fewer, all resamples would look alike


def ratio(top: Floats, bottom: Floats) -> Floats:
    """NaN where there is nothing to divide by."""
    return np.asarray(top / np.where(bottom > 0, bottom, np.nan))


class Bootstrap:
    """The circular block bootstrap (Politis and Romano, 1992). A block is half the cube root of the length: results
    hardly depend on each other from one matchday to the next, and longer blocks make intervals too narrow."""

    def __init__(self, matchdays: int) -> None:
        self._matchdays = matchdays
        self.block = max(1, round(float(np.cbrt(matchdays)) / 2))

    def paths(self, steps: int) -> Ints:
        """[draw, step]: the matchdays of each resampled history."""
        starts = np.random.default_rng(0).integers(
            self._matchdays, size=(DRAWS, -(-steps // self.block), 1), dtype=np.int32
        )
        days: Ints = np.mod(starts + np.arange(self.block, dtype=np.int32), self._matchdays)
        return days.reshape(DRAWS, -1)[:, :steps]

    @property
    def counts(self) -> Floats:
        """[draw, matchday]: how often each matchday was drawn."""
        return _counts(self._matchdays)

    def ratios(self, top: Floats, bottom: Floats) -> Floats:
        """[draw, series]"""
        return ratio(self.counts @ top, self.counts @ bottom) if top.shape[1] else np.empty((DRAWS, 0))

    def interval(self, top: Floats, bottom: Floats) -> tuple[Floats, Floats]:
        """95%; NaN for a series with too few matchdays."""
        low, high = percentiles(self.ratios(top, bottom))
        enough = np.where((bottom > 0).sum(axis=0) >= MIN_MATCHDAYS, 1, np.nan)
        return low * enough, high * enough

    def studentised(self, top: Floats, bottom: Floats) -> tuple[Floats, Floats]:
        """Each series' t, and [draw, series] what it would be by chance.

        Each resample is divided by its own standard error, which allows for skewed returns.
        """
        if not top.shape[1]:
            return np.empty(0), np.empty((DRAWS, 0))
        estimate, error = _with_error(np.ones((1, len(top))), top, bottom)
        # Once centred, the sums need few digits, and half of them take half the time and memory.
        centred, bottom, counts = (each.astype(np.float32) for each in (top - estimate * bottom, bottom, self.counts))
        resampled, resampled_error = _with_error(counts, centred, bottom)
        return (estimate / error)[0], np.nan_to_num(resampled / resampled_error)


def stepdown(parts: Sequence[tuple[Floats, Floats]]) -> Floats:
    """For all the series of several results of `Bootstrap.studentised`, the p-value of "the ratio is above 0".

    It is corrected for all of them by the stepdown method of Romano and Wolf (2005).
    """
    t, draws = np.concatenate([each for each, _ in parts]), len(parts[0][1])
    order, beaten = np.argsort(t, kind="stable"), np.zeros(len(t))
    for first in range(0, draws, 100):
        null = np.hstack([each[first : first + 100] for _, each in parts])
        beaten += (np.maximum.accumulate(null[:, order], axis=1) >= t[order]).sum(axis=0)
    p_values = np.empty(len(t))
    p_values[order] = np.maximum.accumulate((beaten[::-1] + 1) / (draws + 1))[::-1]
    return p_values


@lru_cache(1)  # a run's figures ask for the same resamples several times
def _counts(matchdays: int) -> Floats:
    paths = Bootstrap(matchdays).paths(matchdays)
    return np.array([np.bincount(path, minlength=matchdays) for path in paths], dtype=float)


def percentiles(draws: Floats) -> tuple[Floats, Floats]:
    """The ends of the middle 95% of each column, leaving out NaN."""
    ordered, last = np.sort(draws, axis=0), np.maximum(np.isfinite(draws).sum(axis=0) - 1, 0)
    low, high = (ordered[np.round(share * last).astype(int), np.arange(draws.shape[1])] for share in (TAIL, 1 - TAIL))
    return low, high


def _with_error(counts: Floats, top: Floats, bottom: Floats) -> tuple[Floats, Floats]:
    """R = Σt / Σb, and its standard error √Σ(t − Rb)² / Σb."""
    size = counts @ bottom
    value = ratio(counts @ top, size)
    squares = counts @ top**2 - 2 * value * (counts @ (top * bottom)) + value**2 * (counts @ bottom**2)
    return value, ratio(np.sqrt(np.maximum(squares, 1e-12)), size)
