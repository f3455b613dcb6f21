"""Whether one strategy or forecaster did better than another, with both put through the same resampled matchdays."""

from collections.abc import Collection, Sequence
from itertools import combinations
from math import comb, nan
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from ..core.arrays import Floats
from .bootstrap import MIN_MATCHDAYS, TAIL, Bootstrap, percentiles, ratio
from .expected import ExpectedYield
from .forecasts import ForecastScores, rps
from .totals import MatchdayTotals
from .verdicts import MIN_BETS


class Difference(NamedTuple):
    """The first less the second, with its 95% interval."""

    value: float
    low: float
    high: float
    clear: bool  # even after allowing for every pair that could have been looked at

    @classmethod
    def of(cls, value: float, draws: Floats, sizes: Floats, rivals: int, trusted: bool) -> Self:
        """Clear when |value| > z · sd(draws), with z the normal quantile at 2.5% / pairs (Bonferroni).

        `sizes` is [matchday, side]: the bets or matches behind the two figures. A leak is not `trusted`.
        """
        if (sizes > 0).sum(axis=0).min() < MIN_MATCHDAYS:
            return cls(value, nan, nan, False)
        low, high = (float(end[0]) for end in percentiles(draws[:, None]))
        z = -NormalDist().inv_cdf(TAIL / comb(rivals, 2))
        clear = abs(value) > z * np.nanstd(draws) and low * high > 0 and sizes.sum(axis=0).min() >= MIN_BETS
        return cls(value, low, high, bool(clear) and trusted)


Pairs = dict[tuple[int, int], Difference]


def strategy_pairs(totals: MatchdayTotals, columns: Sequence[int], suspected: Collection[int] = ()) -> Pairs:
    """Differences in expected yield."""
    level = totals.subset([totals.names[at] for at in columns]).level
    expected, bets = ExpectedYield.of(level), level.bets
    values, draws = expected.value, Bootstrap(len(bets)).ratios(expected.by_matchday(level), bets)
    # Resampling does not see the doubt about the close, which two strategies share as far as they share their luck.
    unseen = np.sqrt(np.maximum(np.nan_to_num(expected.variance) - np.nan_to_num(draws).var(axis=0), 0))
    luck = level.judged_profit - level.expected
    size = np.linalg.norm(luck, axis=0)
    shared = np.random.default_rng(0).normal(size=(len(draws), len(bets))) @ luck
    draws += unseen * shared / np.where(size > 0, size, 1)
    return {
        (columns[a], columns[b]): Difference.of(
            float(values[a] - values[b]),
            draws[:, a] - draws[:, b],
            bets[:, [a, b]],
            len(totals.names),
            {columns[a], columns[b]}.isdisjoint(suspected),
        )
        for a, b in combinations(range(len(columns)), 2)
    }


def forecaster_pairs(scores: ForecastScores, columns: Sequence[int], suspected: Collection[int] = ()) -> Pairs:
    """Differences in RPS, each on the matches that both forecast."""
    pairs = list(combinations(columns, 2))
    if not pairs:
        return {}
    first, second = (rps(scores.said[:, side], scores.happened) for side in np.transpose(pairs))
    gaps, counts = scores.by_matchday(first - second)
    values, draws = ratio(gaps.sum(axis=0), counts.sum(axis=0)), Bootstrap(len(gaps)).ratios(gaps, counts)
    return {
        pair: Difference.of(
            float(values[at]), draws[:, at], counts[:, [at]], len(scores.names), set(pair).isdisjoint(suspected)
        )
        for at, pair in enumerate(pairs)
    }
