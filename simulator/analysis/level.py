"""Each strategy's bets at a risk of 1, summed by matchday. A verdict needs nothing else."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..core.arrays import Bools, Floats
from ..core.bets import VOID, WEAK, Bets
from ..core.quotes import LAY

# A bet that beats the close by more of its own standard deviations has a wrong price or a wrong close, as a rule.
# It is 20% at evens and 60% at odds of 10, and two real best prices in a thousand exceed it.
MOST_VALUE = 0.2


@dataclass(frozen=True)
class LevelTotals:
    """Arrays are [matchday, strategy].

    Attributes:
        bets, wins, losses: Counts. Void bets are in none.
        profit: Of all the bets.
        winnings: What they would have won, had all of them won.
        judged: How many have a closing price to be judged by.
        judged_profit, expected: What those made, and what the close expected of them.
        weak: How many of those have a close that is a weak judge.
        doubtful: How many are not judged because they beat the close by more than can be believed.
        doubtful_profit: What those made, unless their prices are known to be right.
        unscored: Void bets on past matches that lack a score.
    """

    bets: Floats
    wins: Floats
    losses: Floats
    profit: Floats
    winnings: Floats
    judged: Floats
    judged_profit: Floats
    expected: Floats
    weak: Floats
    doubtful: Floats
    doubtful_profit: Floats
    unscored: Floats

    @classmethod
    def of(
        cls, bets: Bets, unscored: Bools, total: Callable[[Floats | Bools], Floats], sealed: Bools | bool = False
    ) -> Self:
        """`unscored` has a row for each match, and `total` sums a value of each bet by matchday and strategy.

        The price of a `sealed` bet is known to be right.
        """
        counted, profit = np.asarray(bets.result != VOID), bets.level_profit
        winnings = np.where(bets.side == LAY, 1 / (bets.odds - 1), bets.odds - 1)
        doubtful = bets.expected > MOST_VALUE * np.sqrt(winnings)
        judged = ~np.isnan(bets.expected) & ~doubtful
        return cls(
            bets=total(counted),
            wins=total(profit > 0),
            losses=total(profit < 0),
            profit=total(profit),
            winnings=total(winnings * counted),
            judged=total(judged),
            judged_profit=total(profit * judged),
            expected=total(np.where(judged, bets.expected, 0)),
            weak=total(judged & (bets.reference == WEAK)),
            doubtful=total(doubtful),
            doubtful_profit=total(profit * (doubtful & np.logical_not(sealed))),
            unscored=total(unscored[bets.match] & ~counted),
        )

    @property
    def trusted_profit(self) -> Floats:
        """The profit with doubtful bets breaking even: winnings at a wrong price are as wrong as its value."""
        return self.profit - self.doubtful_profit

    def __getitem__(self, cells: Any) -> "LevelTotals":
        return LevelTotals(**{name: values[cells] for name, values in vars(self).items()})
