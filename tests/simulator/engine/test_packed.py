import numpy as np
import pytest

from simulator.engine.packed import BLOCK, PackedTable


@pytest.mark.parametrize("rows", [slice(0, 0), slice(7, 2 * BLOCK + 5), np.arange(0, 3 * BLOCK, 997), np.arange(0)])
def test_rows_read_as_from_the_whole_table(rows):
    table = np.random.default_rng(0).random((3 * BLOCK, 4))
    table[: BLOCK + 9, 1] = table[BLOCK:, 2] = table[::3, 3] = np.nan
    assert PackedTable(table)[rows].tobytes() == table[rows].tobytes()
