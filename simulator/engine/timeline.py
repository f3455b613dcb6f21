"""The data, sorted by when each fact becomes known."""

import itertools
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.dataset import MATCH_COLUMNS, Dataset
from ..core.devig import devig
from ..core.markets import result_market
from ..core.prices import Prices
from ..core.quotes import BACK, CLOSE, EARLY, OPENING, SHARPEST
from .clock import Clock, Period
from .packed import packed_prices
from .pauses import Pause, pauses_of, running_digests


@dataclass(frozen=True)
class Timeline:
    """Columns with a row for each match: those known at its decision, and those known with its result."""

    clock: Clock
    before: dict[str, Any]  # arrays, and for prices packed tables
    after: dict[str, Any]
    prices: Mapping[str, Prices]  # the layout of each column of prices
    labels: Mapping[str, tuple[str, ...]]  # the names in each column of facts

    @classmethod
    def of(cls, data: Dataset, period: Period = "round", moment: float = EARLY, closing: str = SHARPEST) -> Self:
        """`data` has no timed quotes: see `snapshots`."""
        names = zip(data.country.repeat(2), np.stack([data.home, data.away], axis=1).ravel(), strict=True)
        clubs = _numbered_in_order(names).reshape(-1, 2)
        clock, prices = Clock.of(data, clubs, period, moment), {"closing": packed_prices(data, CLOSE)}
        prices["odds"] = prices["closing"] if moment == CLOSE else packed_prices(data, EARLY)
        if moment != EARLY:
            has_opening = any(listing.side == BACK for listing in data.quotes_at(OPENING))
            prices["opening"] = packed_prices(data, OPENING if has_opening else EARLY)
        extra = _matrix(data.extra, len(data))
        extra[clock.follows_open_match] = np.nan  # a rating, say, would reflect how that match went
        before = {name: getattr(data, name) for name in (*MATCH_COLUMNS, "kickoff", "neutral")}
        before |= {"id": np.arange(len(data)), "league_id": _numbered_in_order(data.league), "extra": extra}
        before |= {"home_id": clubs[:, 0].copy(), "away_id": clubs[:, 1].copy()}
        before |= {name: table for name, (_, table) in prices.items() if name != "closing"}
        home_goals, away_goals = (np.nan_to_num(goals).astype(np.int64) for goals in (data.home_goals, data.away_goals))
        close, early = market_probabilities(data, closing)
        after = {
            "home_goals": home_goals,
            "away_goals": away_goals,
            "half_time_home_goals": data.half_time_home_goals,
            "half_time_away_goals": data.half_time_away_goals,
            "outcome": 1 - np.sign(home_goals - away_goals),
            "played": data.played,
            "awarded": data.awarded,
            "market": np.where(np.isnan(close), early, close),
            "closing": prices["closing"][1],
            "stats": _matrix(data.stats, len(data)),
        }
        layouts = {name: layout for name, (layout, _) in prices.items()}
        return cls(clock, before, after, layouts, {"extra": tuple(data.extra), "stats": tuple(data.stats)})

    def __len__(self) -> int:
        return len(self.clock.matchday)

    @cached_property
    def pauses(self) -> list[Pause]:
        return pauses_of(self.clock)

    def pause_before(self, scope: Bools) -> Pause:
        """The last at which no match in scope has been shown."""
        return self.pauses[bisect_right(self.pauses, int(scope.argmax()), key=lambda pause: pause.opened) - 1]

    @cached_property
    def digests(self) -> list[str]:
        """At each pause, a hash of everything that a forecaster could have seen by then."""
        layout = self.prices, self.labels, [(name, each.dtype.str) for name, each in (self.before | self.after).items()]
        return running_digests(layout, self.clock, self.pauses, self.before.values(), self.after.values())


def market_probabilities(data: Dataset, closing: str) -> tuple[Floats, Floats]:
    """The margin-free chances of home, draw and away at the close, and by the sharpest early prices."""
    result = result_market(data.markets).type
    return devig(data.reference(CLOSE, closing, result)), devig(data.reference(EARLY, SHARPEST, result))


def _numbered_in_order(names: Iterable[Hashable]) -> Ints:
    """By first appearance, so that a number says nothing about who is still to come."""
    numbers: dict[Hashable, int] = defaultdict(itertools.count().__next__)
    return np.fromiter(map(numbers.__getitem__, names), np.intp)


def _matrix(columns: Mapping[str, Floats], rows: int) -> Floats:
    return np.stack(list(columns.values()), axis=1) if columns else np.empty((rows, 0))
