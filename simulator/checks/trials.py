"""A small synthetic league, and a scenario around one plugin of any kind."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..core.arrays import Floats
from ..core.dataset import Dataset
from ..core.devig import devig
from ..core.forecasts import Forecast
from ..core.markets import Markets
from ..core.matches import Fixtures, Results
from ..core.plugin import Plugin
from ..data.load import invented
from ..plugin.forecasters import Model
from ..plugin.registry import Registry, fit_grid, installed_markets
from ..plugin.rules import Rule
from ..plugin.sources import InventedSource
from ..runs.betting import replayed
from ..runs.options import RunOptions
from ..runs.scope import BacktestScope
from ..scenario.raw import RawScenario

LEAGUE = {"type": "synthetic", "teams": 14, "seasons": 4, "seed": 7}
FIRST_SEASON, USUAL_SEASONS = "2015", "2017-2018"


@dataclass(frozen=True)
class Trial:
    output: Floats  # forecasts or stakes, whichever the plugin affects
    matchdays: int


class Probe(Model):
    """A bookmaker's prices, with a score that moves with every feature."""

    odds: str = "bwin"
    abstains: bool = False

    def fit(self, history: Results) -> None:
        pass

    def predict(self, fixtures: Fixtures) -> Forecast:
        quotes = {
            market: fixtures.odds.quote(self.odds, market)
            for market in installed_markets()  # `fit_grid` knows no market of a plugin file
            if fixtures.odds.bookmakers(market)
        }
        score, abstain = np.arcsinh(fixtures.features).sum(axis=1), self.abstains & (fixtures.id % 5 == 0)
        return Forecast(devig(fixtures.odds.odds(self.odds)), score, lambda: fit_grid(quotes), abstain)


def league(registry: Registry, markets: Collection[str], newcomers: bool) -> Dataset:
    source = registry.build("sources", LEAGUE)
    assert isinstance(source, InventedSource)
    data = invented(source, registry.markets, markets)
    if newcomers:
        return data
    home, away = data.home.copy(), data.away.copy()
    for season in np.unique(data.season)[1:]:  # each promoted club takes the name of a relegated one
        before, now = (set(home[data.season == each]) for each in (season - 1, season))
        for new, old in zip(sorted(now - before), sorted(before - now), strict=True):
            for names in (home, away):
                names[(data.season == season) & (names == new)] = old
    return replace(data, home=home, away=away).in_order()


def trial(
    plugin: Plugin, registry: Registry, newcomers: bool = False, seasons: str = USUAL_SEASONS, observed: bool = False
) -> Trial:
    betting = {"seasons": seasons, "warmup": 0, "odds": "best"}
    if getattr(plugin, "uses_prices", False):
        betting["at"] = "close"  # by when prices have moved
    scenario = RawScenario.of({"betting": betting, **_around(plugin, registry.markets)}).scenario(registry)
    markets = [name for strategy in scenario.strategies.values() for name in strategy.markets or ()]
    scope = BacktestScope.of(league(registry, markets, newcomers), scenario.betting)
    how = RunOptions(cache=False, grids=scenario.forecasters if plugin.kind == "models" else ())  # so they are checked
    replay, matchdays = replayed(scenario, scope, registry, how, observed), scope.matchdays[-1] + 1
    if "checked" in replay.forecasts:
        forecast = replay.forecasts["checked"].all_matches[scope.bet]
        return Trial(np.column_stack([forecast.probabilities, forecast.score]), matchdays)
    [batch] = replay.batches
    stakes = np.zeros(batch.prices.odds.shape)
    for entries in batch.entries.values():
        stakes.put(entries.offer, entries.risk / 100)
    return Trial(stakes, matchdays)


def _around(plugin: Plugin, markets: Markets) -> dict[str, Any]:
    members = {"one": Probe(), "two": Probe(odds="bet365"), "three": Probe(odds="pinnacle", abstains=True)}
    committee: dict[str, Any] = {"members": list(members)}
    if plugin.kind == "models":
        return {"models": {"checked": plugin}}
    if plugin.kind == "features":
        return {"features": {"checked": plugin}, "models": {"checked": Probe(features=["checked"])}}
    if plugin.kind == "rankers":
        return {"models": {"checked": {"type": Probe, "features": "table", "select": {"by": plugin, "top": 3}}}}
    if plugin.kind == "fusions":
        return {"models": members, "committees": {"checked": committee | {"fusion": plugin}}}
    strategy: dict[str, Any] = {"forecast": "panel", "pick": "all", "stake": "joint-kelly", "markets": plugin.type}
    if isinstance(plugin, Rule):
        strategy = {
            "forecast": "panel",
            plugin.kind.removesuffix("s"): plugin,
            "markets": plugin.markets or list(markets),
        }
    return {"models": members, "committees": {"panel": committee}, "strategies": {"tried": strategy}}
