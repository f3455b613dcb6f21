"""The score grid that a bookmaker's prices imply."""

from collections.abc import Sequence

import numpy as np

from .arrays import Bools, Floats
from .devig import Devig, devig
from .grid import AWAY_GOALS, HOME_GOALS, IN_OUTCOME, OUTCOME, SIZE, with_outcomes
from .markets import Market

_EXTRA_DRAWS = 1.1  # markets price about a tenth more draws than independent Poisson goals give
Balance = tuple[Floats, Floats, Floats]  # cell weights of two events, and the ratio that their chances should have


def implied_grid(quotes: Sequence[tuple[Market, Floats]], method: Devig = "power") -> Floats:
    """From the result's and any two-way quotes, as `Prices` gives them. NaN with neither the result nor two lines.

    Two Poisson means are fitted first. The cells are then rescaled, market by market, until each quote is fair at its
    margin-free price. Where two markets disagree about the same event, the later one stands.
    """
    unquoted = np.full((len(quotes[0][1]), 3), np.nan)
    fair = devig(next((quote for market, quote in quotes if market.is_result), unquoted), method)
    two_ways = [_TwoWay(*each, method) for each in quotes if len(each[0].selections) == 2 and each[0].winners == 1]
    has_result = ~np.isnan(fair[:, 0])
    fair[~has_result] = 1 / 3
    balances: dict[str, Balance] = {
        "margin": (IN_OUTCOME[:, 0], IN_OUTCOME[:, 2], fair[:, 0] / fair[:, 2]),
        "total": (IN_OUTCOME[:, 1], 1 - IN_OUTCOME[:, 1], fair[:, 1] / (1 - fair[:, 1])),
    }
    known = dict.fromkeys(balances, has_result)
    for each in two_ways:
        if each.market.has_line and (measure := each.market.depends_on) in balances:
            # The result tells the margin better than a line does, and the total only by way of the draw.
            use = each.quoted & ~has_result if measure == "margin" else each.quoted
            balances[measure], known[measure] = each.instead_of(balances[measure], use), known[measure] | use
    cells = _poisson_cells(list(balances.values()))
    for sweep in range(6):
        if sweep < 3:
            rescaled = with_outcomes(cells.reshape(-1, SIZE, SIZE), fair).reshape(cells.shape)
            cells = np.where(has_result[:, None], rescaled, cells)
        for each in two_ways:
            cells = each.made_fair(cells)
    cells[~(known["margin"] & known["total"])] = np.nan
    return cells.reshape(-1, SIZE, SIZE)


class _TwoWay:
    def __init__(self, market: Market, quote: Floats, method: Devig) -> None:
        self.market, self.quoted = market, ~np.isnan(quote.sum(axis=1))
        share = market.payoffs(quote[:, 2] if market.has_line else np.zeros(len(quote)))[..., 0]
        self.won, self.lost = np.maximum(share, 0), np.maximum(-share, 0)
        fair = devig(quote[:, :2], method)
        self.ratio = fair[:, 0] / fair[:, 1]

    def instead_of(self, other: Balance, use: Bools) -> Balance:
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
    log_factorial = np.log(np.maximum(np.arange(SIZE), 1)).cumsum()
    base = np.log(_EXTRA_DRAWS) * (OUTCOME == 1) - log_factorial[HOME_GOALS] - log_factorial[AWAY_GOALS]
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
