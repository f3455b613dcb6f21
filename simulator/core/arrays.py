"""Names for the kinds of array that are passed around."""

from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Dates: TypeAlias = NDArray[np.datetime64]  # in days
Times: TypeAlias = NDArray[np.datetime64]  # in seconds, UTC
Names: TypeAlias = NDArray[np.object_]  # of str
Rows: TypeAlias = slice | Ints | Bools


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.setflags(write=False)
    return view


def numbered(names: Names) -> tuple[list[str], Ints]:
    """The distinct names in order, and each name's position among them."""
    import pandas as pd

    position, distinct = pd.factorize(names, sort=True)
    return distinct.tolist(), position


def starts_of_runs(*keys: NDArray[Any]) -> Bools:
    """Where sorted rows differ from the row before them in any key."""
    starts = np.zeros(len(keys[0]), bool)
    starts[:1] = True
    for key in keys:
        starts[1:] |= key[1:] != key[:-1]
    return starts


def across(operation: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
    """Reduce over a short last axis, on which NumPy's own reductions are slow."""
    return np.asarray(reduce(operation, (values[..., at] for at in range(values.shape[-1]))))


def slice_if_possible(rows: Ints) -> slice | Ints:
    """Of rising positions. A slice is quicker to read by, and makes no copy."""
    if len(rows) and (last := rows.item(-1)) - (first := rows.item(0)) == len(rows) - 1:
        return slice(first, last + 1)
    return rows
