"""Minimising a convex function of stakes, by a primal-dual interior-point method (Boyd and Vandenberghe, §11.7)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from simulator import Floats

NEGLIGIBLE = 1e-6


class Expansion(NamedTuple):
    """An objective, followed by any constraints that must stay below 0."""

    values: Floats
    gradients: Floats  # [function, stake]
    hessian: Callable[[Floats], Floats]  # of a weighted sum of the functions


def minimise(functions: Callable[[Floats], Expansion], start: Floats, total: float) -> Floats:
    """Over stakes ≥ 0 that sum to at most `total`, from a start that is strictly inside every constraint."""
    stakes, here, size = start, functions(start), len(start)

    def slack(stakes: Floats, at: Expansion) -> Floats:
        return np.concatenate([stakes, [total - stakes.sum()], -at.values[1:]])

    room = slack(stakes, here)
    prices = np.abs(here.gradients[0] @ stakes) / size / room + 1e-12
    reach = 0.0
    for _ in range(100):
        normals = np.vstack([np.ones(size), here.gradients[1:]])
        unbalanced = here.gradients[0] - prices[:size] + prices[size:] @ normals
        if room @ prices < 1e-11 and np.abs(unbalanced).max() < 1e-7:
            break
        target = max(room @ prices / len(room) * (0.03 if reach > 0.9 else 0.3), 1e-13 / len(room))
        stiffness, push = prices / room, target / room
        # The general constraints keep rows of their own: folded in, a tight one would swamp the curvature.
        system = np.diag(np.concatenate([stiffness[:size] + 1e-10, -1 / stiffness[size:]]))
        system[:size, :size] += here.hessian(np.concatenate([[1], prices[size + 1 :]]))
        system[size:, :size], system[:size, size:] = normals, normals.T
        solved = np.linalg.solve(system, np.concatenate([push[:size] - here.gradients[0], -target / prices[size:]]))
        step = solved[:size]
        room_step = np.concatenate([step, -normals @ step])
        price_step = np.concatenate([push[:size] - stiffness[:size] * step, solved[size:]]) - prices
        reach = _reach(room, room_step)
        for _ in range(40):
            there = functions(stakes + reach * step)
            new_room = slack(stakes + reach * step, there)
            # The barrier function must not rise, and a curved constraint must keep some of its slack.
            if (new_room > 0.25 * (room + reach * room_step)).all() and (
                there.values[0] - here.values[0] <= target * np.log(new_room / room).sum() + 1e-13
            ):
                break
            reach /= 2
        else:
            break
        stakes, here, room = stakes + reach * step, there, new_room
        prices = prices + _reach(prices, price_step) * price_step
    return np.where(stakes > NEGLIGIBLE, stakes, 0)


def _reach(values: Floats, steps: Floats) -> float:
    """How much of a step keeps all the values above 0."""
    return 1 / max(1, float((-steps / values).max()) / 0.995)
