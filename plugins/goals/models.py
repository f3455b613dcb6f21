"""The two goal models and their options."""

from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from pydantic import Field, model_validator

from simulator import Bools, Fixtures, Forecast, Model, Results, outcome_probabilities, poisson_grid

from .league import League
from .scores import score_grid
from .tally import Tally

Matches = TypeVar("Matches", bound=Fixtures)

_FEWEST_ROUNDS = 3


class Poisson(Model):
    """Independent Poisson goals, from each club's attack and defence."""

    cacheable = True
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
        for league, _, results in _by_league(history):
            tally = Tally.of(results, self.decay)
            if len(results) >= max(self.min_history, _FEWEST_ROUNDS * (len(tally.clubs) // 2)):
                self.leagues[league] = League(tally, self.spread, self.low_scores, earlier.get(league))

    def predict(self, fixtures: Fixtures) -> Forecast:
        grid, score = np.zeros_like(poisson_grid(np.ones((2, len(fixtures))))), np.full(len(fixtures), np.nan)
        for league, rows, matches in _by_league(fixtures):
            if fitted := self.leagues.get(league):
                means = fitted.expected_goals(matches)
                grid[rows], score[rows] = score_grid(means, fitted.rho), means[0] - means[1]
        return Forecast(outcome_probabilities(grid), score, lambda: grid, abstain=np.isnan(score))

    def explain(self) -> dict[str, Any]:
        """The fitted constants; with several leagues, their means."""
        if not self.leagues:
            return {}
        constants = [[*league.log_rates, *league.newcomer, league.rho] for league in self.leagues.values()]
        home, away, attack, leakiness, rho = np.mean(constants, axis=0).tolist()
        settings = {"home advantage": home - away, "newcomer attack": attack, "newcomer leakiness": leakiness}
        return {"settings": settings | ({"rho": rho} if self.low_scores else {})}


class DixonColes(Poisson):
    """Poisson goals with Dixon and Coles's correction of the low scores."""

    cacheable = True
    low_scores: ClassVar[bool] = True


def _by_league(matches: Matches) -> list[tuple[int, slice | Bools, Matches]]:
    """Each league, with its rows and its matches."""
    ids = matches.league_id
    if len(ids) and not np.count_nonzero(ids != ids[0]):
        return [(int(ids[0]), slice(None), matches)]
    return [(league, ids == league, matches[ids == league]) for league in np.unique(ids).tolist()]
