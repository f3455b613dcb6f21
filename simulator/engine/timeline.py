"""The data, sorted by when each fact becomes known and cut into matchdays."""

import hashlib
import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Dates, Floats, Ints
from ..core.devig import devig
from ..core.prices import SHARPEST
from ..core.settlement import Market
from ..data.dataset import Dataset

Period = Literal["round", "date"]
Moment = Literal["early", "close"]


@dataclass(frozen=True)
class Timeline:
    before: dict[str, NDArray[Any]]  # known when a match's matchday opens
    after: dict[str, NDArray[Any]]  # known when it is over
    books: Mapping[str, Mapping[tuple[Market, str], int]]
    labels: Mapping[str, tuple[str, ...]]
    matchday: Ints  # of each match, counted from 0
    decision: Ints  # within its matchday: the matches of a higher one are shown later, with no new results

    @classmethod
    def of(cls, data: Dataset, period: Period = "round", at: Moment = "early", closing: str = SHARPEST) -> Self:
        offered = data.offered(at)
        clubs = zip(data.country.repeat(2), np.stack([data.home, data.away], axis=1).ravel(), strict=True)
        home_id, away_id = _numbered(clubs).reshape(-1, 2).T
        close, early = market_probabilities(data, closing)
        before = {name: getattr(data, name) for name in ("date", "league", "season", "home", "away")}
        before |= {"id": np.arange(len(data)), "league_id": _numbered(data.league), "odds": offered.table}
        before |= {"home_id": home_id.copy(), "away_id": away_id.copy(), "extra": _matrix(data.extra, len(data))}
        home_goals, away_goals = (np.nan_to_num(goals).astype(np.int64) for goals in (data.home_goals, data.away_goals))
        after = {
            "home_goals": home_goals,
            "away_goals": away_goals,
            "outcome": 1 - np.sign(home_goals - away_goals),
            "played": data.played,
            "awarded": data.awarded,
            "market": np.where(np.isnan(close), early, close),
            "closing": data.closing.table,
            "stats": _matrix(data.stats, len(data)),
        }
        books = {"odds": offered.books, "closing": data.closing.books}
        labels = {"extra": tuple(data.extra), "stats": tuple(data.stats)}
        matchday = np.unique(periods(data.date, period), return_inverse=True)[1]
        return cls(before, after, books, labels, matchday, decisions(data.date, matchday, home_id, away_id, at))

    def __len__(self) -> int:
        return len(self.matchday)

    @cached_property
    def matchdays(self) -> list[slice]:
        starts = np.flatnonzero(np.diff(self.matchday, prepend=-1)).tolist()
        return [slice(start, stop) for start, stop in itertools.pairwise([*starts, len(self)])]

    def decisions(self, matchday: slice) -> list[slice | Ints]:
        """A matchday's matches, in the groups in which they are forecast and bet on."""
        decision = self.decision[matchday]
        if decision.min() == decision.max():
            return [matchday]
        return [matchday.start + np.flatnonzero(decision == each) for each in np.unique(decision)]

    def digest(self) -> str:
        """A hash of everything that a forecaster could see."""
        digest = hashlib.sha256(repr((self.books, self.labels)).encode())
        for column in (self.matchday, self.decision, *self.before.values(), *self.after.values()):
            text = column.dtype == object
            digest.update("\0".join(column).encode() if text else np.ascontiguousarray(column).view(np.uint8).data)
        return digest.hexdigest()


def periods(dates: Dates, period: Period) -> Ints:
    """A number that is the same for the dates of one matchday. Rounds are Friday to Monday and Tuesday to Thursday."""
    days = dates.astype(np.int64)
    week, since_friday = np.divmod(days - 1, 7)  # day 1, 2 January 1970, was a Friday
    return days if period == "date" else 2 * week + (since_friday >= 4)


def decisions(dates: Dates, matchday: Ints, home: Ints, away: Ints, at: Moment) -> Ints:
    """No price may be seen before it can have been set.

    A closing price is set on the day of its match. An early one may have been set after a club's previous match, and
    would then give away how that match went, so it too waits for its day.
    """
    days: Ints = (dates - dates[0]).astype(np.int64) + 1
    if at == "close":
        return days
    appearances = (matchday[:, None] * 2 * len(dates) + np.column_stack([home, away])).ravel()
    is_first = np.zeros(len(appearances), bool)
    is_first[np.unique(appearances, return_index=True)[1]] = True
    return np.where(is_first.reshape(-1, 2).all(axis=1), 0, days)


def market_probabilities(data: Dataset, closing: str) -> tuple[Floats, Floats]:
    """The margin-free 1X2 probabilities at the close, and those of the sharpest early prices."""
    close, early = data.closing.reference(closing, "1x2"), data.early.reference(SHARPEST, "1x2")
    return devig(close), devig(early)


def _numbered(names: Iterable[Hashable]) -> Ints:
    """By first appearance, so that a number says nothing about who is still to come."""
    numbers: dict[Hashable, int] = defaultdict(itertools.count().__next__)
    return np.fromiter(map(numbers.__getitem__, names), np.intp)


def _matrix(columns: Mapping[str, Floats], rows: int) -> Floats:
    return np.stack(list(columns.values()), axis=1) if columns else np.empty((rows, 0))
