"""Which weights are worth optimising next."""

import numpy as np

from simulator import Floats, Ints

from ..compiled import compiled
from .smo import MOST_WEIGHTS

_POINT = 2**17 - 1  # the last bits of a key
_STUCK = -1e300


@compiled
def rank(residual: Floats, weights: Floats, C: float, epsilon: float, keys: Ints, steepest: Floats) -> int:
    """Judge how much each weight wants to move, and count the weights between their bounds on the busier side.

    keys[side, 0] sorts the weights by their slope if they can rise, and keys[side, 1] by minus their slope if they
    can fall; each key ends in its point's number. `steepest[side, way]` is the slope of the largest key.
    """
    most_free = 0
    for side in range(2):
        margin, floor = epsilon * (1 - 2 * side), -C * side
        free = 0
        for j in range(len(residual)):
            free += (weights[side, j] > floor) & (weights[side, j] < floor + C)
        most_free = free if free > most_free else most_free
        for way in range(2):
            sign, bound = 1.0 - 2 * way, floor + C * (1 - way)
            best = np.int64(-(2**63))
            for j in range(len(residual)):
                slope = sign * (residual[j] - margin)
                bits = np.float64(_STUCK if weights[side, j] == bound else slope).view(np.int64)
                key = (bits ^ (2**63 - 1) if bits < 0 else bits) & ~_POINT | j  # negative floats sort backwards
                keys[side, way, j] = key
                best = key if key > best else best
            j = int(best) & _POINT
            steepest[side, way] = _STUCK if weights[side, j] == bound else sign * (residual[j] - margin)
    return most_free


def leaders(keys: Ints, count: int) -> Ints:
    """The first `count` of each ranking, as sorted positions in the flattened weights. Reorders `keys`."""
    size = keys.shape[2]
    count = min(count, size, MOST_WEIGHTS // 4)
    keys.partition(size - count)
    points = keys[:, :, size - count :] & _POINT
    points[1] += size
    chosen = np.zeros(2 * size, bool)
    chosen[points] = True
    return chosen.nonzero()[0]
