"""Who offered what odds, and when.

A moment is a number of seconds before kick-off. Three stand for prices that have no time: `EARLY`, `CLOSE`, and
`OPENING`, which is the first that was known.
"""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .arrays import Bools, Floats, Ints, Rows, across, starts_of_runs
from .markets import Market

EARLY, CLOSE, OPENING = math.inf, 0.0, -math.inf
BACK, LAY = "back", "lay"
AVERAGE, BEST, SHARPEST, UNNAMED = "average", "best", "sharpest", "bookmaker"
PINNACLE, EXCHANGE = "pinnacle", "betfair-exchange"
# Their prices are before commission or fees.
EXCHANGES = frozenset(
    {EXCHANGE, "betdaq", "matchbook", "smarkets", "betopenly", "kalshi", "novig", "polymarket", "prophetx"}
)
EXCHANGE_COMMISSION = 0.05  # Betfair's usual rate
_SECONDS = {"m": 60, "h": 3600, "d": 86400}


def moment_named(name: str) -> float:
    """From `early`, `close`, or a time before kick-off such as `90m`, `24h` or `2d`."""
    if name in ("early", "close"):
        return EARLY if name == "early" else CLOSE
    try:
        return seconds_in(name)
    except ValueError:
        raise ValueError(
            f"write early, close, or a time before kick-off such as 90m, 24h or 2d, not '{name}'"
        ) from None


def seconds_in(span: str) -> int:
    time = re.fullmatch(r"(\d{1,5}(?:\.\d+)?) ?(m|mins?|minutes?|h|hours?|d|days?)", span)
    if not time or (seconds := round(float(time[1]) * _SECONDS[time[2][0]])) < 1:
        raise ValueError(f"write a length of time such as 90m, 24h or 2d, not '{span}'")
    return seconds


class Listing(NamedTuple):
    """One bookmaker's prices on one side of one market."""

    market: str
    bookmaker: str
    side: str = BACK


@dataclass(frozen=True)
class Quotes:
    """A listing's quotes. Each row is a set of prices that stood together: it is never blended with another.

    Attributes:
        match: The match's row in its dataset.
        line: 0 in a market without lines.
        moment: When the quote became known.
        odds: [quote, selection], NaN where there is no price. A row of NaN withdraws the quote before it.
    """

    match: Ints
    line: Floats
    moment: Floats
    odds: Floats

    def __len__(self) -> int:
        return len(self.match)

    def __getitem__(self, rows: Rows) -> "Quotes":
        if isinstance(rows, slice):
            return Quotes(self.match[rows], self.line[rows], self.moment[rows], self.odds[rows])
        at = np.flatnonzero(rows) if rows.dtype == bool else rows
        return Quotes(self.match[at], self.line[at], self.moment[at], self.odds.take(at, axis=0))

    @staticmethod
    def concatenate(parts: Sequence["Quotes"]) -> "Quotes":
        if len(parts) == 1:
            return parts[0]
        return Quotes(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(Quotes)))

    def renumbered(self, new_rows: Ints) -> "Quotes":
        """After the matches have moved to `new_rows`, where −1 leaves one out."""
        moved = replace(self, match=new_rows[self.match])
        return moved if (moved.match >= 0).all() else moved[moved.match >= 0]

    @property
    def timed(self) -> Bools:
        return np.asarray((self.moment > CLOSE) & (self.moment < EARLY))

    def as_of(self, moment: float, max_age: float = math.inf) -> "Quotes":
        """What stood at a moment, at each line. A price with no time is seen only at its own moment."""
        if math.isinf(moment) or not (timed := self.timed).any():
            return self.exactly_at(moment)
        known = self[(self.moment == moment) | timed & (self.moment > moment) & (self.moment <= moment + max_age)]
        return known._at_each_line(known.moment)

    def exactly_at(self, moment: float) -> "Quotes":
        """They mostly lie together, and are then not copied."""
        exact = self.moment == moment
        first, count = int(exact.argmax()) if len(self) else 0, np.count_nonzero(exact)
        return self[first : first + count] if exact[first : first + count].all() else self[exact]

    def in_batches(self, size: int) -> dict[int, "Quotes"]:
        """For each `size` matches that have any quotes, by the first of those matches."""
        ordered = self if (self.match[1:] >= self.match[:-1]).all() else self[np.argsort(self.match, kind="stable")]
        firsts = np.arange(0, int(ordered.match.max(initial=0)) + size + 1, size).astype(ordered.match.dtype)
        spans = zip(firsts.tolist(), pairwise(ordered.match.searchsorted(firsts).tolist()), strict=False)
        return {first: ordered[start:stop] for first, (start, stop) in spans if start < stop}

    def first(self, moment: float) -> "Quotes":
        """The first timed quote at each line, of those known by a moment."""
        known = self[self.timed & (self.moment >= moment)]
        return known._at_each_line(-known.moment)

    def _at_each_line(self, rank: Floats) -> "Quotes":
        """The row of lowest rank for each match and line, and of equal ones the last, unless it is a withdrawal."""
        lines = np.unique(self.line)
        key = self.match * np.int64(len(lines)) + lines.searchsorted(self.line)
        lowest, row = np.full(key.max(initial=0) + 1, np.inf), np.full(key.max(initial=0) + 1, -1)
        np.minimum.at(lowest, key, rank)
        ties = np.flatnonzero(rank == lowest[key])
        np.maximum.at(row, key[ties], ties)
        chosen = self[row[row >= 0]]
        return chosen[~np.isnan(across(np.fmax, chosen.odds))]

    def at_lines(self, lines: Floats) -> "Quotes":
        """Those at the line that is given for their match."""
        there = self.line == lines[self.match]
        return self if there.all() else self[there]

    def main_line(self, market: Market) -> "Quotes":
        """Of one moment's quotes, one for each match."""
        if not market.has_line or (self.match[1:] > self.match[:-1]).all():
            return self
        uneven = np.nan_to_num(np.ptp(1 / self.odds, axis=1), nan=1)
        distance = uneven if market.usual_line is None else np.abs(self.line - market.usual_line)
        order = np.lexsort((self.line, distance, self.match))
        return self[order[starts_of_runs(self.match[order])]]


def in_batches(quotes: Mapping[Listing, Quotes], size: int) -> dict[int, dict[Listing, Quotes]]:
    """As `Quotes.in_batches`, with the batches and the listings in order."""
    batches: dict[int, dict[Listing, Quotes]] = {}
    for listing in sorted(quotes):
        for first, some in quotes[listing].in_batches(size).items():
            batches.setdefault(first, {})[listing] = some
    return dict(sorted(batches.items()))
