"""The two goal models and their options."""

from typing import Any, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from simulator import Fixtures, Forecast, Model, Results

from .league import League
from .scores import outcomes, score_grid
from .tally import Tally

_FEWEST_ROUNDS = 3


class Poisson(Model):
    """Independent Poisson goals, from each club's attack and defence."""

    min_history: ClassVar[int] = 10
    low_scores: ClassVar[bool] = False

    window: int | None = Field(default=1900, ge=50, description="Learn from the most recent N matches; null for all.")
    decay: float = Field(default=0.002, ge=0, le=0.1, description="A match t days old counts exp(−decay × t).")
    spread: float = Field(
        default=0.25, ge=0.01, le=5, description="The prior's standard deviation of a rating, in log goals."
    )

    @model_validator(mode="after")
    def _only_goals(self) -> Self:
        if self.features or self.select:
            raise ValueError("a goal model learns from scores alone. Remove `features` and `select`")
        return self

    def start(self) -> None:
        self.leagues: dict[int, League] = {}

    def fit(self, history: Results) -> None:
        self.leagues = {}
        self.update(history, history)

    def update(self, history: Results, new: Results) -> None:
        earlier, self.leagues = self.leagues, {}
        for league, results, elsewhere in _by_league(history):
            tally = Tally.of(results, self.decay)
            if len(results) >= max(self.min_history, _FEWEST_ROUNDS * (len(tally.clubs) // 2)):
                self.leagues[league] = League(tally, elsewhere, self.spread, self.low_scores, earlier.get(league))

    def predict(self, fixtures: Fixtures) -> Forecast:
        grid, score = np.zeros((len(fixtures), 11, 11)), np.full(len(fixtures), np.nan)
        ids = fixtures.league_id
        for league in self.leagues.keys() & ids.tolist():
            rows = slice(None) if (ids == league).all() else ids == league
            means = self.leagues[league].expected_goals(fixtures)[:, rows]
            grid[rows], score[rows] = score_grid(means, self.leagues[league].rho), means[0] - means[1]
        return Forecast(outcomes(grid), score, lambda: grid, abstain=np.isnan(score))

    def explain(self) -> dict[str, Any]:
        """The fitted constants; with several leagues, their means."""
        if not self.leagues:
            return {}
        constants = [[*league.log_rates, *league.newcomer(), league.rho] for league in self.leagues.values()]
        home, away, attack, leakiness, rho = np.mean(constants, axis=0).tolist()
        settings = {"home advantage": home - away, "newcomer attack": attack, "newcomer leakiness": leakiness}
        return {"settings": settings | ({"rho": rho} if self.low_scores else {})}


class DixonColes(Poisson):
    """Poisson goals with Dixon and Coles's correction of the low scores."""

    low_scores: ClassVar[bool] = True


def _by_league(history: Results) -> list[tuple[int, Results, dict[int, int]]]:
    """Each league, its matches, and for each club that has played outside it, the last league in which it did."""
    ids = history.league_id
    if (ids == ids[0]).all():
        return [(int(ids[0]), history, {})]
    spells = np.stack([history.home_id, history.away_id], axis=1).ravel() * (ids.max() + 1) + ids.repeat(2)
    spells, age = np.unique(spells[::-1], return_index=True)
    clubs, leagues = np.divmod(spells[age.argsort()[::-1]], ids.max() + 1)
    return [
        (league, history[ids == league], dict(np.stack([clubs, leagues], axis=1)[leagues != league].tolist()))
        for league in np.unique(ids).tolist()
    ]
