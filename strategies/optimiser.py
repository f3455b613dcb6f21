"""Minimising a convex function of stakes, by a primal-dual interior-point method (Nocedal and Wright, ch. 19)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from simulator import Floats, SimulatorError

NEGLIGIBLE = 1e-6


class Expansion(NamedTuple):
    """An objective, followed by any constraints that must end at or below 0."""

    values: Floats
    gradients: Floats  # [function, stake]
    hessian: Callable[[Floats], Floats]  # of a weighted sum of the functions


def minimise(functions: Callable[[Floats], Expansion], start: Floats, total: float) -> Floats:
    """Over stakes ≥ 0 that sum to at most `total`, from a start that is strictly inside those bounds.

    Every constraint has some `room` and a shadow price. Newton steps drive their products to 0.
    """
    size, here = len(start), functions(start)
    room = np.concatenate([start, [total - start.sum()], np.abs(here.values[1:]) + 1e-9])
    prices = (np.abs(here.gradients[0]) @ start / size + 1e-12) / room
    prices[size + 1 :] = np.minimum(prices[size + 1 :], 1)
    reach = 0.0
    for _ in range(500):
        normals = np.vstack([np.ones(size), here.gradients[1:]])
        unbalanced = here.gradients[0] - prices[:size] + prices[size:] @ normals
        excess = np.concatenate([[0], here.values[1:] + room[size + 1 :]])
        if room @ prices < 1e-11 and np.abs(unbalanced).max() < 1e-7 and np.abs(excess).max() < 1e-9:
            return np.where(room[:size] > NEGLIGIBLE, room[:size], 0)
        target = max(room @ prices * (0.03 if reach > 0.9 else 0.3), 1e-13) / len(room)
        stiffness, push = prices / room, target / room
        # The general constraints keep rows of their own: folded in, a tight one would swamp the curvature.
        system = np.diag(np.concatenate([stiffness[:size] + 1e-10, -1 / stiffness[size:]]))
        system[:size, :size] += here.hessian(np.concatenate([[1], prices[size + 1 :]]))
        system[size:, :size], system[:size, size:] = normals, normals.T
        wanted = np.concatenate([push[:size] - here.gradients[0], -target / prices[size:] - excess])
        step, new_prices = np.split(np.linalg.solve(system, wanted), [size])
        room_step = np.concatenate([step, -excess - normals @ step])
        price_step = np.concatenate([push[:size] - stiffness[:size] * step, new_prices]) - prices
        # Near ruin the curvature changes fast, so no step spends more than half of the unstaked share.
        reach = min(_reach(room, room_step), 1 / max(1, 2 * step.sum() / (1 - room[:size].sum())))
        # Nor does one break a constraint by more than there is to gain.
        allowed = max(np.abs(here.values).max(), 1e-9)
        while (here := functions(room[:size] + reach * step)).values[1:].max(initial=0) > allowed and reach > 1e-6:
            reach /= 2
        room, prices = room + reach * room_step, prices + _reach(prices, price_step) * price_step
    raise SimulatorError("the best stakes could not be found. Pick fewer bets, or use `kelly`.")


def _reach(values: Floats, steps: Floats) -> float:
    """How much of a step keeps all the values above 0."""
    return 1 / max(1, float((-steps / values).max()) / 0.995)
