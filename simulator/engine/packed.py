"""A table that is mostly empty, as one of prices is: bookmakers come and go."""

import numpy as np

from ..core.arrays import Floats, Ints

BLOCK = 4096  # rows


class PackedTable:
    """Each block of rows keeps only its columns that are not all NaN. Rows are read as from the whole table."""

    def __init__(self, table: Floats) -> None:
        self.shape, self.dtype, self.size = table.shape, table.dtype, table.size
        self._blocks: list[tuple[Ints, Floats]] = []
        for start in range(0, len(table), BLOCK):
            block = table[start : start + BLOCK]
            columns = np.flatnonzero(~np.isnan(np.fmax.reduce(block, axis=0)))
            self._blocks.append((columns, block.take(columns, axis=1)))

    def __getitem__(self, rows: slice | Ints) -> Floats:
        """Positions must be in rising order."""
        ids = np.arange(rows.start, rows.stop) if isinstance(rows, slice) else rows
        table, done = np.full((len(ids), self.shape[1]), np.nan), 0
        while done < len(ids):
            block = int(ids[done]) // BLOCK
            (columns, values), stop = self._blocks[block], int(ids.searchsorted((block + 1) * BLOCK))
            table[done:stop, columns] = values[ids[done:stop] - block * BLOCK]
            done = stop
        return table


def packed(table: Floats) -> Floats:
    """A short table is left as it is, since that is quicker to read."""
    return PackedTable(table) if len(table) > 8 * BLOCK else table  # type: ignore[return-value]
