"""From expected goals to the chance of each score."""

import numpy as np

from simulator import Floats, poisson_grid

_TRANSFER = np.array([[-1.0, 1.0], [1.0, -1.0]])
_MOST_TAKEN = 0.9


def score_grid(means: Floats, rho: float) -> Floats:
    """grid[match, h, a] = Poisson(h; λ) · Poisson(a; μ) · τ(h, a), from means[side, match].

    τ moves the same chance, ρλμ·exp(−λ − μ), out of 0–0 and 1–1 and into 0–1 and 1–0, so each side's goals stay
    Poisson. In a lopsided match the amount is limited, to leave every score possible.
    """
    grid = poisson_grid(means)
    if rho:
        givers = np.minimum(grid[:, 0, 0], grid[:, 1, 1]) if rho > 0 else np.minimum(grid[:, 0, 1], grid[:, 1, 0])
        moved = np.minimum(abs(rho) * grid[:, 1, 1], _MOST_TAKEN * givers)
        grid[:, :2, :2] += moved[:, None, None] * (_TRANSFER if rho > 0 else -_TRANSFER)
    return grid
