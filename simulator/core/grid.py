"""Score grids: `grid[match, h, a]` is the chance of the score h–a, and prices every market."""

from collections.abc import Mapping

import numpy as np

from .arrays import Floats
from .devig import Devig, devig
from .settlement import SHARES, Market, settle

SIZE = 11  # the last row and column stand for ten goals or more
HOME_GOALS, AWAY_GOALS = (goals.ravel() for goals in np.indices((SIZE, SIZE)))
OUTCOME = 1 - np.sign(HOME_GOALS - AWAY_GOALS)
_IN_OUTCOME = np.eye(3)[OUTCOME]
_LOG_FACTORIAL = np.concatenate([[0], np.log(np.arange(1, SIZE)).cumsum()])
_EXTRA_DRAWS = 1.1  # markets price about a tenth more draws than independent Poisson goals give


def standard_grid(grid: Floats) -> Floats:
    """Pad a grid of any size to `SIZE`, or fold its higher scores into the last row and column."""
    home, away = (np.eye(SIZE)[np.minimum(np.arange(size), SIZE - 1)] for size in grid.shape[1:])
    return grid if grid.shape[1:] == (SIZE, SIZE) else home.T @ grid @ away


def outcome_probabilities(grid: Floats) -> Floats:
    return np.asarray(np.einsum("nc,co->no", standard_grid(grid).reshape(-1, SIZE * SIZE), _IN_OUTCOME))


def with_outcomes(grid: Floats, probabilities: Floats) -> Floats:
    """Rescale the home wins, draws and away wins of a standard grid to the given probabilities."""
    scale = probabilities / np.maximum(outcome_probabilities(grid), 1e-300)
    return grid * scale[:, OUTCOME].reshape(grid.shape)


def cell_shares(market: Market, line: Floats) -> Floats:
    """How each selection settles at each score: [match, cell, selection]."""
    shares = settle(market, line[:, None], HOME_GOALS, AWAY_GOALS)
    return np.broadcast_to(shares, (len(line), *shares.shape[-2:]))


def chances(market: Market, line: Floats, probabilities: Floats, grid: Floats | None) -> Floats:
    """The chance of each of `SHARES`: [match, selection, share]. NaN without a forecast or a line."""
    if market == "1x2":
        return np.asarray(probabilities[..., None] * (SHARES == 1) + (1 - probabilities[..., None]) * (SHARES == -1))
    if grid is None:
        return np.full((len(line), 2, len(SHARES)), np.nan)
    cells, shares = grid.reshape(-1, SIZE * SIZE).astype(float), cell_shares(market, line)[..., 0]
    first = np.stack([(cells * (shares == share)).sum(axis=1) for share in SHARES], axis=1)
    first /= np.where(np.isnan(line), np.nan, cells.sum(axis=1))[:, None]
    return np.stack([first, first[:, ::-1]], axis=1)


def fit_grid(quotes: Mapping[Market, Floats], method: Devig = "power") -> Floats:
    """The grid that a bookmaker's quotes (as in `Prices`) imply; NaN for a match with neither 1X2 nor two lines.

    Two Poisson means are fitted first. The cells are then rescaled, market by market, until each quoted line is fair
    at its margin-free price. Where 1X2 and handicap disagree about the same event, the handicap stands.
    """
    fair = devig(quotes["1x2"], method)
    lines = [_TwoWay(market, quotes[market], method) for market in ("totals", "handicap")]
    totals, handicap = lines
    has_1x2 = ~np.isnan(fair[:, 0])
    fair[~has_1x2] = 1 / 3
    sides = (_IN_OUTCOME[:, 0], _IN_OUTCOME[:, 2], fair[:, 0] / fair[:, 2])
    draws = (_IN_OUTCOME[:, 1], 1 - _IN_OUTCOME[:, 1], fair[:, 1] / (1 - fair[:, 1]))
    cells = _poisson_cells([handicap.instead_of(sides, ~has_1x2), totals.instead_of(draws, totals.quoted)])
    for sweep in range(6):
        if sweep < 3:
            rescaled = with_outcomes(cells.reshape(-1, SIZE, SIZE), fair).reshape(cells.shape)
            cells = np.where(has_1x2[:, None], rescaled, cells)
        for line in lines:
            cells = line.made_fair(cells)
    cells[~(has_1x2 | (totals.quoted & handicap.quoted))] = np.nan
    return cells.reshape(-1, SIZE, SIZE)


Balance = tuple[Floats, Floats, Floats]  # cell weights of two events, and the ratio that their chances should have


class _TwoWay:
    def __init__(self, market: Market, quote: Floats, method: Devig) -> None:
        self.quoted = ~np.isnan(quote.sum(axis=1))
        quote = np.where(self.quoted[:, None], quote, [2, 2, 0.5])
        share = cell_shares(market, quote[:, 2])[..., 0]
        self.won, self.lost = np.maximum(share, 0), np.maximum(-share, 0)
        fair = devig(quote[:, :2], method)
        self.ratio = fair[:, 0] / fair[:, 1]

    def instead_of(self, other: Balance, where: np.ndarray) -> Balance:
        use = where & self.quoted
        won, lost = np.where(use[:, None], self.won, other[0]), np.where(use[:, None], self.lost, other[1])
        return won, lost, np.where(use, self.ratio, other[2])

    def made_fair(self, cells: Floats) -> Floats:
        won, lost = (np.einsum("nc,nc->n", cells, side) + 1e-12 for side in (self.won, self.lost))
        tilt = np.sqrt(np.where(self.quoted, self.ratio * lost / won, 1))[:, None]
        cells = cells * np.where(self.won > 0, tilt, np.where(self.lost > 0, 1 / tilt, 1))
        return np.asarray(cells / cells.sum(axis=1, keepdims=True))


def _poisson_cells(balances: list[Balance]) -> Floats:
    """Newton's method on the two log means, so that both balances hold."""
    goals = np.stack([HOME_GOALS, AWAY_GOALS]).astype(float)
    base = np.log(_EXTRA_DRAWS) * (OUTCOME == 1) - _LOG_FACTORIAL[HOME_GOALS] - _LOG_FACTORIAL[AWAY_GOALS]
    log_means = np.full((len(balances[0][2]), 2), 0.25)
    moments = np.vstack([np.ones(SIZE * SIZE), goals])
    for _ in range(6):
        cells = np.exp(np.einsum("ng,gc->nc", log_means, goals) + base)
        errors, slopes = [], []
        for first, second, ratio in balances:
            one, two = (np.einsum("nc,mc->nm", cells * side + 1e-30, moments) for side in (first, second))
            errors.append(np.log(one[:, 0] / two[:, 0] / ratio))
            slopes.append(one[:, 1:] / one[:, :1] - two[:, 1:] / two[:, :1])
        step = np.linalg.solve(np.stack(slopes, axis=1) + 1e-9 * np.eye(2), np.stack(errors, axis=1)[..., None])
        log_means = np.clip(log_means - np.clip(step[..., 0], -0.7, 0.7), -3, 1.8)
    return np.asarray(cells / cells.sum(axis=1, keepdims=True))
