"""From expected goals to the chance of each score."""

import numpy as np

from simulator import Floats

SIZE = 11  # the last row and column stand for ten goals or more
_GOALS = np.arange(SIZE, dtype=float)
_LOG_FACTORIAL = np.log(np.maximum(_GOALS, 1)).cumsum()
_IN_OUTCOME = np.eye(3)[1 - np.sign(_GOALS[:, None] - _GOALS).astype(int).ravel()]
_TRANSFER = np.array([[-1.0, 1.0], [1.0, -1.0]])
_MOST_TAKEN = 0.9


def score_grid(means: Floats, rho: float) -> Floats:
    """grid[match, h, a] = Poisson(h; λ) · Poisson(a; μ) · τ(h, a), from means[side, match].

    τ moves the same chance, ρλμ·exp(−λ − μ), out of 0–0 and 1–1 and into 0–1 and 1–0, so each side's goals stay
    Poisson. In a lopsided match the amount is limited, to leave every score possible.
    """
    chances = np.exp(np.log(means)[..., None] * _GOALS - (means[..., None] + _LOG_FACTORIAL))
    chances[..., -1] = np.maximum(1 - chances[..., :-1].sum(axis=-1), chances[..., -1])
    grid: Floats = chances[0, :, :, None] * chances[1, :, None, :]
    if rho:
        givers = np.minimum(grid[:, 0, 0], grid[:, 1, 1]) if rho > 0 else np.minimum(grid[:, 0, 1], grid[:, 1, 0])
        moved = np.minimum(abs(rho) * grid[:, 1, 1], _MOST_TAKEN * givers)
        grid[:, :2, :2] += moved[:, None, None] * (_TRANSFER if rho > 0 else -_TRANSFER)
    return grid


def outcomes(grid: Floats) -> Floats:
    return np.asarray(np.einsum("nc,co->no", grid.reshape(-1, SIZE * SIZE), _IN_OUTCOME))
