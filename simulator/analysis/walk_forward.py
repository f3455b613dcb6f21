"""What picking the best variant is really worth: choose each season's from the earlier seasons alone."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from itertools import combinations
from math import isnan, nan
from typing import Any, Literal, Self

import numpy as np

from ..core.arrays import Bools, Floats
from .bootstrap import Bootstrap, ratio
from .forecasts import ForecastScores, rps
from .totals import MatchdayTotals

Measure = Literal["level_yield", "rps"]


@dataclass(frozen=True)
class Candidates:
    """Arrays are [matchday, variant]. Forecasters have no money."""

    measure: Measure
    names: list[str]
    total: Floats
    count: Floats
    profit: Floats
    staked: Floats
    solvent: Bools  # before the matchday

    @classmethod
    def of_strategies(cls, totals: MatchdayTotals, columns: Mapping[str, int]) -> Self:
        at = list(columns.values())
        sums = (values[:, at] for values in (totals.level_profit, totals.bets, totals.profit, totals.staked))
        total, count, profit, staked = sums
        return cls("level_yield", list(columns), total, count, profit, staked, totals.solvent[:, at])

    @classmethod
    def of_forecasters(cls, forecasts: ForecastScores, columns: Mapping[str, int]) -> Self:
        """On the matches that all of them forecast, leaving out any that forecast none."""
        scores = forecasts.scores(rps)
        columns = {name: at for name, at in columns.items() if np.isfinite(scores[:, at]).any()}
        scores = scores[:, list(columns.values())]
        total, count = forecasts.by_matchday(np.where(np.isfinite(scores).all(axis=1, keepdims=True), scores, nan))
        return cls("rps", list(columns), total, count, 0 * total, 0 * total, np.ones(total.shape, bool))

    @property
    def gain(self) -> Floats:
        return -self.total if self.measure == "rps" else self.total

    def leader(self, before: int, allowed: Bools | bool = True) -> int | None:
        """The best on the first matchdays. Of variants with the same bets, the one whose stakes earned most."""
        merits = np.where(allowed, merit(self.gain[:before].sum(axis=0), self.count[:before].sum(axis=0)), -np.inf)
        best = int(np.lexsort((-self.profit[:before].sum(axis=0), -merits))[0])
        return best if np.isfinite(merits[best]) else None

    def value(self, days: Any, variants: Any) -> float:
        return float(ratio(self.total[days, variants].sum(), self.count[days, variants].sum()))


@dataclass(frozen=True)
class Choice:
    season: int
    variant: str
    earlier: float  # its figure on the earlier seasons
    value: float  # and in this one
    count: int


@dataclass(frozen=True)
class WalkForward:
    """Figures are in `measure`, and NaN where the record is too short."""

    measure: Measure
    variants: int
    overfitting_probability: float
    best: str | None  # with hindsight, over all seasons
    hindsight: float
    honest: float
    honest_low: float
    honest_high: float
    honest_count: int  # bets, or matches
    honest_yield: float  # at the stakes that each chosen variant placed in its own run
    choices: list[Choice]

    def as_json(self) -> dict[str, Any]:
        return asdict(self, dict_factory=lambda items: {key: _known(value) for key, value in items})


def select(candidates: Candidates, totals: MatchdayTotals) -> WalkForward:
    """A choice turns over at the new season's first matchday in any league, and knows the matchdays before it."""
    chosen, choices = np.full(len(totals.dates), -1), []
    for span in totals.spans[1:]:
        variant = candidates.leader(span[0], candidates.solvent[span[0]])
        if variant is not None:
            chosen[span] = variant
            choices.append(
                Choice(
                    season=int(totals.seasons[span[0]]),
                    variant=candidates.names[variant],
                    earlier=candidates.value(slice(span[0]), variant),
                    value=candidates.value(span, variant),
                    count=int(candidates.count[span, variant].sum()),
                )
            )
    cells = np.flatnonzero(chosen >= 0), chosen[chosen >= 0]
    total, count = candidates.total[cells][:, None], candidates.count[cells][:, None]
    low, high = np.ravel(Bootstrap(len(total)).interval(total, count)).tolist() if choices else (nan, nan)
    best = candidates.leader(len(chosen))
    return WalkForward(
        measure=candidates.measure,
        variants=len(candidates.names),
        overfitting_probability=overfitting(candidates.gain, candidates.count),
        best=None if best is None else candidates.names[best],
        hindsight=nan if best is None else candidates.value(slice(None), best),
        honest=candidates.value(*cells),
        honest_low=low,
        honest_high=high,
        honest_count=int(count.sum()),
        honest_yield=float(ratio(candidates.profit[cells].sum(), candidates.staked[cells].sum())),
        choices=choices,
    )


def _known(value: Any) -> Any:
    return None if isinstance(value, float) and isnan(value) else value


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
