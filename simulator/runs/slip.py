"""The betting slip: how much of the past it needs, and what each strategy would do about each coming selection."""

import numpy as np
import pandas as pd

from ..core.arrays import Bools, Floats, Ints
from ..core.dataset import MATCH_COLUMNS
from ..core.offers import Offers
from ..core.plugin import is_memoryless
from ..core.plugin_errors import call_plugin
from ..engine.betting.batch import StrategyBatch, checked_array
from ..engine.betting.limits import REASONS
from ..plugin.rules import Pick
from ..scenario.model import Scenario
from .backtest import cannot_see_future
from .betting import Replayed
from .scope import BacktestScope

_ABOUT = "market selection line probability fair_odds odds bookmaker least_odds edge stake limit side risk"
COLUMNS = ["strategy", *MATCH_COLUMNS, *_ABOUT.split(), "struck_odds", "commission"]


def slip_scope(scenario: Scenario, scope: BacktestScope, coming: Bools) -> BacktestScope:
    """Without the earlier seasons' bets, and without their forecasts, where those cannot change the fixtures'.

    They are also the evidence that something sees the future. So they are kept if a plugin or a column could let it.
    """
    rules = [rule for each in scenario.strategies.values() for rule in (each.pick, each.stake)]
    sealed = all(cannot_see_future(scenario, name) for name in (None, *scenario.forecasters))
    if scope.data.extra or not sealed or not all(map(is_memoryless, rules)):
        return scope
    # From a pause, so that a model prepares for the season at the same step as in the whole replay.
    start = scope.timeline.pause_before(scope.forecast & (scope.data.season >= scope.data.season[coming].min()))
    recent = np.arange(len(coming)) >= start.opened
    memoryless = not scenario.committees and all(map(is_memoryless, scenario.models.values()))
    return scope.narrowed(recent if memoryless else scope.forecast, recent)


def slip_table(replay: Replayed, names: list[str], ids: Ints) -> pd.DataFrame:
    fixtures, tables = replay.history.fixtures(ids), {}
    for batch in replay.batches:
        offers = batch.offers(fixtures, replay.forecasts_of(ids, batch), batch.features.pick)
        row, column = np.indices(offers.odds.shape).reshape(2, -1)
        offer = ids[row] * len(offers.selections) + column
        who, bookmakers = batch.prices.bookmakers(offer)
        stakes, risks, reasons = _stakes(batch, offer)
        lay, kept = offers.selections.lay[column], 1 - (batch.first.haircut or 0)
        shared = {name: getattr(fixtures, name)[row] for name in MATCH_COLUMNS} | {
            "market": offers.market[column],
            "selection": offers.selection[column],
            "line": offers.line.ravel(),
            "probability": offers.probability.ravel(),
            "fair_odds": 1 / np.where(offers.probability > 0, offers.probability, np.nan).ravel(),
            "odds": batch.prices.quoted.take(offer),
            "bookmaker": np.where(np.isnan(offers.odds.ravel()), "", np.array(bookmakers)[who]),
            "edge": offers.edge.ravel(),
            "side": offers.side[column],
            "struck_odds": batch.prices.odds.take(offer),
            "commission": batch.prices.rates(offer),
        }
        for strategy_id, (name, strategy) in enumerate(zip(batch.names, batch.strategies, strict=True)):
            least = 100 + 100 * (_least_odds(name, strategy.pick, offers) - 1) * np.where(lay, kept, 1 / kept)
            own = {"strategy": name, "least_odds": np.where(lay, np.floor(least + 1e-10), np.ceil(least - 1e-10)) / 100}
            own |= {
                "stake": stakes[strategy_id],
                "risk": risks[strategy_id],
                "limit": np.array(REASONS)[reasons[strategy_id]],
            }
            tables[name] = pd.DataFrame(shared | own)[COLUMNS]
    return pd.concat([tables[name] for name in names], ignore_index=True) if names else pd.DataFrame(columns=COLUMNS)


def _least_odds(strategy: str, pick: Pick, offers: Offers) -> Floats:
    who, date = f"Pick rule '{pick.type}' of strategy '{strategy}'", offers.fixtures.date[0]
    least = call_plugin(who, date, call_plugin(who, date, pick.fresh).least_odds, offers)
    return np.ravel(checked_array(who, least, float, offers.odds[None].shape))


def _stakes(batch: StrategyBatch, offers: Ints) -> tuple[Floats, Floats, Ints]:
    """[strategy, offer], for offers that are the last of the price list."""
    stakes, risks = np.zeros((2, len(batch.names), len(offers)))
    reasons = np.zeros(stakes.shape, int)
    for entries in batch.entries.values():
        if len(entries.offer) and entries.offer[0] >= offers[0]:
            cells = entries.strategy_id, entries.offer - offers[0]
            stakes[cells], risks[cells], reasons[cells] = entries.stake / 100, entries.risk / 100, entries.limit
    return stakes, risks, reasons
