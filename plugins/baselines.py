"""Forecasters to measure others against."""

from typing import ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from simulator import (
    Devig,
    Fixtures,
    Floats,
    Forecast,
    Forecaster,
    Model,
    Results,
    SimulatorError,
    devig,
    fit_grid,
    outcome_probabilities,
)

from .regressor import Regressor

MARKETS = ("1x2", "totals", "handicap")
BORROWED = 30  # matches' worth of the rates at home, in those on neutral ground
WIDEST_GAP = 0.15  # between a grid and the 1X2 prices; beyond it, one of the quotes is a mistake


class BaseRates(Model):
    """How often home wins, draws and away wins have come up."""

    cacheable = True
    min_history: ClassVar[int] = 20

    def fit(self, history: Results) -> None:
        counts = np.bincount(history.outcome + 3 * history.neutral, minlength=6).reshape(2, 3) + 1.0
        counts[1] += counts[0] * BORROWED / counts[0].sum()
        counts[1] += counts[1, ::-1].copy()
        self.rates = counts / counts.sum(axis=1, keepdims=True)  # at home, and on neutral ground

    def predict(self, fixtures: Fixtures) -> Floats:
        return np.asarray(self.rates[fixtures.neutral.astype(int)])


class Market(Forecaster):
    """A bookmaker's prices on offer, without their margin."""

    memoryless = True
    cacheable = True

    odds: str = Field(default="sharpest", description="A bookmaker, average, best, or sharpest for each match.")
    devig: Devig = Field(default="power", description="How the margin is taken out.")

    def predict(self, fixtures: Fixtures) -> Forecast:
        prices, bookmaker = fixtures.odds, "-".join(self.odds.lower().split())
        if bookmaker not in ["sharpest", *prices.bookmakers()] or not prices.books:
            others = ", ".join(prices.bookmakers()) or "none"
            raise SimulatorError(f"the data has no 1x2 prices from '{bookmaker}'. It has: {others}.")
        fair = devig(prices.reference(bookmaker, "1x2"), self.devig)

        def grid() -> Floats:
            grid = fit_grid({market: prices.reference(bookmaker, market) for market in MARKETS}, self.devig)
            grid[np.abs(outcome_probabilities(grid) - fair).max(axis=1) > WIDEST_GAP] = np.nan
            return grid

        return Forecast(fair, fair[:, 0] - fair[:, 2], grid, abstain=np.isnan(fair[:, 0]))


class Rating(Regressor):
    """A rating difference as it stands, with only the link learned."""

    cacheable = True

    @model_validator(mode="after")
    def _one_input(self) -> Self:
        if self.select or len(self.features) != 1:
            raise ValueError("a rating model takes one feature and no `select`; for more, use `least-squares`")
        return self

    def solve(self, x: Floats, y: Floats) -> None:
        """The slope and intercept put the score in the target's unit."""
        lead = x[:, 0] - x[:, 0].mean()
        self.slope = lead @ y / max(lead @ lead, 1e-9)
        self.intercept = y.mean() - self.slope * x[:, 0].mean()

    def scores(self, x: Floats) -> Floats:
        return np.asarray(self.intercept + self.slope * x[:, 0])
