"""A small synthetic league, and a scenario around one plugin of any kind."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from ..core.arrays import Floats
from ..core.betting import Rule
from ..core.devig import devig
from ..core.forecast import Forecast
from ..core.forecasting import Model
from ..core.grid import fit_grid
from ..core.matches import Fixtures, Results
from ..core.plugin import Plugin
from ..core.registry import Registry
from ..core.settlement import SELECTIONS
from ..data.dataset import Dataset
from ..data.synthetic import Synthetic, generate
from ..runs.forecasting import forecast
from ..runs.options import Execution
from ..runs.running import run_scenario
from ..runs.stage import Stage
from ..scenario.draft import Draft

LEAGUE = Synthetic(teams=14, seasons=4, seed=7)
USUAL_SEASONS = "2017-2018"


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
        quotes = {market: fixtures.odds.quote(self.odds, market) for market in SELECTIONS}
        score, abstain = np.arcsinh(fixtures.features).sum(axis=1), self.abstains & (fixtures.id % 5 == 0)
        return Forecast(devig(quotes["1x2"]), score, lambda: fit_grid(quotes), abstain)


@cache
def league(newcomers: bool) -> Dataset:
    """Without newcomers, each promoted club takes the name of a relegated one."""
    data = generate(LEAGUE)
    home, away = data.home.copy(), data.away.copy()
    for season in () if newcomers else np.unique(data.season)[1:]:
        before, now = (set(home[data.season == each]) for each in (season - 1, season))
        for new, old in zip(sorted(now - before), sorted(before - now), strict=True):
            for names in (home, away):
                names[(data.season == season) & (names == new)] = old
    return replace(data, home=home, away=away).in_order()


def trial(plugin: Plugin, registry: Registry, newcomers: bool = False, seasons: str = USUAL_SEASONS) -> Trial:
    betting = {"seasons": seasons, "warmup": 0, "odds": "best", "histories": 0}
    scenario = Draft.of({"betting": betting, **_around(plugin)}).scenario(registry)
    data, how = league(newcomers), Execution(cache=False)
    if isinstance(plugin, Rule):
        run = run_scenario(scenario, data, registry, how)
        output = np.zeros((len(run.matches), 4))
        np.add.at(output, (run.bets["match"], run.bets["market"].cat.codes), run.bets["stake"] * run.bets["odds"])
        return Trial(output, run.matches["matchday"].nunique())
    stage = Stage.of(data, scenario.betting)
    opinion = forecast(scenario, stage, registry, how)["checked"].opinion[stage.bet]
    matchdays = len(np.unique(stage.timeline.matchday[stage.bet]))
    return Trial(np.column_stack([opinion.probabilities, opinion.score]), matchdays)


def _around(plugin: Plugin) -> dict[str, Any]:
    members = {"one": Probe(), "two": Probe(odds="bet365"), "three": Probe(odds="pinnacle", abstains=True)}
    committee: dict[str, Any] = {"members": list(members)}
    if plugin.kind == "models":
        # The strategy places no bets here. It makes the engine ask for the score grid, and check it.
        return {"models": {"checked": plugin}, "strategies": {"grid": {"markets": ["handicap"]}}}
    if plugin.kind == "features":
        return {"features": {"checked": plugin}, "models": {"checked": Probe(features=["checked"])}}
    if plugin.kind == "rankers":
        return {"models": {"checked": {"type": Probe, "features": "table", "select": {"by": plugin, "top": 3}}}}
    if plugin.kind == "fusions":
        return {"models": members, "committees": {"checked": committee | {"fusion": plugin}}}
    assert isinstance(plugin, Rule)
    rule = {"pick" if plugin.kind == "picks" else "stake": plugin, "markets": plugin.markets}
    return {
        "models": members,
        "committees": {"panel": committee},
        "strategies": {"checked": {"forecast": "panel", **rule}},
    }
