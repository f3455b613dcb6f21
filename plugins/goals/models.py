"""The goal model and its options."""

from collections.abc import Iterator
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from simulator import Fixtures, Floats, Forecast, Model, NameList, Results, SimulatorError, outcome_probabilities

from ..features.sides import clubs_of
from ..link import REACH
from ..neutral import mirror
from ..xg import target_goals
from .distributions import GOALS, SIZE, Bivariate, Distribution, LowScores, NegativeBinomial, ZeroInflated
from .league import USUAL_SPREAD, League, linked_leagues
from .weibull import WeibullCount

DISTRIBUTIONS = {
    "poisson": Distribution,
    "dixon-coles": LowScores,
    "bivariate-poisson": Bivariate,
    "negative-binomial": NegativeBinomial,
    "zero-inflated": ZeroInflated,
    "weibull-count": WeibullCount,
}
Named = Literal["poisson", "dixon-coles", "bivariate-poisson", "negative-binomial", "zero-inflated", "weibull-count"]
MEANINGS = {
    "home advantage": "A side's scoring rate at home over its rate away, as a log: 0.25 is 28% more goals.",
    "newcomer attack": "How a club that is new to the league scores, in log goals against an average club.",
    "newcomer leakiness": "How such a club concedes; above 0 is more than an average club.",
    "spread": "How far the clubs' ratings lie apart, in log goals.",
}
MARGINS = np.subtract.outer(GOALS, GOALS).ravel().astype(float)
SPREAD_STEPS = 3
XG_NOISE = 0.45  # the variance of xG about a side's rate, over that of its goals


class Poisson(Model):
    """Rates each club's attack and defence from the goals, and gives the chance of every score."""

    cacheable = True
    min_history: ClassVar[int] = 10

    distribution: Named = Field(default="poisson", description="How a score is distributed around its two rates.")
    features: NameList = Field(default=[], description="Covariates, each with an effect on either side's goals.")
    window: int | None = Field(default=1900, ge=50, description="Learn from the most recent N matches; null for all.")
    decay: float = Field(default=0.002, ge=0, le=0.1, description="A match t days old counts exp(−decay × t).")
    weight: str | None = Field(default=None, description="A column of the data that says how much each match counts.")
    spread: float | None = Field(
        default=None, ge=0.01, le=5, description="The prior's standard deviation of a rating; null to learn it."
    )
    target: Literal["goals", "xg", "blend"] = Field(default="goals", description="What the ratings are fitted to.")
    xg_share: float = Field(default=0.5, ge=0, le=1, description="The weight of xG in `target: blend`.")
    uncertainty: bool = Field(default=False, description="Widen the score grid by the doubt about the ratings.")

    def start(self) -> None:
        self.leagues: dict[int, League] = {}  # linked leagues share one
        self._spreads: dict[int, float] = {}
        self._names: tuple[str, ...] = ()

    def prepare(self, history: Results) -> None:
        self._names, features = history.feature_names, history.features
        self._centre, deviation = features.mean(axis=0), features.std(axis=0)
        self._scale = np.divide(1, deviation, out=np.zeros_like(deviation), where=deviation > 1e-9)
        if self.spread is None:
            self._spreads = {}
            self.fit(history)
            for step in range(SPREAD_STEPS):
                if step:
                    self.update(history, history)
                for league in self._distinct():
                    league.learn_spread()
            self._spreads = {number: league.spread for number, league in self.leagues.items()}

    def fit(self, history: Results) -> None:
        self.leagues = {}
        self.update(history, history)

    def update(self, history: Results, new: Results) -> None:
        if self.target == "xg" or self.weight:
            history = history[np.isfinite(self._targets(history)[0]) & (self._weights(history) > 0)]
        earlier, self.leagues = self.leagues, {}
        for first, linked, results in _by_league(history):
            if len(results) >= self.min_history:
                spread = self.spread or self._spreads.get(first, USUAL_SPREAD)
                league = earlier.get(first)
                if league is None or league in self.leagues.values():
                    league = League(DISTRIBUTIONS[self.distribution], spread)
                self._teach(league, results)
                self.leagues |= dict.fromkeys(linked, league)

    def predict(self, fixtures: Fixtures) -> Forecast:
        grid = self._grid(fixtures, self._covariates(fixtures.features))
        if self._names and fixtures.neutral.any() and (swap := mirror(self._names)) is not None:
            swapped = self._grid(fixtures, self._covariates(fixtures.features @ swap), swapped=True)
            grid = np.where(fixtures.neutral[:, None, None], (grid + swapped.swapaxes(1, 2)) / 2, grid)
        score = grid.reshape(len(grid), -1).dot(MARGINS)
        return Forecast(outcome_probabilities(grid), score, lambda: grid, abstain=np.isnan(score))

    def explain(self) -> dict[str, Any]:
        """The fitted constants; with several leagues, their means."""
        if not self.leagues:
            return {}
        shapes = DISTRIBUTIONS[self.distribution].shapes
        effects = {
            f"{name} on {side} goals": f"The change in log {side} goals for one standard deviation more of {name}."
            for side in ("home", "away")
            for name in self._names
        }
        meanings = MEANINGS | effects | {each.name: each.meaning for each in shapes}
        rows = [[each.constants[1], *each.ratings[:, 0], each.spread, *each.constants[2:]] for each in self._distinct()]
        settings = dict(zip(meanings, np.mean(rows, axis=0).tolist(), strict=True))
        settings |= {each.name: float(np.exp(settings[each.name])) for each in shapes if each.logged}
        return {"settings": settings, "meanings": meanings}

    def _teach(self, league: League, results: Results) -> None:
        days, goals = results.date.view(np.int64), np.array([results.home_goals, results.away_goals])
        weight, luck = np.exp(self.decay * (days - days[-1])), None
        if self.weight:
            weight *= self._weights(results)
        if self.target != "goals":
            # A source's xG may run above or below the goals, and the level of scoring is the goals' to say.
            targets = self._targets(results)
            luck = goals - targets * (goals.dot(weight).sum() / max(targets.dot(weight).sum(), 1e-9))
            share = 1 if self.target == "xg" else self.xg_share
            weight /= np.where((targets == goals).all(axis=0), 1, XG_NOISE + (1 - XG_NOISE) * (1 - share) ** 2)
        league.fit(clubs_of(results), results.neutral, self._covariates(results.features), goals, weight, luck)

    def _grid(self, fixtures: Fixtures, covariates: Floats, swapped: bool = False) -> Floats:
        sides, neutral = clubs_of(fixtures)[:: -1 if swapped else 1], fixtures.neutral
        raters = [self.leagues.get(number) for number in fixtures.league_id.tolist()]
        if raters[0] and raters.count(raters[0]) == len(raters):
            return raters[0].grid(sides, neutral, covariates, self.uncertainty)
        grid = np.full((len(fixtures), SIZE, SIZE), np.nan)
        for league in self._distinct():
            # A competition with no result yet is forecast where its teams are known.
            own, unrated = (np.array([each is rater for each in raters]) for rater in (league, None))
            rows = own | (unrated & league.knows(sides).all(axis=0))
            if rows.any():
                grid[rows] = league.grid(sides[:, rows], neutral[rows], covariates[rows], self.uncertainty)
        return grid

    def _distinct(self) -> list[League]:
        return list(dict.fromkeys(self.leagues.values()))

    def _covariates(self, features: Floats) -> Floats:
        """They act on log rates, so one stray value would give a side hundreds of goals."""
        return np.clip((features - self._centre) * self._scale, -REACH, REACH) if self._names else features

    def _targets(self, results: Results) -> Floats:
        return target_goals(results, "xg" if self.target == "xg" else "blend", self.xg_share)

    def _weights(self, results: Results) -> Floats:
        """A match with no value counts 1."""
        if self.weight is None:
            return np.ones(len(results))
        columns = results.extra | results.stats
        if self.weight not in columns:
            there = ", ".join(columns) or "none"
            raise SimulatorError(f"weight: the data has no column of numbers '{self.weight}'. It has: {there}.")
        weights = np.nan_to_num(columns[self.weight], nan=1)
        if (weights < 0).any():
            match = results.describe(weights.argmin())
            raise SimulatorError(f"weight: '{self.weight}' is {weights.min():g} for {match}. It must be 0 or more.")
        return weights


class DixonColes(Poisson):
    """Rates each club's attack and defence from the goals, with Dixon and Coles's correction of the low scores."""

    cacheable = True

    distribution: Named = Field(default="dixon-coles", description="How a score is distributed around its two rates.")


def _by_league(results: Results) -> Iterator[tuple[int, list[int], Results]]:
    """The first of each set of linked leagues, all of them, and their results."""
    firsts = linked_leagues(results) if len(results) else {}
    for first in sorted(set(firsts.values())):
        linked = [league for league in firsts if firsts[league] == first]
        yield first, linked, results if len(linked) == len(firsts) else results[np.isin(results.league_id, linked)]
