"""Resampling whole runs of matchdays, since the bets of one matchday, and of neighbouring ones, are not independent.

Every figure here is a ratio of two sums, given as arrays [matchday, series].
"""

from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints

DRAWS = 2000
TAIL = 0.025  # on each side


def ratio(top: Floats, bottom: Floats) -> Floats:
    """NaN where there is nothing to divide by."""
    return np.asarray(top / np.where(bottom > 0, bottom, np.nan))


class Bootstrap:
    """The circular block bootstrap (Politis and Romano, 1992), with blocks of about the cube root of the length."""

    def __init__(self, matchdays: int, draws: int = DRAWS, seed: int = 0) -> None:
        self._shape, self._seed = (draws, matchdays), seed

    @cached_property
    def paths(self) -> Ints:
        """[draw, step]: the matchdays of each resampled history."""
        draws, matchdays = self._shape
        block = max(1, round(matchdays ** (1 / 3) / 2))
        starts = np.random.default_rng(self._seed).integers(
            matchdays, size=(draws, -(-matchdays // block), 1), dtype=np.int32
        )
        return ((starts + np.arange(block, dtype=np.int32)) % matchdays).reshape(draws, -1)[:, :matchdays]

    @cached_property
    def counts(self) -> Floats:
        """[draw, matchday]: how often each matchday was drawn."""
        return np.array([np.bincount(path, minlength=self._shape[1]) for path in self.paths], dtype=float)

    def ratios(self, top: Floats, bottom: Floats) -> Floats:
        """[draw, series]"""
        return ratio(self.counts @ top, self.counts @ bottom)

    def interval(self, top: Floats, bottom: Floats) -> tuple[Floats, Floats]:
        """95%; NaN for a series with fewer than ten matchdays, whose resamples would all look alike."""
        low, high = percentiles(self.ratios(top, bottom))
        enough = np.where((bottom > 0).sum(axis=0) >= 10, 1, np.nan)
        return low * enough, high * enough

    def adjusted_p_values(self, top: Floats, bottom: Floats) -> Floats:
        """One-sided, for "the ratio is above 0", corrected for all the series by the stepdown method of Romano and
        Wolf (2005). Each resample is studentised by its own standard error, which allows for skewed returns."""
        estimate, error = _with_error(np.ones((1, len(top))), top, bottom)
        resampled, resampled_error = _with_error(self.counts, top, bottom)
        t, null = (estimate / error)[0], np.nan_to_num((resampled - estimate) / resampled_error)
        order = np.argsort(t, kind="stable")
        beaten = (np.maximum.accumulate(null[:, order], axis=1) >= t[order]).sum(axis=0)
        p_values = np.empty(len(t))
        p_values[order] = np.maximum.accumulate((beaten[::-1] + 1) / (len(null) + 1))[::-1]
        return p_values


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
