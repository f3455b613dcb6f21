"""The bankrolls of several strategies, in cents. `owner` is each bet's strategy."""

import numpy as np

from ..core.arrays import Floats, Ints
from .money import round_down, round_up


class Ledger:
    def __init__(self, bankrolls: Floats) -> None:
        self.balance = round_down(bankrolls * 100)

    def take(self, owner: Ints, stakes: Floats) -> None:
        self.balance = self.balance - np.bincount(owner, stakes, len(self.balance))

    def pay(self, owner: Ints, payouts: Floats) -> None:
        self.balance = self.balance + np.bincount(owner, payouts, len(self.balance))


def payouts(stakes: Floats, odds: Floats, share: Floats) -> Floats:
    """What comes back on each bet, given the share of it that won (+) or lost (−)."""
    return round_down(stakes * (1 + share * np.where(share > 0, odds - 1, 1)))


def commission(profit: Floats, market: Ints, rate: float) -> Floats:
    """The charge on the net winnings of the bets with one `market` number, put on the only one that can have won."""
    group = np.unique(market, return_inverse=True)[1]
    return round_up(rate * np.maximum(np.bincount(group, profit), 0)[group]) * (profit > 0)
