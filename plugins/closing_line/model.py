"""The `closing-line` model."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from simulator import Fixtures, Floats, Forecast, Model, NameList, Results, devig, fit_grid, with_outcomes

from ..features.past_prices import sharpest_leanings
from ..link import logistic, softmax
from .drift import DriftRegressor
from .inputs import FEATURES, ClosingInputs

FEWEST = 300  # closing prices to learn from; with fewer, the forecast is the sharpest price on offer
LEAN, DRAW, OVER = range(3)


class ClosingLine(Model):
    """The margin-free closing price, predicted from the prices on offer, past prices and team ratings.

    Closing prices are a far less noisy target than results. Matches with and without a sharp bookmaker's price get
    regressions of their own, so that the model never leans on a price that is not there.
    """

    cacheable = True

    features: NameList = Field(default=FEATURES, description="Inputs besides the model's own.")
    window: int | None = Field(default=70_000, ge=FEWEST, description="Learn from the most recent N matches.")
    refit: Literal["matchday", "season"] = Field(default="season", description="How often the model learns.")
    pool: Literal["league", "all"] = Field(default="all", description="One model per league, or one for all.")
    ridge: float = Field(default=200, gt=0, description="The penalty on the squared standardised weights.")
    trees: int = Field(default=120, ge=0, le=5000, description="Boosted trees after the ridge regression.")

    @model_validator(mode="after")
    def _keeps_its_inputs(self) -> Self:
        if self.select:
            raise ValueError("this model needs all its inputs, so it takes no `select`")
        self.features = list(dict.fromkeys([*FEATURES, *self.features]))
        return self

    def fit(self, history: Results) -> None:
        self._history = history
        self._moves: dict[tuple[bool, int], DriftRegressor | None] = {}  # each is fitted when it is first needed

    def predict(self, fixtures: Fixtures) -> Forecast:
        lean, draw = self._closing(fixtures, (LEAN, DRAW)).T
        probabilities = softmax(np.column_stack([lean / 2, draw, -lean / 2]))
        quoted = fixtures.features[:, fixtures.feature_names.index("price_quoted")]

        def grid() -> Floats:
            """The handicap price gives the shape of a win; the chances of the three results are the model's."""
            offered = {market: fixtures.odds.reference("sharpest", market) for market in ("totals", "handicap")}
            over, line = logistic(self._closing(fixtures, (OVER,))[:, 0]), fixtures.odds.line("average", "totals")
            totals = np.column_stack([1 / over, 1 / (1 - over), line])
            return with_outcomes(
                fit_grid({"1x2": 1 / probabilities, "totals": totals, "handicap": offered["handicap"]}), probabilities
            )

        return Forecast(probabilities, probabilities[:, 0] - probabilities[:, 2], grid, abstain=quoted == 0)

    def _closing(self, fixtures: Fixtures, targets: tuple[int, ...]) -> Floats:
        names, features = fixtures.feature_names, fixtures.features
        known, closing = features[:, names.index("price_sharpest_known")] > 0, np.empty((len(features), len(targets)))
        for sharp in set(known.tolist()):
            rows = known == sharp
            inputs = ClosingInputs(names, features[rows], sharp)
            plain, crossed, start = inputs.plain(), inputs.crossed(), inputs.start()
            for column, target in enumerate(targets):
                if (sharp, target) not in self._moves:
                    self._moves[sharp, target] = self._learned(sharp, target)
                move = self._moves[sharp, target]
                closing[rows, column] = start[:, target] + (move.predict(plain, crossed) if move else 0)
        return closing

    def _learned(self, sharp: bool, target: int) -> DriftRegressor | None:
        history = self._history
        features, names, closed = history.features, history.feature_names, _closed_at(history, target)
        rows = np.isfinite(closed) & (features[:, names.index("price_sharpest_known" if sharp else "price_quoted")] > 0)
        if rows.sum() < FEWEST:
            return None
        inputs = ClosingInputs(names, features[rows], sharp)
        return DriftRegressor(
            inputs.plain(), inputs.crossed(), closed[rows] - inputs.start()[:, target], self.ridge, self.trees
        )


def _closed_at(history: Results, target: int) -> Floats:
    """NaN where there is no closing price, or for the over, none at the line that was on offer."""
    if target != OVER:
        return sharpest_leanings(history.closing)[:, target]
    quote = history.closing.reference("sharpest", "totals")
    over, under = devig(quote[:, :2]).T
    return np.where(quote[:, 2] == history.odds.line("average", "totals"), np.log(over / under), np.nan)
