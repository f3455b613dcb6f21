"""The score grid that a bookmaker's prices imply."""

from collections.abc import Sequence

import numpy as np

from .arrays import Bools, Floats
from .devig import Devig, devig
from .grid import AWAY_GOALS, HOME_GOALS, IN_OUTCOME, OUTCOME, SIZE
from .markets import Market

_EXTRA_DRAWS = 1.1  # markets price about a tenth more draws than independent Poisson goals give
_GOALS = np.arange(SIZE, dtype=float)
_POWERS = np.stack([np.ones(SIZE), _GOALS])
_FACTORIALS = np.maximum(_GOALS, 1).cumprod()
_USUAL = np.where(OUTCOME == 1, _EXTRA_DRAWS, 1) / _FACTORIALS[HOME_GOALS] / _FACTORIALS[AWAY_GOALS]
_OUTCOMES, _FOR_AND_AGAINST = IN_OUTCOME.T.copy(), np.array([[1], [-1]])
Balance = tuple[Floats, Floats]  # the weights [event, cell] of two events, and the ratio that their chances should have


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
        "margin": (_OUTCOMES[::2], fair[:, 0] / fair[:, 2]),
        "total": (np.stack([_OUTCOMES[1], 1 - _OUTCOMES[1]]), fair[:, 1] / (1 - fair[:, 1])),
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
            scale = fair / np.maximum(_sums(_OUTCOMES, cells), 1e-300)
            cells *= np.where(has_result[:, None], scale, 1).take(OUTCOME, axis=1)
        for each in two_ways:
            cells *= each.tilts(cells)
    cells /= np.where(known["margin"] & known["total"], cells.sum(axis=1), np.nan)[:, None]
    return cells.reshape(-1, SIZE, SIZE)


class _TwoWay:
    """`sides` is [match, selection, cell]: the share of each selection's stake that wins."""

    def __init__(self, market: Market, quote: Floats, method: Devig) -> None:
        self.market, self.quoted = market, ~np.isnan(quote.sum(axis=1))
        lines, line = np.unique(quote[:, 2] if market.has_line else np.zeros(len(quote)), return_inverse=True)
        share = market.payoffs(lines)[:, None, :, 0] * _FOR_AND_AGAINST
        self.sides = np.maximum(share, 0)[line]
        self._winner = np.concatenate([share > 0, share[:, :1] == 0], axis=1).astype(float)[line]  # or else neither
        fair = devig(quote[:, :2], method)
        self.ratio = fair[:, 0] / fair[:, 1]

    def instead_of(self, other: Balance, use: Bools) -> Balance:
        if use.all():
            return self.sides, self.ratio
        if not use.any():
            return other
        return np.where(use[:, None, None], self.sides, other[0]), np.where(use, self.ratio, other[1])

    def tilts(self, cells: Floats) -> Floats:
        """What each cell is multiplied by to make the quote fair."""
        won, lost = _sums(self.sides, cells).T + 1e-12
        tilt = np.ones((len(cells), 1, 3))
        np.sqrt(self.ratio * lost / won, out=tilt[:, 0, 0], where=self.quoted)
        tilt[:, 0, 1] /= tilt[:, 0, 0]
        return np.asarray(tilt @ self._winner)[:, 0]


def _sums(events: Floats, cells: Floats) -> Floats:
    """[match, event]. It is a product for each match, so that no match's last digits depend on the others."""
    return np.asarray(events @ cells[..., None])[..., 0]


def _poisson_cells(balances: list[Balance]) -> Floats:
    """Newton's method on the two log means, so that both balances hold."""
    ratios = np.column_stack([ratio for _, ratio in balances])
    events = np.empty((len(ratios), 4, SIZE * SIZE))
    events[:, :2], events[:, 2:] = (sides * _USUAL for sides, _ in balances)
    log_means = np.full((len(ratios), 2), 0.25)
    for _ in range(6):
        # A cell is a home term times an away term, so its sums are taken over one side's goals at a time.
        terms = np.exp(log_means[..., None] * _GOALS)
        home, away = (terms[:, side, None] * _POWERS for side in (0, 1))
        by_home_goals = (events.reshape(-1, 4 * SIZE, SIZE) @ away.swapaxes(1, 2)).reshape(-1, 4, SIZE, 2)
        sums = home @ by_home_goals.swapaxes(1, 2).reshape(-1, SIZE, 8) + 1e-30
        chance, home_goals, away_goals = sums[:, 0, ::2], sums[:, 1, ::2], sums[:, 0, 1::2]
        first, second = np.log(chance[:, ::2] / chance[:, 1::2] / ratios).T
        (a, c), (b, d) = (-np.diff(goals / chance)[:, ::2].T for goals in (home_goals, away_goals))
        a, d = a + 1e-9, d + 1e-9
        step = np.array([d * first - b * second, a * second - c * first]) / (a * d - b * c)
        log_means = np.minimum(np.maximum(log_means - np.minimum(np.maximum(step.T, -0.7), 0.7), -3), 1.8)
    cells = (terms[:, 0, :, None] * terms[:, 1, None]).reshape(-1, SIZE * SIZE) * _USUAL
    return np.asarray(cells / cells.sum(axis=1, keepdims=True))
