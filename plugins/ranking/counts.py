"""Tables of counts: how often each class occurs at each value of a feature."""

from dataclasses import dataclass

import numpy as np

from simulator import Floats, Ints


@dataclass(frozen=True)
class Tally:
    """One feature against the classes. A cut is named by the position in `values` of the first value above it."""

    values: Floats  # distinct and rising
    position: Ints  # of each row's value
    counts: Ints  # [value, class]

    @classmethod
    def of(cls, column: Floats, classes: Ints) -> "Tally":
        values, position = np.unique(column, return_inverse=True)
        return cls(values, position, cross(position, classes))

    def table(self, cuts: Ints) -> Ints:
        """Counts by [interval, class]."""
        return np.add.reduceat(self.counts, np.append(0, cuts))


def cross(groups: Ints, classes: Ints) -> Ints:
    """Counts by [group, class], both numbered from 0."""
    width = int(classes.max()) + 1
    return np.bincount(groups * width + classes, minlength=(int(groups.max()) + 1) * width).reshape(-1, width)


def information(counts: Ints) -> Floats:
    """N·H in bits along the first axis: N log2 N − Σ n log2 n, where N = Σ n."""
    total = counts.sum(axis=0)
    bits: Floats = total * np.log2(np.maximum(total, 1)) - (counts * np.log2(np.maximum(counts, 1))).sum(axis=0)
    return bits
