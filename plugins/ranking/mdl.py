"""Discretisation by minimum description length (Fayyad and Irani, 1993)."""

import math

import numpy as np

from simulator import Ints

from .counts import Tally, information


def mdl_cuts(tally: Tally) -> Ints:
    """Cut where the class entropy falls most, then cut each side likewise, while a cut pays for itself."""
    cuts = []
    spans = [(0, len(tally.values))]
    while spans:
        start, stop = spans.pop()
        if offset := _best_cut(tally.counts[start:stop]):
            cuts.append(start + offset)
            spans += [(start, start + offset), (start + offset, stop)]
    return np.array(sorted(cuts), dtype=np.intp)


def _best_cut(counts: Ints) -> int:
    """How many values lie below the best cut, or 0 if it fails the test

        N·gain > log2 M + log2(3^k − 2) − (k·H − k1·H1 − k2·H2)

    with N rows, M candidate cuts, and k classes of entropy H in the whole and on each side.
    """
    candidates = len(counts) - 1
    if not candidates:
        return 0
    running = np.ascontiguousarray(counts.T).cumsum(axis=1)
    below, above = running[:, :-1], running[:, -1:] - running[:, :-1]
    best = int(np.argmin(information(below) + information(above)))
    parts = np.stack([running[:, -1], below[:, best], above[:, best]], axis=1)
    bits, present = information(parts), (parts > 0).sum(axis=0)
    whole_less_sides = np.array([1, -1, -1])
    saving = whole_less_sides @ (present * bits / parts.sum(axis=0))
    cost = math.log2(candidates) + math.log2(3 ** int(present[0]) - 2) - saving
    return best + 1 if whole_less_sides @ bits > max(cost, 1e-9) else 0
