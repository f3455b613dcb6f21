"""How little it would take to undo a profit."""

import numpy as np

from ..core.arrays import Bools, Floats
from .bootstrap import ratio
from .daily import Daily

BEST = 5


def fragility(daily: Daily) -> dict[str, Floats]:
    """For each strategy, the yield without its five most profitable bets, and the haircut at which its profit ends.

    A haircut h takes that share of every win, so with the same bets and stakes the profit P ends at h = P / Σ wins.
    """
    profit, stake = daily.table["profit"].to_numpy(), daily.table["stake"].to_numpy()
    rest, wins = np.zeros((2, len(daily.rows))), daily.total(np.maximum(profit, 0) * 100).sum(axis=0)
    for strategy, rows in enumerate(daily.rows):
        if len(rows) > BEST:
            kept = rows[~_best(profit[rows])]
            rest[:, strategy] = profit[kept].sum(), stake[kept].sum()
    total = daily.profit.sum(axis=0)
    return {"yield_without_best": ratio(*rest), "break_even_haircut": ratio(total, wins * (total > 0))}


def _best(profit: Floats) -> Bools:
    """A mask. Of equal bets the earliest count, so that the answer does not depend on the sorting routine."""
    near = np.flatnonzero(profit >= np.partition(profit, -BEST)[-BEST])
    mask = np.zeros(len(profit), bool)
    mask[near[np.argsort(-profit[near], kind="stable")[:BEST]]] = True
    return mask
