"""What all models on features share: standard inputs, a target, and a link that is learned out of sample."""

from abc import abstractmethod
from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from simulator import Bools, Fixtures, Floats, Forecast, Ints, Model, NameList, Results, SimulatorError

from .link import Link, OrderedLogit
from .neutral import home_advantage, mirror
from .record import Record
from .totals import LINE, TOTAL_FEATURES, grid_of, relevant, total_class
from .xg import target_goals

CORE_FEATURES = [
    "strength_diff",
    "elo_diff",
    "goals_slow_diff",
    "shots_slow_diff",
    "shots_on_target_slow_diff",
    "motivation_diff",
]
CANDIDATES = ["table", "form", "shots", "ratings", "strength", "motivation"]


class Regressor(Model):
    """A subclass writes `solve` and `scores`, on standardised inputs with the oldest row first."""

    min_history: ClassVar[int] = 100

    features: NameList = Field(default=CORE_FEATURES, min_length=1, description="Feature sets, names or patterns.")
    window: int | None = Field(default=1900, ge=100, description="Learn from the most recent N matches; null for all.")
    target: Literal["goal-difference", "result", "closing", "xg", "blend"] = Field(
        default="goal-difference", description="What the score estimates; closing is the market's home minus away."
    )
    xg_share: float = Field(default=0.5, ge=0, le=1, description="The weight of xG in `target: blend`.")
    totals: bool = Field(default=False, description="Learn total goals too, and so price the markets on goals.")

    @model_validator(mode="after")
    def _usual_features(self) -> Self:
        if "features" not in self.model_fields_set and (self.select or self.totals):
            self.features = CANDIDATES if self.select else CORE_FEATURES + TOTAL_FEATURES
        return self

    def design(self, x: Floats, y: Floats) -> None:
        """Choose the season's structure."""

    @abstractmethod
    def solve(self, x: Floats, y: Floats) -> None:
        """Fit the parameters from scratch."""

    def resolve(self, x: Floats, y: Floats, new: int) -> None:
        """Reach what `solve` would. The last `new` rows have entered the window, and any that left were the first."""
        self.solve(x, y)

    @abstractmethod
    def scores(self, x: Floats) -> Floats:
        """A score for each row of the standardised inputs `x`. Higher favours the home side."""

    def new_link(self) -> Link:
        """What turns scores into probabilities."""
        return OrderedLogit()

    def targets(self, results: Results) -> Floats:
        """NaN for a match that has none."""
        if self._counts_goals:
            goals = target_goals(results, "blend", self.xg_share * (self.target in ("xg", "blend")))
            return np.asarray(goals.sum(axis=0) - LINE)
        if self.target == "closing":
            return results.market[:, 0] - results.market[:, 2]
        if self.target in ("xg", "blend"):
            return np.asarray(np.subtract(*target_goals(results, self.target, self.xg_share)))
        return (1.0 - results.outcome) if self.target == "result" else (results.home_goals - results.away_goals) * 1.0

    def outcomes(self, results: Results) -> Ints:
        """The three classes that the link tells apart: the results, or ranges of total goals."""
        return total_class(results) if self._counts_goals else results.outcome

    def fresh(self) -> Self:
        """A started copy that shares nothing with this one."""
        twin = self._copy(counts_goals=False)
        if self.totals:
            twin._goals = self._copy(counts_goals=True)
        return twin

    def _copy(self, counts_goals: bool) -> Self:
        twin = super().fresh()
        twin._begin(self, counts_goals)
        return twin

    def _begin(self, untrained: "Regressor", counts_goals: bool) -> None:
        self._untrained, self._record, self._ready = untrained, Record(self.new_link()), False
        self._counts_goals = counts_goals
        self._goals: Regressor | None = None  # the same model once more, for total goals

    def prepare(self, history: Results) -> None:
        """Choose the scaling of the inputs from `history`."""
        self.names = history.feature_names
        if self._goals:
            self._goals.prepare(history)
        self._ready = np.isfinite(self.targets(history)).sum() >= self.min_history
        if not self._ready:
            priced = history.odds.books or history.closing.books
            if self.target == "closing" and len(history) >= self.min_history and not priced:
                raise SimulatorError("target: closing needs prices, and the data has none. Use goal-difference.")
            return
        history = self._usable(history)
        features = history.features
        self._centre, spread = features.mean(axis=0), features.std(axis=0)
        # A feature that was constant in the window stays at 0 for the season, whatever it does later.
        self._scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-9)
        if self.totals:
            self._scale *= relevant(self.names, self._counts_goals)
        x, has_score = self._standard(features), isinstance(self._record.link, OrderedLogit)
        self._advantage = home_advantage(x, self.targets(history), self._neutral(history)) if has_score else 0.0
        self.design(x, self._as_at_home(history))

    def fit(self, history: Results) -> None:
        """Solve on `history`."""
        if self._goals:
            self._goals.fit(history)
        if self._ready:
            self._record.learn(history.id, self.outcomes(history), self._neutral(history))
            history = self._usable(history)
            self._ids, self._x, self._y = history.id, self._standard(history.features), self._as_at_home(history)
            if len(history) >= self.min_history // 2:
                self.solve(self._x, self._y)
            if not len(self._record):
                self._hold_out(self._x, self._y, self.outcomes(history), self._neutral(history))

    def update(self, history: Results, new: Results) -> None:
        """Solve again, now that `history` ends with `new`."""
        if self._goals:
            self._goals.update(history, new)
        if not self._ready:
            return
        self._record.learn(new.id, self.outcomes(new), self._neutral(new))
        new, gone = self._usable(new), self._ids.searchsorted(history[:1].id[0])
        if len(new) and len(self._ids) - gone + len(new) >= self.min_history // 2:
            self._ids = np.concatenate([self._ids[gone:], new.id])
            self._x = np.concatenate([self._x[gone:], self._standard(new.features)])
            self._y = np.concatenate([self._y[gone:], self._as_at_home(new)])
            self.resolve(self._x, self._y, len(new))

    def predict(self, fixtures: Fixtures) -> Forecast:
        """The scores of the `fixtures`, and their probabilities."""
        if not self._ready:
            return Forecast([None] * len(fixtures))
        features, neutral = fixtures.features, self._neutral(fixtures)
        said = self._at_venue(self.scores(self._standard(features)), neutral)
        self._record.remember(fixtures.id, said)
        probabilities = self._record.probabilities(said, neutral)
        if neutral.any() and (swap := mirror(self.names)) is not None:
            swapped = self._at_venue(self.scores(self._standard(features @ swap)), neutral)
            both = (probabilities + self._record.probabilities(swapped, neutral)[:, ::-1]) / 2
            probabilities = np.where(neutral[:, None], both, probabilities)
            said = np.where(neutral, (said - swapped) / 2, said) if said.ndim == 1 else said
        score = said if said.ndim == 1 else probabilities[:, 0] - probabilities[:, 2]
        if not self._goals:
            return Forecast(probabilities, score)
        totals = np.asarray(self._goals.predict(fixtures).probabilities)
        return Forecast(probabilities, score, lambda: grid_of(probabilities, totals))

    def _standard(self, features: Floats) -> Floats:
        return np.asarray((features - self._centre) * self._scale)

    def _neutral(self, matches: Fixtures) -> Bools:
        return np.zeros(len(matches), bool) if self._counts_goals else matches.neutral

    def _as_at_home(self, results: Results) -> Floats:
        """The model learns every match as if the first side were at home, and `_at_venue` undoes that."""
        return self.targets(results) + self._advantage * self._neutral(results)

    def _at_venue(self, said: Floats, neutral: Bools) -> Floats:
        return said - self._advantage * neutral if said.ndim == 1 else said

    def _usable(self, results: Results) -> Results:
        return results[np.isfinite(self.targets(results))] if self.target in ("closing", "xg") else results

    def _hold_out(self, x: Floats, y: Floats, outcome: Ints, neutral: Bools) -> None:
        """Give the link its first scores, from a copy that has not seen the window's last part."""
        split = int(0.6 * len(y))
        twin = self._untrained._copy(self._counts_goals)
        twin.names = self.names
        twin.design(x[:split], y[:split])
        twin.solve(x[:split], y[:split])
        # With fewer matches the copy may be much flatter, and a link fitted to its scale would magnify this model's.
        seen = x[:split][-500:]
        ours, theirs, said = self.scores(seen).std(axis=0), twin.scores(seen), twin.scores(x[split:])
        stretch = np.maximum(ours / np.maximum(theirs.std(axis=0), 1e-12), 1)
        said = theirs.mean(axis=0) + stretch * (said - theirs.mean(axis=0))
        self._record.add(self._at_venue(said, neutral[split:]), outcome[split:], neutral[split:])
