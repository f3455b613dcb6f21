"""A table of prices, which is mostly empty since bookmakers come and go."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.dataset import Dataset
from ..core.prices import Prices
from ..core.quotes import in_batches

BLOCK = 4096  # rows


class Block(NamedTuple):
    """`values` has the columns that hold any price, and last an empty one. `columns` maps the table's to them."""

    columns: Ints
    values: Floats


class PackedTable:
    """Rows are read as from the whole table. A block that is not there is all NaN."""

    def __init__(self, shape: tuple[int, int]) -> None:
        self.shape, self.dtype = shape, np.dtype(float)
        self.blocks: dict[int, Block] = {}  # by their first rows

    def __getitem__(self, rows: slice | Ints) -> Floats:
        table = np.empty((rows.stop - rows.start if isinstance(rows, slice) else len(rows), self.shape[1]))
        for first, inside, among in _by_block(rows):
            if block := self.blocks.get(first):
                table[among] = block.values[inside].take(block.columns, axis=1)
            else:
                table[among] = np.nan
        return table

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


def packed_prices(data: Dataset, moment: float) -> tuple[Prices, PackedTable]:
    """The layout of `data.prices(moment)`, and its table."""
    quotes = data.quotes_at(moment)
    layout = Prices.of({listing: each[:0] for listing, each in quotes.items()}, data.markets, 0)
    table = PackedTable((len(data), layout.table.shape[1]))
    for first, batch in in_batches(quotes, BLOCK).items():
        own = {listing: replace(each, match=each.match - first) for listing, each in batch.items()}
        prices, columns = (
            Prices.of(own, data.markets, min(BLOCK, len(data) - first), spare=1),
            np.full(table.shape[1], -1),
        )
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
        for number in np.flatnonzero(np.bincount(block)).tolist():
            among = np.flatnonzero(block == number)
            yield number * BLOCK, inside[among], among
