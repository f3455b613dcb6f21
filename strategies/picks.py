"""Rules that pick bets from a forecast."""

from typing import Literal

import numpy as np
from pydantic import Field

from simulator import Bools, Floats, Offers, Pick, SimulatorError


class Broadcasting(Pick):
    """A rule whose numeric options may be arrays, one value for each strategy of a sweep."""

    broadcasts = True


class Value(Broadcasting):
    """Bets whose expected return is above `min_edge`."""

    memoryless = True

    min_edge: float = Field(default=0.0, ge=-1, lt=1, description="0.05 asks for 5% above fair.")
    outcomes: Literal["best", "all"] = Field(default="best", description="The best in each market of a match, or all.")

    def pick(self, offers: Offers) -> Bools:
        allowed = self.in_range(offers)
        if self.outcomes == "best":
            allowed = offers.best(np.where(allowed, offers.edge, np.nan))
        return allowed & (offers.edge > self.min_edge + 1e-12)  # not by rounding alone

    def least_odds(self, offers: Offers) -> Floats:
        worth = offers.odds_for(self.min_edge + 1e-9)
        return np.where(
            offers.side == "lay", np.minimum(worth, self.max_odds or np.inf), np.maximum(worth, self.min_odds)
        )


class MostLikely(Broadcasting):
    """The likeliest selection in each market, whatever its price."""

    memoryless = True

    min_probability: float = Field(default=0.0, ge=0, le=1, description="No bet on a less likely selection.")

    def pick(self, offers: Offers) -> Bools:
        likeliest = offers.best(offers.probability, each_side=True)
        return likeliest & (offers.probability >= self.min_probability)


class Threshold(Broadcasting):
    """Home above one score, away below another, and the draw inside a band."""

    memoryless = True
    markets = ("1x2",)

    home: float = Field(default=0.5, description="Back the home side when the model's score is above this.")
    away: float = Field(default=-0.5, description="Back the away side when it is below this.")
    draw: tuple[float, float] | None = Field(default=None, description="Back the draw between these two scores.")

    def pick(self, offers: Offers) -> Bools:
        score = offers.forecast.score[:, None]
        if (np.isnan(score) & np.isfinite(offers.probability)).any():
            raise SimulatorError("its forecast gives no score. Use a regressor, a goal model or a committee.")
        low, high = self.draw or (np.inf, np.inf)
        home, draw, away = (offers.selection == name for name in ("home", "draw", "away"))
        backed = home & (score > self.home) | draw & (low <= score) & (score <= high) | away & (score < self.away)
        return np.asarray(backed)


class Agreement(Broadcasting):
    """The outcome that at least `k` of a committee's members find likeliest."""

    memoryless = True
    markets = ("1x2",)

    k: int | None = Field(default=None, ge=1, description="Default: all the members.")

    def pick(self, offers: Offers) -> Bools:
        needed = self.k or len(offers.members)
        if not 1 <= needed <= len(offers.members):
            raise SimulatorError(f"its forecast must be a committee with at least {max(needed, 1)} member(s).")
        said = np.array(offers.members)[..., offers.selections.position]
        votes: Floats = offers.best(said, each_side=True).sum(axis=0, dtype=float)
        return offers.best(votes + offers.probability / 2, each_side=True) & (votes >= needed)


class Consensus(Broadcasting):
    """A price that beats the average price's implied chance, less a fixed margin (Kaunitz, Zhong and Kreiner, 2017)."""

    memoryless = True
    needs_forecast = False

    margin: float = Field(default=0.05, ge=0, lt=1, description="Taken off 1 / the average odds.")

    def pick(self, offers: Offers) -> Bools:
        prices, markets = offers.fixtures.odds, [market.type for market, _ in offers.selections.books]
        chance = 1 / np.hstack([prices.odds("average", market) for market in markets]) - self.margin
        line = np.column_stack([prices.line("average", market) for market in offers.market])
        same_line = (line == offers.line) | np.isnan(offers.line)
        wins = np.where(offers.side == "lay", 1 - chance, chance)
        return np.asarray(same_line & (wins * (1 + offers.winnings) > 1))
