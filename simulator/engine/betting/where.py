"""A strategy's `where` at work: what its names stand for in the offers of one decision."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from ...core.conditions.condition import Condition
from ...core.conditions.evaluate import TRUE, evaluate
from ...core.conditions.kinds import Params
from ...core.conditions.tokens import ConditionError
from ...core.conditions.vocabulary import BUILT_IN, WEEKDAYS, for_each_side
from ...core.grid import SIZE
from ...core.markets import Market
from ...core.matches import FeatureColumns
from ...core.offers import Offers, Selections

HOME, AWAY, NEITHER = 0, 1, 2
_RESULT_ODDS = ("home_odds", "draw_odds", "away_odds")


class Where:
    """One condition for a batch of strategies, whose parameters differ only in numbers.

    Args:
        params: Those of each strategy.
        features: The condition's features, under the names that it uses, with `team_x` as `home_x` and `away_x`.
        bookmakers: Whose prices `home_odds` and the like are.
    """

    def __init__(
        self,
        condition: Condition,
        params: Sequence[Params],
        features: FeatureColumns,
        selections: Selections,
        bookmakers: Sequence[str],
    ) -> None:
        self._condition, self._features, self._bookmakers = condition, features, bookmakers
        self._params = {name: _stacked([each[name] for each in params]) for name in params[0]}
        self._names = [name for name in condition.names if name not in self._params]
        self._teams = np.concatenate([teams_of(market) for market, _ in selections.books])
        self._codes: dict[str, float] = defaultdict(count().__next__)  # text is compared as numbers

    def holds(self, offers: Offers) -> Bools:
        """[strategy, match, selection], with one strategy standing for all if they agree. Unknown does not hold."""
        features = dict(
            zip(self._features.names, offers.fixtures.with_features(self._features).features.T, strict=True)
        )
        values = np.empty((len(self._names), *offers.odds.shape, 1))  # strategies go last: NumPy loops fastest there
        for at, name in enumerate(self._names):
            values[at, ..., 0] = self._of_offers(name, offers, features)
        named = self._params | dict(zip(self._names, values, strict=True))
        try:
            holds = evaluate(self._condition.tree, named, self._code) == TRUE
            return np.array(holds, ndmin=3).transpose(2, 0, 1)
        except ConditionError as error:
            raise self._condition.error(error) from None

    def _of_offers(self, name: str, offers: Offers, features: dict[str, Floats]) -> Any:
        if name in ("odds", "probability", "edge", "line"):
            return getattr(offers, name)
        if name in ("market", "selection", "side"):
            return self._coded(getattr(offers, name))
        if name not in features and (sides := for_each_side(name)):
            home, away = (self._of_matches(each, offers, features) for each in sides)
            return np.array([home, away, np.full(len(home), np.nan)]).T[:, self._teams]
        return self._of_matches(name, offers, features)[:, None]

    def _of_matches(self, name: str, offers: Offers, features: dict[str, Floats]) -> Any:
        fixtures = offers.fixtures
        if name not in BUILT_IN:
            return features[name]
        if name in _RESULT_ODDS:
            return np.fmax.reduce([fixtures.odds.odds(each)[:, _RESULT_ODDS.index(name)] for each in self._bookmakers])
        if name == "month":
            return fixtures.date.astype("datetime64[M]").astype(int) % 12 + 1
        if name == "weekday":
            return self._coded(WEEKDAYS)[(fixtures.date.astype(int) + 3) % 7]  # 1 January 1970 was a Thursday
        column = getattr(fixtures, name)
        return column if name in ("season", "neutral") else self._coded(column)

    def _coded(self, texts: Iterable[str]) -> Floats:
        return np.array([self._code(text) for text in texts])

    def _code(self, text: str) -> float:
        return self._codes[text.casefold()]


def teams_of(market: Market) -> Ints:
    """HOME, AWAY or NEITHER for each selection.

    A selection is about a team if only that team's goals settle it, or if they only help it and the other's only harm.
    """
    lines = np.array([0.5 if market.has_line else 0.0])
    shares = market.payoffs(lines).reshape(SIZE, SIZE, -1)
    home, away = (np.diff(shares, axis=side) for side in (HOME, AWAY))
    (home_helps, home_harms), (away_helps, away_harms) = (
        ((change > 0).any(axis=(0, 1)), (change < 0).any(axis=(0, 1))) for change in (home, away)
    )
    only_home, only_away = ~(away_helps | away_harms), ~(home_helps | home_harms)
    cases = [only_home, only_away, ~(home_harms | away_helps), ~(away_harms | home_helps)]
    return np.select(cases, [HOME, AWAY, HOME, AWAY], NEITHER)


def shape_of(params: Params) -> Hashable:
    """Equal for parameters that differ only in numbers."""
    return repr(sorted((name, "..." if type(value) in (int, float) else [value]) for name, value in params.items()))


def _stacked(values: Sequence[Any]) -> Any:
    return values[0] if all(value == values[0] for value in values) else np.array(values, float)
