"""What all models on features share: standard inputs, a target, and a link that is learned out of sample."""

from abc import abstractmethod
from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from simulator import Fixtures, Floats, Forecast, Ints, Model, NameList, Results, SimulatorError

from .link import Link, OrderedLogit

CORE_FEATURES = [
    "strength_diff",
    "elo_diff",
    "goals_slow_diff",
    "shots_slow_diff",
    "shots_on_target_slow_diff",
    "motivation_diff",
]
CANDIDATES = ["table", "form", "shots", "ratings", "strength", "motivation"]
LINK_MEMORY = 5000  # out-of-sample scores
LINK_STALE = 0.04  # the link is refitted when this share of them is new


class Regressor(Model):
    """A subclass writes `solve` and `scores`, on standardised inputs with the oldest row first."""

    min_history: ClassVar[int] = 100

    features: NameList = Field(default=CORE_FEATURES, min_length=1, description="Feature sets, names or patterns.")
    window: int | None = Field(default=1900, ge=100, description="Learn from the most recent N matches; null for all.")
    target: Literal["goal-difference", "result", "closing"] = Field(
        default="goal-difference", description="What the score estimates; closing is the market's home minus away."
    )

    @model_validator(mode="after")
    def _select_among_all(self) -> Self:
        if self.select and "features" not in self.model_fields_set:
            self.features = CANDIDATES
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
    def scores(self, x: Floats) -> Floats: ...

    def new_link(self) -> Link:
        return OrderedLogit()

    def targets(self, results: Results) -> Floats:
        if self.target == "closing":
            return results.market[:, 0] - results.market[:, 2]
        return (1.0 - results.outcome) if self.target == "result" else (results.home_goals - results.away_goals) * 1.0

    def fresh(self) -> Self:
        twin = super().fresh()
        twin._begin(self)
        return twin

    def _begin(self, untrained: "Regressor") -> None:
        self._untrained, self._record, self._ready = untrained, Record(self.new_link()), False

    def prepare(self, history: Results) -> None:
        self.names = history.feature_names
        self._ready = np.isfinite(self.targets(history)).sum() >= self.min_history
        if not self._ready:
            if len(history) >= self.min_history and not history.odds.books and not history.closing.books:
                raise SimulatorError("target: closing needs prices, and the data has none. Use goal-difference.")
            return
        history = self._usable(history)
        features, y = history.features, self.targets(history)
        self._centre, spread = features.mean(axis=0), features.std(axis=0)
        # A feature that was constant in the window stays at 0 for the season, whatever it does later.
        self._scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-9)
        self.design(self._standard(features), y)

    def fit(self, history: Results) -> None:
        if self._ready:
            self._record.learn(history)
            history = self._usable(history)
            self._ids, self._x, self._y = history.id, self._standard(history.features), self.targets(history)
            if len(history) >= self.min_history // 2:
                self.solve(self._x, self._y)
            if not len(self._record):
                self._hold_out(self._x, self._y, history.outcome)

    def update(self, history: Results, new: Results) -> None:
        if not self._ready:
            return
        self._record.learn(new)
        new, gone = self._usable(new), self._ids.searchsorted(history[:1].id[0])
        if len(new) and len(self._ids) - gone + len(new) >= self.min_history // 2:
            self._ids = np.concatenate([self._ids[gone:], new.id])
            self._x = np.concatenate([self._x[gone:], self._standard(new.features)])
            self._y = np.concatenate([self._y[gone:], self.targets(new)])
            self.resolve(self._x, self._y, len(new))

    def predict(self, fixtures: Fixtures) -> Forecast:
        if not self._ready:
            return Forecast([None] * len(fixtures))
        said = self.scores(self._standard(fixtures.features))
        self._record.remember(fixtures.id, said)
        probabilities = self._record.link.probabilities(said)
        return Forecast(probabilities, said if said.ndim == 1 else probabilities[:, 0] - probabilities[:, 2])

    def _standard(self, features: Floats) -> Floats:
        return np.asarray((features - self._centre) * self._scale)

    def _usable(self, results: Results) -> Results:
        return results[np.isfinite(self.targets(results))] if self.target == "closing" else results

    def _hold_out(self, x: Floats, y: Floats, outcome: Ints) -> None:
        """Give the link its first scores, from a copy that has not seen the window's last part."""
        split = int(0.6 * len(y))
        twin = self._untrained.fresh()
        twin.names = self.names
        twin.design(x[:split], y[:split])
        twin.solve(x[:split], y[:split])
        # With fewer matches the copy may be much flatter, and a link fitted to its scale would magnify this model's.
        seen = x[:split][-500:]
        ours, theirs, said = self.scores(seen).std(axis=0), twin.scores(seen), twin.scores(x[split:])
        stretch = np.maximum(ours / np.maximum(theirs.std(axis=0), 1e-12), 1)
        self._record.add(theirs.mean(axis=0) + stretch * (said - theirs.mean(axis=0)), outcome[split:])


class Record:
    """What a model said before each match, how the match ended, and the link fitted to those pairs."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self._waiting: dict[int, Floats] = {}
        self._said: list[Floats] = []
        self._outcome: list[Ints] = []
        self._fitted = self._unfitted = 0

    def __len__(self) -> int:
        return self._fitted + self._unfitted

    def remember(self, ids: Ints, said: Floats) -> None:
        self._waiting.update(zip(ids.tolist(), said, strict=True))

    def learn(self, results: Results) -> None:
        ids = results.id.tolist()
        rows = [row for row, match in enumerate(ids) if match in self._waiting]
        if rows:
            self.add(np.array([self._waiting.pop(ids[row]) for row in rows]), results.outcome[rows])

    def add(self, said: Floats, outcome: Ints) -> None:
        self._said.append(said)
        self._outcome.append(outcome)
        self._unfitted += len(outcome)
        if self._unfitted >= LINK_STALE * self._fitted:
            said, outcome = np.concatenate(self._said)[-LINK_MEMORY:], np.concatenate(self._outcome)[-LINK_MEMORY:]
            self.link.fit(said, outcome)
            self._said, self._outcome, self._fitted, self._unfitted = [said], [outcome], len(outcome), 0
