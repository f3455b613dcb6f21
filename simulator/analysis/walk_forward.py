"""What picking the best variant is really worth: choose each season's from the earlier seasons alone."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import partial
from itertools import combinations
from math import isnan, nan
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field

from ..core.arrays import Floats
from ..core.options import Options
from .bootstrap import Bootstrap, ratio
from .expected import ExpectedYield
from .forecasts import ForecastScores, rps
from .totals import MatchdayTotals
from .verdicts import MIN_BETS

Measure = Literal["level_yield", "rps"]
CHOSEN = "chosen-each-season"  # the name of the strategy that follows the choices
MANY = 5000  # variants
LEAST = 30  # bets or matches: nobody would choose a variant on fewer


class Choosing(Options):
    """How each season's variant is chosen from the seasons before it."""

    by: Literal["expected_yield", "clv", "yield"] = Field(
        default="expected_yield", description="What the variants compete on, at level stakes."
    )
    min_bets: int | None = Field(
        default=None,
        ge=LEAST,
        description="The bets that a variant needs. Default: 200, or half the busiest variant's if that is less.",
    )


@dataclass(frozen=True)
class Candidates:
    """Arrays are [matchday, variant]. Forecasters have no money.

    Attributes:
        by: What they compete on. `gain / weight` is that figure, with a sign such that higher is better.
        merit: The same [season, variant] as it stood at the end of each season; −∞ if it could not be chosen.
        profit, staked: [season, variant].
        total, count: Their ratio is `measure`, in which the outcome is told.
    """

    measure: Measure
    by: str
    names: list[str]
    gain: Floats
    weight: Floats
    merit: Floats
    total: Floats
    count: Floats
    profit: Floats
    staked: Floats

    @classmethod
    def of_strategies(cls, totals: MatchdayTotals, names: list[str], rule: Choosing) -> Self:
        index, so_far = pd.Index(names), partial(_by_the_end_of_each_season, totals)
        # Seven digits are enough for a sweep that would not otherwise fit.
        daily = np.empty((4, len(totals.dates), len(names)), np.float32 if len(names) > MANY else float)
        seasonal = np.empty((4, len(totals.spans), len(names)))
        for block in totals.blocks():
            at, level = index.get_indexer(pd.Index(block.names)), block.level
            if rule.by == "expected_yield":
                gain, weight = ExpectedYield.of(level).by_matchday(level), level.bets
                figure = ExpectedYield.of(level, so_far).value
            else:
                gain, weight = (level.expected, level.judged) if rule.by == "clv" else (level.profit, level.bets)
                figure = ratio(so_far(gain), so_far(weight))
            money = (_by_season(totals, each) for each in (block.profit, block.staked))
            daily[..., at[at >= 0]] = np.stack([gain, weight, level.profit, level.bets])[..., at >= 0]
            seasonal[..., at[at >= 0]] = np.stack([np.where(block.solvent, figure, -np.inf), so_far(weight), *money])[
                ..., at >= 0
            ]
        (gain, weight, total, count), (figure, size, profit, staked) = daily, seasonal
        merit = np.where(_enough(size, rule.min_bets), figure, -np.inf)
        return cls("level_yield", rule.by, names, gain, weight, merit, total, count, profit, staked)

    @classmethod
    def of_forecasters(cls, forecasts: ForecastScores, columns: Mapping[str, int], totals: MatchdayTotals) -> Self:
        """On the matches that all of them forecast, leaving out any that forecast none."""
        scores = forecasts.scores(rps)
        columns = {name: at for name, at in columns.items() if np.isfinite(scores[:, at]).any()}
        scores = scores[:, list(columns.values())]
        total, count = forecasts.by_matchday(np.where(np.isfinite(scores).all(axis=1, keepdims=True), scores, nan))
        merit = _merit(*(_by_the_end_of_each_season(totals, each) for each in (-total, count)))
        no_money = np.zeros(merit.shape)
        return cls("rps", "rps", list(columns), -total, count, merit, total, count, no_money, no_money)

    def value(self, days: Any, variants: Any) -> float:
        return float(ratio(*(each[days, variants].sum(dtype=float) for each in (self.total, self.count))))


def _by_season(totals: MatchdayTotals, values: Floats) -> Floats:
    return np.array([values[span[0] : span[-1] + 1].sum(axis=0) for span in totals.spans])


def _by_the_end_of_each_season(totals: MatchdayTotals, values: Floats) -> Floats:
    return _by_season(totals, values).cumsum(axis=0)


def _enough(counts: Floats, least: int | None = None) -> Any:
    """Whether each variant's record, [..., variant], is long enough to choose it by."""
    return counts >= (least or np.clip(counts.max(axis=-1, keepdims=True, initial=0) / 2, LEAST, MIN_BETS))


def _merit(top: Floats, bottom: Floats) -> Floats:
    return np.where(_enough(bottom), ratio(top, bottom), -np.inf)


@dataclass(frozen=True)
class Choice:
    season: int
    variant: str
    earlier: float  # the figure that it was chosen by, on the earlier seasons
    value: float  # its `measure` in this one
    count: int


@dataclass(frozen=True)
class WalkForward:
    """Figures are in `measure`, and NaN where the record is too short."""

    measure: Measure
    by: str  # what the choice went by: `expected_yield`, `clv`, `yield` or `rps`
    variants: int
    overfitting_probability: float
    best: str | None  # with hindsight, over all seasons
    hindsight: float  # its figure on the matchdays that the honest one covers
    honest: float
    honest_low: float
    honest_high: float
    honest_count: int  # bets, or matches
    honest_yield: float  # at the stakes that each chosen variant placed in its own run
    choices: list[Choice]
    next: str | None  # the choice for the season after the last

    def as_json(self) -> dict[str, Any]:
        return asdict(self, dict_factory=lambda items: {key: _known(value) for key, value in items})


def leaders(candidates: Candidates) -> list[int | None]:
    """The variant to follow after each season, if there is one. Of those with the same bets, the one that won most."""
    earned = candidates.profit.cumsum(axis=0)
    best = np.lexsort((-earned, -candidates.merit.round(7)))[:, 0].tolist()
    return [
        variant if np.isfinite(merit[variant]) else None for variant, merit in zip(best, candidates.merit, strict=True)
    ]


def select(candidates: Candidates, totals: MatchdayTotals, best: str | None = None) -> WalkForward:
    """A choice turns over at the new season's first matchday in any league, and knows the matchdays before it.

    `best` is the first in the league table. Without it, it is the last season's leader.
    """
    *followed, last = leaders(candidates)
    chosen, choices = np.full(len(totals.dates), -1), []
    for span, variant, merit in zip(totals.spans[1:], followed, candidates.merit[:-1], strict=True):
        if variant is not None:
            chosen[span] = variant
            choices.append(
                Choice(
                    season=int(totals.seasons[span[0]]),
                    variant=candidates.names[variant],
                    earlier=float(merit[variant]) * (-1 if candidates.by == "rps" else 1),
                    value=candidates.value(span, variant),
                    count=int(candidates.count[span, variant].sum()),
                )
            )
    cells = np.flatnonzero(chosen >= 0), chosen[chosen >= 0]
    total, count = candidates.total[cells][:, None], candidates.count[cells][:, None]
    seasons = tuple(
        np.array([(at, each) for at, each in enumerate(followed, 1) if each is not None], int).reshape(-1, 2).T
    )
    low, high = np.ravel(Bootstrap(len(total)).interval(total, count)).tolist() if choices else (nan, nan)
    following = None if last is None else candidates.names[last]
    best, compared = best or following, cells[0] if choices else slice(None)
    return WalkForward(
        measure=candidates.measure,
        by=candidates.by,
        variants=len(candidates.names),
        overfitting_probability=overfitting(candidates.gain, candidates.weight),
        best=best,
        hindsight=nan if best is None else candidates.value(compared, candidates.names.index(best)),
        honest=candidates.value(*cells),
        honest_low=low,
        honest_high=high,
        honest_count=int(count.sum()),
        honest_yield=float(ratio(candidates.profit[seasons].sum(), candidates.staked[seasons].sum())),
        choices=choices,
        next=following,
    )


def _known(value: Any) -> Any:
    return None if isinstance(value, float) and isnan(value) else value


BLOCKS = 12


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
    sums = np.vstack([np.add.reduceat(values, starts, dtype=float) for values in (top, bottom)])
    sums = np.unique(sums[:, bottom.any(axis=0)], axis=1)
    halves = np.array([np.isin(range(BLOCKS), half) for half in combinations(range(BLOCKS), BLOCKS // 2)], float)
    failed = np.concatenate([_failures(some, *np.split(sums, 2)) for some in np.array_split(halves, 12)])
    return float(failed.mean()) if len(failed) else nan


def _failures(halves: Floats, tops: Floats, bottoms: Floats) -> Floats:
    """For each half on which there is a choice, whether its best variant fails on the other."""
    # Rounded, so that variants with the same bets in a half tie there, whatever the order of summing.
    inside = _merit(halves @ tops, halves @ bottoms).round(12)
    outside = ratio((1 - halves) @ tops, (1 - halves) @ bottoms).round(12)
    chosen = outside[np.arange(len(halves)), inside.argmax(axis=1), None]
    lead = (outside < chosen).sum(axis=1) - (outside > chosen).sum(axis=1)
    failed = np.where(np.isnan(chosen[:, 0]), 1, (1 - np.sign(lead)) / 2)
    return np.asarray(failed[np.isfinite(inside).sum(axis=1) > 1])
