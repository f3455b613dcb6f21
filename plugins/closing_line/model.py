"""The `closing-line` model."""

from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from simulator import (
    Bools,
    Fixtures,
    Floats,
    Forecast,
    Ints,
    Model,
    NameList,
    Results,
    fit_grid,
    outcome_probabilities,
    with_outcomes,
)

from ..link import logistic, softmax
from .drift import FEWEST
from .inputs import FEATURES, ClosingInputs
from .moves import DRAW, HANDICAP, LEAN, OVER, Moves
from .targets import closed_at

CHUNK = 2500  # matches learned at a time
STALE, OVERFULL = 0.005, 0.15  # shares of the window: new matches are learned at the first, and all anew at the second
WIDEST_GAP = 0.08  # between the results' chances and those that the handicap gives; beyond it a quote is a mistake
WAIT_NAMES = ("the day of the prices", "one day on", "two days on", "three days on")


class ClosingLine(Model):
    """The margin-free closing price, predicted from the prices on offer, past prices and team ratings.

    Closing prices are a far less noisy target than results. Matches with and without a sharp bookmaker's price get
    regressions of their own, so that the model never leans on a price that is not there.
    """

    cacheable = True
    memoryless = True

    features: NameList = Field(default=FEATURES, description="Inputs besides the model's own.")
    window: int | None = Field(default=70_000, ge=FEWEST, description="Learn from the most recent N matches.")
    refit: Literal["matchday", "season"] = Field(default="matchday", description="How often the model learns.")
    pool: Literal["league", "all"] = Field(default="all", description="One model per league, or one for all.")
    ridge: float = Field(default=400, gt=0, description="The penalty on the squared standardised weights.")
    half_life: float = Field(default=3, ge=0.1, description="The years in which a match loses half its weight.")
    trees: int = Field(default=0, ge=0, le=5000, description="Boosted trees after the ridge regression.")

    @model_validator(mode="after")
    def _keeps_its_inputs(self) -> Self:
        if self.select:
            raise ValueError("this model needs all its inputs, so it takes no `select`")
        self.features = list(dict.fromkeys([*FEATURES, *self.features]))
        return self

    def start(self) -> None:
        self._closed = np.empty((0, 4))  # by match id, so that no grid is fitted twice
        self._moves: dict[bool, Moves] = {}  # for matches with a sharp price, and for those without

    def fit(self, history: Results) -> None:
        self._moves, self._day, self._last_id, self._added = {}, int(history.date[0].astype(int)), -1, 0
        self._learn(history)
        if self.trees:
            closed = self._closed[history.id]
            for sharp, moves in self._moves.items():
                rows = _trained_on(history, closed, sharp)
                moves.boost(ClosingInputs(history[rows], sharp), closed[rows], self.trees)

    def update(self, history: Results, new: Results) -> None:
        unseen = history[int(history.id.searchsorted(self._last_id, "right")) :]
        if len(history) == self.window and self._added + len(unseen) > OVERFULL * len(history):
            self.fit(history)
        elif len(unseen) >= STALE * len(history):
            self._added += len(unseen)
            self._learn(unseen)

    def predict(self, fixtures: Fixtures) -> Forecast:
        known, closing = _has(fixtures, "price_sharpest_known"), np.empty((len(fixtures), 4))
        doubt = np.zeros(len(fixtures))
        learned = np.zeros(len(fixtures), bool)  # whether the handicap's own move is
        for sharp in set(known.tolist()):
            rows, moves = known == sharp, self._moves.get(sharp)
            inputs = ClosingInputs(fixtures[rows], sharp)
            closing[rows], doubt[rows] = (moves.closing(inputs), moves.doubt) if moves else (inputs.start, 0)
            learned[rows] = moves is not None and moves.regressors[-1].ready
        # The mean of the probabilities over the closes to expect gives a long shot more than the likeliest close does.
        probabilities = np.mean([_chances(closing[:, LEAN] + by, closing[:, DRAW]) for by in (doubt, -doubt)], axis=0)

        def grid() -> Floats:
            """Until its move is learned, the handicap gives only the shape of a win, and the result's chances stand."""
            quotes = {"1x2": 1 / probabilities}
            for market, column in (("totals", OVER), ("handicap", HANDICAP)):
                chance = logistic(closing[:, column])
                quotes[market] = np.column_stack([1 / chance, 1 / (1 - chance), fixtures.odds.line("average", market)])
            fitted = fit_grid(quotes)
            stands = learned & (np.abs(outcome_probabilities(fitted) - probabilities).max(axis=1) <= WIDEST_GAP)
            return np.where(stands[:, None, None], fitted, with_outcomes(fitted, probabilities))

        score = probabilities[:, 0] - probabilities[:, 2]
        return Forecast(probabilities, score, grid, abstain=~_has(fixtures, "price_quoted"))

    def explain(self) -> dict[str, Any]:
        if not self._moves:
            return {}
        names = [f"move {each}" for each in WAIT_NAMES]
        meaning = "How far a price moves with kick-off on this day of the round, as a share of the usual move."
        reach = self._moves[max(self._moves)].reach.tolist()
        return {"settings": dict(zip(names, reach, strict=True)), "meanings": dict.fromkeys(names, meaning)}

    def _learn(self, results: Results) -> None:
        for first in range(0, len(results), CHUNK):
            part = results[first : first + CHUNK]
            closed, day = self._closed_at(part), int(part.date[-1].astype(int))
            for moves in self._moves.values():
                moves.fade(0.5 ** ((day - self._day) / 365 / self.half_life))
            self._day, self._last_id = day, int(part.id[-1])
            for sharp in (True, False):
                if len(rows := _trained_on(part, closed, sharp)):
                    inputs = ClosingInputs(part[rows], sharp)
                    if sharp not in self._moves:
                        self._moves[sharp] = Moves(self.ridge, inputs.table.shape[1])
                    self._moves[sharp].learn(inputs, closed[rows])

    def _closed_at(self, results: Results) -> Floats:
        ids = results.id
        if len(new := results[ids >= len(self._closed)]):
            self._closed = np.concatenate([self._closed, np.full((ids[-1] + 1 - len(self._closed), 4), np.nan)])
            self._closed[new.id] = closed_at(new)
        return self._closed[ids]


def _chances(lean: Floats, draw: Floats) -> Floats:
    return softmax(np.column_stack([lean / 2, draw, -lean / 2]))


def _has(matches: Fixtures, flag: str) -> Bools:
    return np.asarray(matches.feature(flag) > 0)


def _trained_on(results: Results, closed: Floats, sharp: bool) -> Ints:
    return np.flatnonzero(
        np.isfinite(closed[:, LEAN]) & _has(results, "price_sharpest_known" if sharp else "price_quoted")
    )
