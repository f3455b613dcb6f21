"""A wide table in blocks of rows. The history shares those that are wholly past, and copies only the latest."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.dataset import Dataset
from ..core.prices import Prices
from ..core.quotes import in_batches

BLOCK = 4096  # rows
ALL = slice(None)


class Block(NamedTuple):
    """`columns` says where each of the table's is in `values`. Equal ones, such as empty ones, may share a place."""

    columns: Ints
    values: Floats


class PackedTable:
    """Rows are read and written as in the whole table. A block that is not there is all NaN."""

    def __init__(self, rows: int, columns: int) -> None:
        self.shape, self.dtype = (rows, columns), np.dtype(float)
        self.blocks: dict[int, Block] = {}  # by their first rows

    def __getitem__(self, rows: slice | Ints) -> Floats:
        return self.take(rows, ALL)

    def take(self, rows: slice | Ints, columns: slice | Ints) -> Floats:
        parts = []
        for first, inside, among in _by_block(rows):
            if block := self.blocks.get(first):
                parts.append((among, block.values[inside].take(block.columns[columns], axis=1)))
        count = rows.stop - rows.start if isinstance(rows, slice) else len(rows)
        if parts and len(parts[0][1]) == count:
            return parts[0][1]
        table = np.full((count, len(np.arange(self.shape[1])[columns])), np.nan)
        for among, values in parts:
            table[among] = values
        return table

    def put(self, rows: slice | Ints, columns: slice, values: Floats) -> None:
        for first, inside, among in _by_block(rows):
            if first not in self.blocks:
                shape = min(BLOCK, self.shape[0] - first), self.shape[1]
                self.blocks[first] = Block(np.arange(self.shape[1]), np.full(shape, np.nan))
            self.blocks[first].values[inside, columns] = values[among]

    def pack(self, since: int) -> None:
        """From this row on, let the equal columns of a block share one. Nothing can be `put` afterwards."""
        for first, (_, values) in self.blocks.items():
            if first >= since:
                seen: dict[bytes, int] = {}
                same = [seen.setdefault(column.tobytes(), at) for at, column in enumerate(values.T.copy())]
                kept, columns = np.unique(same, return_inverse=True)
                self.blocks[first] = Block(columns, values.take(kept, axis=1))

    def blank(self) -> "PackedTable":
        return PackedTable(*self.shape)

    def copy(self, source: "PackedTable", rows: slice | Ints) -> None:
        """Take over some rows of a table of the same shape."""
        for first, inside, _ in _by_block(rows):
            theirs, ours = source.blocks.get(first), self.blocks.get(first)
            if theirs is not None and theirs is not ours:
                if ours is None:
                    ours = self.blocks[first] = Block(theirs.columns, np.full(theirs.values.shape, np.nan))
                ours.values[inside] = theirs.values[inside]

    def share(self, source: "PackedTable", rows: slice) -> None:
        """Take over, without a copy, the blocks whose last row is among these."""
        for first in range(rows.start - rows.start % BLOCK, rows.stop - BLOCK + 1, BLOCK):
            if first in source.blocks:
                self.blocks[first] = source.blocks[first]


@dataclass(frozen=True)
class ColumnRange:
    """Some neighbouring columns of a table."""

    table: PackedTable
    columns: slice

    def __getitem__(self, rows: slice | Ints) -> Floats:
        return self.table.take(rows, self.columns)

    def __setitem__(self, rows: slice | Ints, values: Floats) -> None:
        self.table.put(rows, self.columns, values)


def column_ranges(rows: int, widths: list[int]) -> list[ColumnRange]:
    """Those of one new table."""
    table = PackedTable(rows, sum(widths))
    return [ColumnRange(table, slice(*ends)) for ends in pairwise(accumulate(widths, initial=0))]


def packed_prices(data: Dataset, moment: float) -> tuple[Prices, PackedTable]:
    """The layout of `data.prices(moment)`, and its table."""
    quotes = data.quotes_at(moment)
    layout = Prices.of({listing: each[:0] for listing, each in quotes.items()}, data.markets, 0)
    table = PackedTable(len(data), layout.table.shape[1])
    for first, batch in in_batches(quotes, BLOCK).items():
        own = {listing: replace(each, match=each.match - first) for listing, each in batch.items()}
        prices = Prices.of(own, data.markets, min(BLOCK, len(data) - first), spare=1)
        columns = np.full(table.shape[1], -1)
        for book, at in prices.books.items():
            columns[layout.books[book]] = range(at.start, at.stop)
        table.blocks[first] = Block(columns, prices.table)
    return layout, table


def _by_block(rows: slice | Ints) -> Iterator[tuple[int, slice | Ints, slice | Ints]]:
    """For each block that holds any of the rows: its first row, and where they are in it and among the rows."""
    if isinstance(rows, slice):
        for first in range(rows.start - rows.start % BLOCK, rows.stop, BLOCK):
            start, stop = max(rows.start, first), min(rows.stop, first + BLOCK)
            yield first, slice(start - first, stop - first), slice(start - rows.start, stop - rows.start)
    else:
        block, inside = np.divmod(rows, BLOCK)
        numbers = set(block.tolist())
        for number in numbers:
            among = np.flatnonzero(block == number) if len(numbers) > 1 else ALL
            yield number * BLOCK, inside[among], among
