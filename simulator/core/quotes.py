"""Who offered what odds, and when.

A moment is a number of seconds before kick-off. Two stand for prices that have no time: `EARLY` and `CLOSE`.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints, Rows, across, starts_of_runs
from .markets import Market

EARLY, CLOSE = math.inf, 0.0
BACK, LAY = "back", "lay"
AVERAGE, BEST, SHARPEST, UNNAMED = "average", "best", "sharpest", "bookmaker"
PINNACLE, EXCHANGE = "pinnacle", "betfair-exchange"
_SECONDS = {"m": 60, "h": 3600, "d": 86400}


def moment_named(name: str) -> float:
    """From `early`, `close`, or a time before kick-off such as `90m`, `24h` or `2d`."""
    if name in ("early", "close"):
        return EARLY if name == "early" else CLOSE
    if time := re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([mhd])", name):
        return round(float(time[1]) * _SECONDS[time[2]])
    raise ValueError(f"write early, close, or a time before kick-off such as 90m, 24h or 2d, not '{name}'")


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
        return Quotes(self.match[rows], self.line[rows], self.moment[rows], self.odds[rows])

    @staticmethod
    def concatenate(parts: Sequence["Quotes"]) -> "Quotes":
        return Quotes(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(Quotes)))

    def renumbered(self, new_rows: Ints) -> "Quotes":
        """After the matches have moved to `new_rows`, where −1 leaves one out."""
        moved = replace(self, match=new_rows[self.match])
        return moved if (moved.match >= 0).all() else moved[moved.match >= 0]

    def as_of(self, moment: float) -> "Quotes":
        """What stood at a moment, at each line. A price with no time is seen only at its own moment."""
        timed = (self.moment > CLOSE) & (self.moment < EARLY)
        if not timed.any():
            return self if (self.moment == moment).all() else self[self.moment == moment]
        known = np.flatnonzero((self.moment == moment) | timed & (self.moment > moment))
        known = known[np.lexsort((self.moment[known], self.line[known], self.match[known]))]
        latest = self[known[starts_of_runs(self.match[known], self.line[known])]]
        return latest[~np.isnan(across(np.fmax, latest.odds))]

    def main_line(self, market: Market) -> "Quotes":
        """Of one moment's quotes, one for each match."""
        if not market.has_line or np.bincount(self.match, minlength=1).max() <= 1:
            return self
        uneven = np.nan_to_num(np.ptp(1 / self.odds, axis=1), nan=1)
        distance = uneven if market.usual_line is None else np.abs(self.line - market.usual_line)
        order = np.lexsort((self.line, distance, self.match))
        return self[order[starts_of_runs(self.match[order])]]
