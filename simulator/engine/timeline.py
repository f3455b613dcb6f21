"""The data, sorted by when each fact becomes known."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any, Self

import numpy as np

from ..core.arrays import Bools, Floats
from ..core.dataset import MATCH_COLUMNS, Dataset
from ..core.prices import Prices
from ..core.quotes import BACK, CLOSE, EARLY, OPENING, SHARPEST
from ..core.table import grouped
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
        # By first appearance, so that a number says nothing about who is still to come.
        names = np.stack([data.home, data.away], axis=1).ravel()
        clubs = grouped(grouped(data.country)[0].repeat(2), names)[0].astype(np.intp).reshape(-1, 2)
        clock, prices = Clock.of(data, clubs, period, moment), {"closing": packed_prices(data, CLOSE)}
        prices["odds"] = prices["closing"] if moment == CLOSE else packed_prices(data, EARLY)
        if moment != EARLY:
            has_opening = any(listing.side == BACK for listing in data.quotes_at(OPENING))
            prices["opening"] = packed_prices(data, OPENING if has_opening else EARLY)
        extra = _matrix(data.extra, len(data))
        extra[clock.follows_open_match] = np.nan  # a rating, say, would reflect how that match went
        before = {name: getattr(data, name) for name in (*MATCH_COLUMNS, "kickoff", "neutral")}
        before |= {"id": np.arange(len(data)), "league_id": grouped(data.league)[0].astype(np.intp), "extra": extra}
        before |= {"home_id": clubs[:, 0].copy(), "away_id": clubs[:, 1].copy()}
        before |= {name: table for name, (_, table) in prices.items() if name != "closing"}
        home_goals, away_goals = (np.nan_to_num(goals).astype(np.int64) for goals in (data.home_goals, data.away_goals))
        close, early = data.fair(CLOSE, closing), data.fair(EARLY, SHARPEST)
        after = {
            "home_goals": home_goals,
            "away_goals": away_goals,
            "half_time_home_goals": data.half_time_home_goals,
            "half_time_away_goals": data.half_time_away_goals,
            "outcome": data.outcome,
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
        return list(pauses_of(self.clock))

    def pause_before(self, in_scope: Bools) -> Pause:
        """The last at which no match in scope has been shown."""
        first = int(in_scope.argmax())
        return max(takewhile(lambda pause: pause.opened <= first, pauses_of(self.clock)))

    @cached_property
    def digests(self) -> list[str]:
        """At each pause, a hash of everything that a forecaster could have seen by then."""
        layout = self.prices, self.labels, [(name, each.dtype.str) for name, each in (self.before | self.after).items()]
        return running_digests(layout, self.clock, self.pauses, self.before.values(), self.after.values())


def _matrix(columns: Mapping[str, Floats], rows: int) -> Floats:
    return np.stack(list(columns.values()), axis=1) if columns else np.empty((rows, 0))
