"""Stakes that chase losses. They cannot create an edge, and are here to show the ruin.

Bets on one matchday are simultaneous, so a progression moves once a matchday, on its net result.
"""

import numpy as np
from pydantic import Field

from simulator import Bools, Floats, Offers

from .plain import Flat

LAST_STEP = 200  # far beyond any bankroll
GOLDEN = (1 + 5**0.5) / 2


class Progression(Flat):
    amount: float = Field(default=1.0, gt=0, description="The first stake.")

    def start(self) -> None:
        self.step: Floats = np.zeros(())


class Martingale(Progression):
    """Multiply the stake after a losing matchday; start again after a winning one."""

    factor: float = Field(default=2.0, gt=1, le=10, description="What the stake is multiplied by.")

    def stake(self, offers: Offers, picked: Bools, bankroll: Floats) -> Floats:
        return self.amount * self.factor**self.step

    def settled(self, profit: Floats) -> None:
        self.step = np.where(profit > 0, 0, np.minimum(self.step + (profit < 0), LAST_STEP))


class Fibonacci(Progression):
    """Go one step along 1, 1, 2, 3, 5, ... after a losing matchday, and two back after a winning one."""

    def stake(self, offers: Offers, picked: Bools, bankroll: Floats) -> Floats:
        return np.asarray(self.amount * np.round(GOLDEN ** (self.step + 1) / 5**0.5))

    def settled(self, profit: Floats) -> None:
        self.step = np.clip(self.step + (profit < 0) - 2 * (profit > 0), 0, LAST_STEP)
