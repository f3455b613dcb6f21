"""ChiMerge (Kerber, 1992): keep merging the two neighbouring intervals whose classes differ least."""

import numpy as np

from simulator import Floats, Ints

from ..compiled import compiled


def cut_strengths(counts: Ints) -> Floats:
    """For the cut after each row of `counts` but the last, the highest χ² threshold that it survives.

    The order of merging does not depend on the threshold, so one pass serves every significance level.
    """
    cuts = len(counts) - 1
    leaves = 1 << cuts.bit_length()
    strengths, places = np.empty(cuts), np.arange(cuts + 1)
    _merge(counts.astype(np.float64), np.full(2 * leaves, np.inf), places - 1, places + 1, strengths)
    return strengths


@compiled
def _merge(counts: Floats, tree: Floats, before: Ints, after: Ints, strengths: Floats) -> None:
    """Intervals form a linked list, each named by its first row. `tree` is a tournament over their χ² with the next."""
    cuts, leaves = len(strengths), len(tree) // 2
    for interval in range(cuts):
        _enter(tree, interval, _chi_squared(counts, interval, interval + 1))
    highest = 0.0
    for _ in range(cuts):
        node = 1
        while node < leaves:
            node = 2 * node + (tree[2 * node + 1] < tree[2 * node])
        left = node - leaves
        right = after[left]
        highest = max(highest, tree[node])
        strengths[right - 1] = highest
        for k in range(counts.shape[1]):
            counts[left, k] += counts[right, k]
        after[left] = after[right]
        _enter(tree, right, np.inf)
        if after[left] <= cuts:
            before[after[left]] = left
            _enter(tree, left, _chi_squared(counts, left, after[left]))
        else:
            _enter(tree, left, np.inf)
        if left:
            _enter(tree, before[left], _chi_squared(counts, before[left], left))


@compiled
def _enter(tree: Floats, interval: int, value: float) -> None:
    node = len(tree) // 2 + interval
    while node and tree[node] != value:
        tree[node] = value
        value = min(value, tree[node ^ 1])
        node //= 2


@compiled
def _chi_squared(counts: Floats, left: int, right: int) -> float:
    """Pearson's χ² of two rows a and b with sums A and B: Σ (a·B − b·A)² / (a + b) / (A·B)."""
    left_sum = right_sum = total = 0.0
    for k in range(counts.shape[1]):
        left_sum += counts[left, k]
        right_sum += counts[right, k]
    for k in range(counts.shape[1]):
        a, b = counts[left, k], counts[right, k]
        gap = a * right_sum - b * left_sum
        total += gap * gap / max(a + b, 1.0)
    return total / (left_sum * right_sum)
