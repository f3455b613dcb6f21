"""The bankrolls of several strategies, in cents. `owner` is each bet's strategy."""

import numpy as np

from ..core.arrays import Floats, Ints
from .money import round_down, round_up


class Ledger:
    def __init__(self, bankroll: float, strategies: int) -> None:
        self.balance = round_down(np.full(strategies, bankroll * 100))

    def take(self, owner: Ints, stakes: Floats) -> None:
        self.balance = self.balance - np.bincount(owner, stakes, len(self.balance))

    def pay(self, owner: Ints, payouts: Floats) -> None:
        self.balance = self.balance + np.bincount(owner, payouts, len(self.balance))


def payouts(stakes: Floats, odds: Floats, share: Floats, market: Ints, commission: float) -> Floats:
    """What comes back on each bet. Bets with the same `market` number are one strategy's, in one market of a match."""
    back = round_down(stakes * (1 + share * np.where(share > 0, odds - 1, 1)))
    if commission:
        group = np.unique(market, return_inverse=True)[1]
        winnings = np.maximum(np.bincount(group, back - stakes), 0)[group]
        back -= round_up(commission * winnings) * (share > 0)  # only one selection of a market can win
    return back
