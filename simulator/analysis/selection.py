"""What picking the best variant is really worth: choose each season's from the earlier seasons alone."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from math import isnan, nan
from typing import Any, Literal, Self

import numpy as np

from ..core.arrays import Bools, Floats
from .bootstrap import Bootstrap, ratio
from .daily import Daily
from .forecasts import Scoreboard, rps
from .overfitting import merit, overfitting

Measure = Literal["level_yield", "rps"]


@dataclass(frozen=True)
class Contest:
    """Arrays are [matchday, variant]. Forecasters have no money."""

    measure: Measure
    names: list[str]
    total: Floats
    count: Floats
    profit: Floats
    staked: Floats
    solvent: Bools  # before the matchday

    @classmethod
    def of_strategies(cls, daily: Daily, columns: Mapping[str, int]) -> Self:
        at = list(columns.values())
        sums = (values[:, at] for values in (daily.level_profit, daily.bets, daily.profit, daily.staked))
        total, count, profit, staked = sums
        return cls("level_yield", list(columns), total, count, profit, staked, daily.solvent[:, at])

    @classmethod
    def of_forecasters(cls, board: Scoreboard, columns: Mapping[str, int]) -> Self:
        """On the matches that all of them forecast, leaving out any that forecast none."""
        scores = board.scores(rps)
        columns = {name: at for name, at in columns.items() if np.isfinite(scores[:, at]).any()}
        scores = scores[:, list(columns.values())]
        total, count = board.by_matchday(np.where(np.isfinite(scores).all(axis=1, keepdims=True), scores, nan))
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
class Selection:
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


def select(contest: Contest, daily: Daily) -> Selection:
    """A choice turns over at the new season's first matchday in any league, and knows the matchdays before it."""
    chosen, choices = np.full(len(daily.dates), -1), []
    for span in daily.spans[1:]:
        variant = contest.leader(span[0], contest.solvent[span[0]])
        if variant is not None:
            chosen[span] = variant
            choices.append(
                Choice(
                    season=int(daily.seasons[span[0]]),
                    variant=contest.names[variant],
                    earlier=contest.value(slice(span[0]), variant),
                    value=contest.value(span, variant),
                    count=int(contest.count[span, variant].sum()),
                )
            )
    cells = np.flatnonzero(chosen >= 0), chosen[chosen >= 0]
    total, count = contest.total[cells][:, None], contest.count[cells][:, None]
    low, high = np.ravel(Bootstrap(len(total)).interval(total, count)).tolist() if choices else (nan, nan)
    best = contest.leader(len(chosen))
    return Selection(
        measure=contest.measure,
        variants=len(contest.names),
        overfitting_probability=overfitting(contest.gain, contest.count),
        best=None if best is None else contest.names[best],
        hindsight=nan if best is None else contest.value(slice(None), best),
        honest=contest.value(*cells),
        honest_low=low,
        honest_high=high,
        honest_count=int(count.sum()),
        honest_yield=float(ratio(contest.profit[cells].sum(), contest.staked[cells].sum())),
        choices=choices,
    )


def _known(value: Any) -> Any:
    return None if isinstance(value, float) and isnan(value) else value
