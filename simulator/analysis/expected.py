"""The yield to expect: one estimate from both the results and the closing prices.

With c the yield that the close expected, g the results' gap above it, s the standard error of g, and τ how far a
true yield may lie from c:

    k = τ² / (τ² + s²)      expected = c + k g      variance = k s² + (1 − k)² var(c)

The prior is a mixture of a narrow τ and a wide one, weighted by how well each explains g, so that enough results can
prove an edge that the close does not see. Bets with no close count by their results alone.
docs/verdicts.md says how each constant was chosen.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from ..core.arrays import Bools, Floats
from .bootstrap import TAIL, ratio
from .level import LevelTotals


class CloseTrust(NamedTuple):
    """How far a kind of closing price can be trusted."""

    spread: float  # τ, where the close expects no profit
    fade: float  # the share of a profit that it expects which does not come
    doubt: float  # and the standard deviation of that share


SHARP, WEAK = CloseTrust(0.0125, 0, 0.2), CloseTrust(0.0175, 0.3, 0.4)
WIDE, WIDE_SHARE = 0.06, 0.01  # the τ of a strategy that the close misjudges, and how many do
PROOF = 3  # standard errors by which results alone put a floor under the yield, whatever the close says
BEST_VALUE = 0.05  # the CLV of the best honest strategies that we know
LOOK_AHEAD_BETS = 1_000_000  # looked ahead for a verdict
Sum = Callable[[Floats], Floats]
_over_all: Sum = partial(np.sum, axis=0)


def normal_cdf(z: Floats | float) -> Floats:
    # SciPy's would add a tenth of a second to the start of every run.
    return np.asarray(np.frompyfunc(math.erfc, 1, 1)(-np.asarray(z) / math.sqrt(2)) / 2, float)


class Mean(NamedTuple):
    """Of a value that each bet has. It is 0, with no variance, where there is no bet."""

    value: Floats
    variance: Floats

    @classmethod
    def of(cls, total: Floats, count: Floats, add: Sum, winnings: Floats | None = None) -> Self:
        """Matchdays are the independent units. `winnings`, the mean win, is given for a value that is a result.

        A short run of results can be too even, as when no long shot has won yet. So the variance that a fair bet has
        by its odds makes up for what centring takes out, and one more surprise is counted.
        """
        size, crowding = np.maximum(add(count), 1), add(count**2)
        value = add(total) / size
        squares = np.maximum(add(total**2) - 2 * value * add(total * count) + value**2 * crowding, 0)
        if winnings is not None:
            squares += winnings * crowding / size + (1 + winnings) ** 2 * (crowding > 0)
        return cls(value, squares / size**2)

    def continued(self, times: Floats, value: Floats) -> "Mean":
        """With `times` as many bets, the new ones at a mean of `value`."""
        return Mean(value + (self.value - value) / times, self.variance / times)


@dataclass(frozen=True)
class ExpectedYield:
    """At level stakes. Arrays have an entry for each strategy.

    Attributes:
        share: Of the bets, those that the close judges. `weak` is the share of those with a weak judge.
        results: Of all the bets.
        close, gap: What the close expected of the judged bets, and how much more they made.
        rest: The results of the others.
    """

    bets: Floats
    share: Floats
    weak: Floats
    results: Mean
    close: Mean
    gap: Mean
    rest: Mean

    @classmethod
    def of(cls, level: LevelTotals, add: Sum = _over_all) -> Self:
        """`add` sums over matchdays. One that gives several sums, such as up to each season, gives as many rows."""
        bets, judged = add(level.bets), add(level.judged)
        winnings = add(level.winnings) / np.maximum(bets, 1)
        return cls(
            bets=bets,
            share=judged / np.maximum(bets, 1),
            weak=add(level.weak) / np.maximum(judged, 1),
            results=Mean.of(level.trusted_profit, level.bets, add, winnings),
            close=Mean.of(level.expected, level.judged, add),
            gap=Mean.of(level.judged_profit - level.expected, level.judged, add, winnings),
            rest=Mean.of(level.trusted_profit - level.judged_profit, level.bets - level.judged, add, winnings),
        )

    @cached_property
    def _prior(self) -> tuple[Floats, Floats]:
        """The gap to expect before any result is seen, and τ² [narrow and wide, strategy]."""
        spread, fade, doubt = (sharp + self.weak * (weak - sharp) for sharp, weak in zip(SHARP, WEAK, strict=True))
        promised = np.maximum(self.close.value, 0)
        narrow = spread**2 + (doubt * promised) ** 2
        return -fade * promised, np.stack([narrow, narrow + WIDE**2])

    @cached_property
    def _posterior(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The weight, k, mean and standard deviation of each of the two normal distributions."""
        (usual, spreads), close, gap, rest = self._prior, self.close, self.gap, self.rest
        surprise, whole = gap.value - usual, spreads + gap.variance
        narrow, wide = -(np.log(whole) + surprise**2 / whole) / 2
        wide_weight = (1 + np.tanh((wide - narrow + math.log(WIDE_SHARE / (1 - WIDE_SHARE))) / 2)) / 2
        k = spreads / whole
        mean = self.share * (close.value + usual + k * surprise) + (1 - self.share) * rest.value
        variance = self.share**2 * (k * gap.variance + (1 - k) ** 2 * close.variance)
        variance += (1 - self.share) ** 2 * rest.variance
        return np.stack([1 - wide_weight, wide_weight]), k, mean, np.sqrt(variance + 1e-18)

    @property
    def floor(self) -> Floats:
        """The least yield that the results allow."""
        return np.asarray(self.results.value - PROOF * np.sqrt(self.results.variance))

    @cached_property
    def value(self) -> Floats:
        weight, _, mean, _ = self._posterior
        return np.where(self.bets > 0, np.maximum((weight * mean).sum(axis=0), self.floor), np.nan)

    @property
    def variance(self) -> Floats:
        weight, _, mean, deviation = self._posterior
        return np.asarray((weight * (deviation**2 + (mean - self.value) ** 2)).sum(axis=0))

    @property
    def gap_z(self) -> Floats:
        """By how many standard errors the results beat the close. NaN with no close."""
        return ratio(self.gap.value, np.sqrt(self.gap.variance))

    @property
    def unjudged_excess(self) -> tuple[Floats, Floats]:
        """How far the bets with no close beat the best value that real prices give, and by how many standard errors."""
        excess = self.rest.value - BEST_VALUE
        return excess, ratio(excess, np.sqrt(self.rest.variance))

    def chance_below(self, value: Floats | float) -> Floats:
        weight, _, mean, deviation = self._posterior
        return np.asarray((weight * normal_cdf((value - mean) / deviation)).sum(axis=0))

    @property
    def chance_of_no_edge(self) -> Floats:
        """It is under 2.5% just when the interval is above zero."""
        by_results = normal_cdf(-self.results.value / np.sqrt(self.results.variance + 1e-18))
        return np.asarray(np.minimum(self.chance_below(0), by_results * TAIL / normal_cdf(-PROOF)))

    def interval(self) -> tuple[Floats, Floats]:
        """95%."""
        low, high = np.maximum(self._quantile(TAIL), self.floor), np.maximum(self._quantile(1 - TAIL), self.value)
        return np.maximum(np.minimum(low, self.value), -1), high

    def _quantile(self, share: float) -> Floats:
        _, _, mean, deviation = self._posterior
        own = mean + NormalDist().inv_cdf(share) * deviation  # the mixture's lies between its parts'
        return _bisected(lambda value: self.chance_below(value) >= share, own.min(axis=0), own.max(axis=0))

    def draws(self, strategy: int, count: int) -> Floats:
        """True yields that one strategy may have."""
        weight, _, mean, deviation = (each[:, strategy] for each in self._posterior)
        random = np.random.default_rng(0)
        part = (random.random(count) < weight[1]).astype(int)
        return np.asarray(np.maximum(random.normal(mean[part], deviation[part]), max(self.floor[strategy], -1)))

    def by_matchday(self, level: LevelTotals) -> Floats:
        """The profit to expect of each matchday's bets. Resampling it shows how much the estimate owes to chance."""
        weight, k, _, _ = self._posterior
        profit = level.trusted_profit - (1 - (weight * k).sum(axis=0)) * (level.judged_profit - level.expected)
        return np.asarray(profit + level.bets * np.nan_to_num(self.value - ratio(profit.sum(axis=0), self.bets)))

    def bets_to_settle(self, tried: int) -> Floats:
        """How many more bets at the expected yield would give a verdict. NaN if it is over `LOOK_AHEAD_BETS`."""
        bets, value, z = np.maximum(self.bets, 1), np.nan_to_num(self.value), -NormalDist().inv_cdf(TAIL / tried)

        def settled(log_more: Floats) -> Bools:
            times = 1 + np.exp(log_more) / bets
            later = replace(
                self,
                results=self.results.continued(times, value),
                close=self.close.continued(times, self.close.value),
                gap=self.gap.continued(times, value - self.close.value),
                rest=self.rest.continued(times, value),
            )
            edge = (later.chance_of_no_edge < TAIL) & (later.value > z * later._sampling_error)
            return np.asarray(edge | (later.chance_below(0) > 1 - TAIL))

        most = np.full(bets.shape, math.log(LOOK_AHEAD_BETS))
        return np.where(settled(most), np.exp(_bisected(settled, np.zeros_like(most), most)), np.nan)

    @property
    def _sampling_error(self) -> Floats:
        weight, k, _, _ = self._posterior
        k = (weight * k).sum(axis=0)
        judged = k**2 * self.gap.variance + self.close.variance
        return np.asarray(np.sqrt(self.share**2 * judged + (1 - self.share) ** 2 * self.rest.variance))


def _bisected(reached: Callable[[Floats], Bools], low: Floats, high: Floats) -> Floats:
    """Where a condition that holds at `high` begins to."""
    for _ in range(16):
        middle = (low + high) / 2
        there = reached(middle)
        low, high = np.where(there, low, middle), np.where(there, middle, high)
    return high
