"""Stakes that need no forecast."""

import numpy as np
from pydantic import Field

from simulator import Bools, Floats, Offers, Stake


class Flat(Stake):
    """The same amount on every bet."""

    memoryless = True
    broadcasts = True

    amount: float = Field(default=10.0, gt=0, description="The stake.")

    def stake(self, offers: Offers, picked: Bools, bankroll: Floats) -> Floats | float:
        return self.amount


class Percent(Stake):
    """A share of the bankroll on every bet."""

    memoryless = True
    broadcasts = True

    fraction: float = Field(default=0.01, gt=0, le=1, description="0.01 is 1%.")

    def stake(self, offers: Offers, picked: Bools, bankroll: Floats) -> Floats:
        return self.fraction * bankroll


class ToWin(Stake):
    """Whatever wins a fixed amount, after commission."""

    memoryless = True
    broadcasts = True

    amount: float = Field(default=10.0, gt=0, description="The profit if the bet wins.")

    def stake(self, offers: Offers, picked: Bools, bankroll: Floats) -> Floats:
        # Rounded, since 1.1 − 1 is a hair above 0.1 and would cost a cent.
        return np.round(self.amount / offers.winnings, 8)
