"""Rules that need no skill: what a strategy has to beat."""

import numpy as np
from pydantic import Field

from simulator import Bools, Offers, SimulatorError

from .picks import Broadcasting


class Blind(Broadcasting):
    needs_forecast = False


class Everything(Blind):
    """Every selection on offer."""

    memoryless = True

    def pick(self, offers: Offers) -> Bools:
        return offers.odds > 1


class Favourite(Blind):
    """The shortest price in each market."""

    memoryless = True

    def pick(self, offers: Offers) -> Bools:
        return offers.best(-offers.odds, each_side=True) & offers.complete


class Underdog(Blind):
    """The longer-priced side in each market; never the draw."""

    memoryless = True

    def pick(self, offers: Offers) -> Bools:
        sides = np.where(offers.selection == "draw", np.nan, offers.odds)
        return offers.best(sides, each_side=True) & offers.complete


class Always(Blind):
    """The same selection in every match."""

    memoryless = True

    selection: str = Field(description="What to back or lay, such as home, yes or 2-1.")

    def pick(self, offers: Offers) -> Bools:
        backed: Bools = offers.selection == self.selection.lower()
        if not np.count_nonzero(backed):
            there = ", ".join(dict.fromkeys(offers.selection))
            raise SimulatorError(
                f"'{self.selection}' is not a selection in this strategy's markets ({there}). Set `markets`."
            )
        return backed


class Random(Blind):
    """One selection in each market, by lot."""

    memoryless = True

    seed: int = Field(default=0, ge=0, description="The same seed draws the same bets.")

    def pick(self, offers: Offers) -> Bools:
        # Seeded by the date too, so that a matchday's draw does not depend on how many came before it.
        lots = np.random.default_rng([self.seed, offers.fixtures.date[0].item().toordinal()])
        return offers.best(lots.random(offers.odds.shape))
