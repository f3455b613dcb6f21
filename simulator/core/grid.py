"""Score grids: `grid[match, h, a]` is the chance of the score h–a, and prices every market."""

import numpy as np

from .arrays import Floats

SIZE = 11  # the last row and column stand for ten goals or more
HOME_GOALS, AWAY_GOALS = (goals.ravel() for goals in np.indices((SIZE, SIZE)))
OUTCOME = 1 - np.sign(HOME_GOALS - AWAY_GOALS)
IN_OUTCOME = np.eye(3)[OUTCOME]
RESULT_CELLS = np.array([SIZE, 0, 1])  # 1–0, 0–0 and 0–1, which stand for their results


def standard_grid(grid: Floats) -> Floats:
    """Pad a grid of any size to `SIZE`, or fold its higher scores into the last row and column."""
    if grid.shape[1:] == (SIZE, SIZE):
        return grid
    home, away = (np.eye(SIZE)[np.minimum(np.arange(size), SIZE - 1)] for size in grid.shape[1:])
    return np.asarray(home.T @ grid @ away)


def outcome_probabilities(grid: Floats) -> Floats:
    """The chances of a home win, a draw and an away win, from `grid[match, home goals, away goals]`."""
    return np.asarray(standard_grid(grid).reshape(-1, 1, SIZE * SIZE) @ IN_OUTCOME)[:, 0]


def with_outcomes(grid: Floats, probabilities: Floats) -> Floats:
    """Rescale the home wins, draws and away wins of each `grid` of 11 by 11 scores to the given `probabilities`."""
    scale = probabilities / np.maximum(outcome_probabilities(grid), 1e-300)
    return grid * scale[:, OUTCOME].reshape(grid.shape)


def poisson_grid(means: Floats, size: int = SIZE) -> Floats:
    """The score grids of independent Poisson goals.

    Args:
        means: The expected goals, as [side, match].
        size: The rows and columns of each grid. The last of each holds all higher scores.
    """
    goals = np.arange(size, dtype=float)
    chances = np.exp(np.log(means)[..., None] * goals - (means[..., None] + np.log(np.maximum(goals, 1)).cumsum()))
    chances[..., -1] = np.maximum(1 - chances[..., :-1].sum(axis=-1), chances[..., -1])
    return np.asarray(chances[0, :, :, None] * chances[1, :, None, :])
