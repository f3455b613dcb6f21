"""The kernel matrix of a window. Only the rows that the solver has lately used are kept."""

import numpy as np

from simulator import Floats, Ints

from ..compiled import Singles, compiled
from .kernel import Kernel, as_columns

MOST_VALUES = 2**24  # 64 MB
_BATCH = 64  # rows made at a time
_SPARE_COLUMNS = 128  # lets a window grow for some matchdays before the rows are dropped


class Gram:
    """The kept rows form a ring: `_rows[_slot_of[i], j]` is K(point i, point j), and the oldest makes way."""

    _next: int

    def __init__(self, kernel: Kernel, x: Floats) -> None:
        self._kernel, self._points = kernel, as_columns(x)
        self._allocate(2 * _BATCH)

    def __len__(self) -> int:
        return int(self._points.shape[1])

    def reserve(self, rows: int) -> None:
        """Make room for this many rows, as far as the limit on memory allows."""
        most = min(len(self), MOST_VALUES // self._rows.shape[1])
        if len(self._rows) < min(rows, most):
            self._allocate(2 * rows)

    def among(self, points: Ints) -> Singles:
        some = self._points.take(points, axis=1)
        return self._kernel.between(some, some)

    def add_rows(self, total: Floats, points: Ints, weights: Floats) -> None:
        """total += weights · K[points]"""
        missed = np.empty(len(points), np.intp)
        count = _add_kept_rows(total, self._rows, self._slot_of, points, weights, missed)
        for start in range(0, count, _BATCH):
            batch = missed[start : min(start + _BATCH, count)]
            some = points[batch]
            self._make_rows(some)
            _add_kept_rows(total, self._rows, self._slot_of, some, weights[batch], batch)

    def weighted_sums(self, x: Floats, weights: Floats) -> Floats:
        """Σ_j weights[j] · K(u, point j) for each row u of x."""
        sums = np.empty(len(x))
        for start in range(0, len(x), _BATCH):
            rows = self._kernel.between(as_columns(x[start : start + _BATCH]), self._points)
            sums[start : start + _BATCH] = np.einsum("ij,j->i", rows, weights)
        return sums

    def grow(self, more: int) -> None:
        """Add places for points, to be filled by `put`."""
        self._points = np.hstack([self._points, np.zeros((len(self._points), more), np.float32)])
        if len(self) > self._rows.shape[1]:
            self._allocate(len(self._rows))

    def put(self, points: Ints, x: Floats, weights: Floats) -> Floats:
        """Replace points, and return K[points] · weights."""
        self._points[:, points] = x.T
        sums = np.empty(len(points))
        for start in range(0, len(points), _BATCH):
            some = points[start : start + _BATCH]
            rows = self._make_rows(some)
            self._rows[:, some] = rows.take(self._owner, axis=1).T  # K is symmetric
            sums[start : start + _BATCH] = np.einsum("ij,j->i", rows, weights)
        return sums

    def _make_rows(self, points: Ints) -> Singles:
        start = self._next if self._next + len(points) <= len(self._rows) else 0
        stop = self._next = start + len(points)
        self._slot_of[self._owner[start:stop]] = -1
        self._slot_of[points], self._owner[start:stop] = np.arange(start, stop), points
        return self._kernel.between(self._points.take(points, axis=1), self._points, self._rows[start:stop])

    def _allocate(self, slots: int) -> None:
        width = len(self) + _SPARE_COLUMNS
        slots = min(slots, width, MOST_VALUES // width)
        self._rows: Singles = np.zeros((slots, width), np.float32)
        self._slot_of = np.full(width, -1)
        self._owner = np.zeros(slots, np.intp)  # may be out of date, which at worst drops a row early
        self._next = 0


@compiled
def _add_kept_rows(total: Floats, rows: Singles, slot_of: Ints, points: Ints, weights: Floats, missed: Ints) -> int:
    """List in `missed` the positions in `points` whose rows are needed but not kept, and count them."""
    count = 0
    for i in range(len(points)):
        slot, weight = slot_of[points[i]], weights[i]
        if weight != 0 and slot < 0:
            missed[count] = i
            count += 1
        elif weight != 0:
            for j in range(len(total)):
                total[j] += weight * rows[slot, j]
    return count
