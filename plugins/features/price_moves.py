"""How a match's prices have moved since they opened."""

import numpy as np
from pydantic import Field

from simulator import FeatureSet, Fixtures, Floats, SimulatorError

SELECTIONS = {"1x2": ("home", "draw", "away"), "totals": ("over", "under")}


class PriceMoves(FeatureSet):
    """Each price on offer beside its first quote. It is missing until there is an earlier quote to compare with."""

    cacheable = True
    uses_prices = True
    allows_missing = True
    named_only = True
    meanings = {
        "*_price_move": "The price now over the opening price, less 1. At -0.1 it has shortened by a tenth",
        "*_opening_price": "The first price quoted",
    }

    odds: str = Field(default="average", description="Whose prices: a bookmaker, average or best.")

    def read(self, fixtures: Fixtures) -> dict[str, Floats]:
        now, first = fixtures.odds, fixtures.opening
        quoted = {name for market in SELECTIONS for name in now.bookmakers(market)}
        if self.odds not in {*quoted, "average"}:
            raise SimulatorError(f"the data has no prices from '{self.odds}'. Set `odds` to one of {sorted(quoted)}.")
        features: dict[str, Floats] = {}
        for market, selections in SELECTIONS.items():
            # A price at another line is the price of another bet.
            moved_line = np.abs(now.line(self.odds, market) - first.line(self.odds, market)) > 0
            opening = np.where(moved_line[:, None] | (not fixtures.has_opening), np.nan, first.odds(self.odds, market))
            moves = np.round(now.odds(self.odds, market) / opening - 1, 6)  # so that 2.0 to 1.8 is exactly -0.1
            for column, selection in enumerate(selections):
                features[f"{selection}_price_move"] = moves[:, column]
                features[f"{selection}_opening_price"] = opening[:, column]
        return features
