"""Kelly's stake for a bet that stands alone."""

import numpy as np
from pydantic import Field

from simulator import Bools, Floats, Offers, Stake


class Kelly(Stake):
    """A fraction of the stake that maximises expected log wealth, with each bet sized alone."""

    memoryless = True
    needs_forecast = broadcasts = True

    fraction: float = Field(default=1.0, gt=0, le=10, description="1 is full Kelly, which trusts the forecast fully.")

    def stake(self, offers: Offers, picked: Bools, bankroll: Floats) -> Floats:
        return self.fraction * bankroll * kelly_share(offers)


def kelly_share(offers: Offers) -> Floats:
    """The f that solves Σ p r / (1 + f r) = 0 (Kelly, 1956).

    Besides winning b and losing 1, a line allows at most one more result, m: a half win, a push or a half loss.
    The equation is then the quadratic  −bm(w + h + l) f² + (wb(m − 1) + hm(b − 1) − l(b + m)) f + edge = 0.
    """
    edge, b = np.maximum(offers.edge, 0), offers.winnings
    if offers.selections.win_or_lose:
        return edge / b
    won, half_won, _, half_lost, lost = np.moveaxis(offers.chances, -1, 0)
    half, m = half_won + half_lost, np.where(half_won > 0, b / 2, np.where(half_lost > 0, -0.5, 0))
    square, linear = -b * m * (won + half + lost), won * b * (m - 1) + half * m * (b - 1) - lost * (b + m)
    root = np.sqrt(np.maximum(linear**2 - 4 * square * edge, 0))
    return np.asarray(np.minimum(2 * edge / np.maximum(root - linear, 1e-300), 1))
