"""The money of several strategies, in cents. `strategy_id` is each bet's strategy."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints, starts_of_runs
from ...core.money import round_down, round_up


class Entries(NamedTuple):
    """What a ledger notes of one decision's bets. `offer` is a cell of the price list. A refused bet has no risk."""

    strategy_id: Ints
    offer: Ints
    probability: Floats
    edge: Floats
    wanted: Floats
    stake: Floats  # the backer's
    risk: Floats
    limit: Ints
    profit: Floats  # 0 until settled


class Ledger:
    def __init__(self, bankroll: Floats | float, strategies: int, at_risk: Floats | float = 0) -> None:
        self.balance = round_down(np.full(strategies, bankroll * 100))
        self.at_risk: Floats = np.rint(np.full(strategies, at_risk * 100.0))

    def take(self, entries: Entries) -> Floats:
        """What each strategy has risked."""
        risked = np.bincount(entries.strategy_id, entries.risk, len(self.balance))
        self.balance, self.at_risk = self.balance - risked, self.at_risk + risked
        return risked  # type: ignore[return-value]

    def pay(self, entries: Entries, risked: Floats) -> Floats:
        """Each strategy's profit."""
        profit = np.bincount(entries.strategy_id, entries.profit, len(self.balance))
        self.balance, self.at_risk = self.balance + risked + profit, self.at_risk - risked
        return profit  # type: ignore[return-value]


def profits(stakes: Floats, returns: Floats) -> Floats:
    """Given each bet's return on a stake of 1. What comes back is rounded down."""
    return round_down(stakes * (1 + returns)) - stakes


def commission(profit: Floats, market: Ints, rate: Floats | float) -> Floats:
    """The charge on the net winnings of the bets with one `market` number, shared among the winners by their wins."""
    group, wins = np.unique(market, return_inverse=True)[1], np.maximum(profit, 0)
    rates = np.zeros(group.max() + 1)
    rates[group] = rate
    charge = round_up(rates * np.maximum(np.bincount(group, profit), 0))
    shares = np.floor(wins / np.maximum(np.bincount(group, wins), 1)[group] * charge[group])
    order = np.lexsort((-wins, group))
    shares[order[starts_of_runs(group[order])]] += charge - np.bincount(group, shares)  # the odd cents, on the largest
    return np.asarray(shares)
