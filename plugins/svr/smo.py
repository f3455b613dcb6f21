"""Choosing a small working set of weights, and its sequential minimal optimisation."""

import numpy as np

from simulator import Floats, Ints

from ..compiled import Singles, compiled

# A search for the best candidate vectorises only as a maximum of integers. Positive floats sort like their bits,
# so a candidate's key is its merit with its position written over the last bits.
MOST_WEIGHTS = 2**9
_POSITION, _MERIT = MOST_WEIGHTS - 1, -MOST_WEIGHTS
_STEPS_PER_WEIGHT = 100
_FAR = np.float32(1e30)
_FLATTEST = np.float32(1e-12)  # stands in for the curvature where there is none, or the kernel is not convex
_POINT = 2**17 - 1  # the last bits of a key
_STUCK = -1e300


@compiled
def optimise(
    kernel: Singles, groups: Ints, weight: Floats, floor: Floats, width: float, slopes: Floats, tol: float
) -> int:
    """Move `weight` within [floor, floor + width], keeping the sum of each run groups[g]:groups[g + 1].

    `slopes` is how fast the objective improves as each weight rises, and `kernel` is its
    curvature. A step raises the i of steepest slope, and lowers by as much the j that gains most:
    (slope_i − slope_j)² / (K_ii + K_jj − 2 K_ij). It ends when no such pair's slopes differ by more than `tol`.
    Returns the number of steps.
    Fan, Chen and Lin (2005), "Working set selection using second order information for training SVM".
    """
    size = len(weight)
    work = np.empty((4, size), np.float32)
    slope, diagonal, cannot_rise, cannot_fall = work[0], work[1], work[2], work[3]
    for i in range(size):
        slope[i], diagonal[i] = slopes[i], kernel[i, i]
        cannot_rise[i] = _FAR * (weight[i] >= floor[i] + width)
        cannot_fall[i] = _FAR * (weight[i] <= floor[i])

    group, settled, most_steps = 0, 0, _STEPS_PER_WEIGHT * size
    for steps in range(most_steps):
        group = group + 1 if group + 2 < len(groups) else 0
        start, stop = np.uintp(groups[group]), np.uintp(groups[group + 1])
        best = np.int32(-(2**31))
        for k in range(start, stop):
            bits = np.float32(slope[k] - cannot_rise[k]).view(np.int32)
            key = np.int32((bits ^ ((bits >> 31) & 0x7FFFFFFF)) & _MERIT | np.int32(k))  # negatives sort backwards
            best = key if key > best else best
        i = int(best) & _POSITION
        top, own, least, best = slope[i] - cannot_rise[i], diagonal[i], np.float32(tol), np.int32(0)
        for k in range(start, stop):
            gap = top - slope[k] - cannot_fall[k]
            curvature = own + diagonal[k] - np.float32(2) * kernel[i, k]
            gain = gap * gap / (curvature if curvature > _FLATTEST else _FLATTEST) if gap > least else np.float32(-1)
            key = np.int32(np.float32(gain).view(np.int32) & _MERIT | np.int32(k))
            best = key if key > best else best
        if best == 0:
            settled += 1
            if settled == len(groups) - 1:
                return steps
            continue
        settled, j = 0, int(best) & _POSITION
        curvature = own + diagonal[j] - np.float32(2) * kernel[i, j]
        move = np.float64(top - slope[j]) / (curvature if curvature > _FLATTEST else _FLATTEST)
        rise, fall = floor[i] + width - weight[i], weight[j] - floor[j]
        move = move if move < rise else rise
        move = move if move < fall else fall
        # Rounding must not leave a weight a hair inside its bound, where it would pass for a point on the tube's edge.
        topped, floored = rise - move < 1e-12 * width, fall - move < 1e-12 * width
        weight[i] = floor[i] + width if topped else weight[i] + move
        weight[j] = floor[j] if floored else weight[j] - move
        cannot_rise[i], cannot_fall[i], cannot_rise[j], cannot_fall[j] = _FAR * topped, 0, 0, _FAR * floored
        for n in range(size):
            slope[n] -= np.float32(move) * (kernel[i, n] - kernel[j, n])
    return most_steps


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
