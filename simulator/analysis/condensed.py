"""All that a large sweep keeps of most variants: their totals by matchday, compressed."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa

from ..core.arrays import Bools, Dates, Floats, Ints, slice_if_possible

# Each of these is stored as what it lacks of another, which is mostly nothing.
_STORED_AGAINST = {"covered": "staked", "covered_profit": "profit", "level.judged": "level.bets"}


def packed(values: Floats) -> bytes:
    """A .npy file in Zstandard. Whole numbers, such as counts and cents, stay exact. Others keep seven digits."""
    whole, file = np.array_equal(values, np.rint(values)), pa.BufferOutputStream()
    kind = np.min_scalar_type(-int(np.abs(values).max(initial=0)) - 1) if whole else np.float32
    with pa.CompressedOutputStream(file, "zstd") as stream:
        np.save(stream, values.astype(kind, order="F"))
    return bytes(file.getvalue())


def unpacked(data: bytes) -> Floats:
    with pa.CompressedInputStream(pa.BufferReader(data), "zstd") as stream:
        return np.asarray(np.load(io.BytesIO(stream.read())), float)


@dataclass(frozen=True)
class Condensed:
    """Some strategies that had the same matchdays.

    Attributes:
        dates: The last of each matchday.
        sums: Arrays [matchday, strategy], by the names that `MatchdayTotals` gives them.
        figures: The few that take each bet to work out, for each strategy.
    """

    names: list[str]
    dates: Dates
    sums: dict[str, bytes]
    figures: dict[str, Floats]

    @classmethod
    def of(cls, names: list[str], dates: Dates, sums: Mapping[str, Floats], figures: dict[str, Floats]) -> Self:
        stored = {
            name: packed(sums[_STORED_AGAINST[name]] - each if name in _STORED_AGAINST else each)
            for name, each in sums.items()
        }
        return cls(names, dates, stored, figures)

    def sum(self, name: str) -> Floats:
        values = unpacked(self.sums[name])
        return self.sum(_STORED_AGAINST[name]) - values if name in _STORED_AGAINST else values

    def regrouped(self, name: str, dates: Dates, columns: Ints) -> Floats:
        """Some strategies' sums on other matchdays, of which each of their own lies in one."""
        own = self.sum(name)[:, slice_if_possible(columns)]
        if np.array_equal(dates, self.dates):
            return own
        found = np.zeros((len(dates), len(columns)))
        np.add.at(found, dates.searchsorted(self.dates), own)
        return found

    def on_matchdays(self, matchdays: Bools) -> Self:
        """The figures that take each bet are then unknown."""
        sums = {name: packed(unpacked(each)[matchdays]) for name, each in self.sums.items()}
        figures = dict.fromkeys(self.figures, np.full(len(self.names), np.nan))
        return replace(self, dates=self.dates[matchdays], sums=sums, figures=figures)
