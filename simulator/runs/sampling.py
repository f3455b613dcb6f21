"""How many bets a scenario's strategies will ask for, before they are all run."""

import random
from collections.abc import Sequence
from functools import partial

import numpy as np

from ..core.arrays import Bools, Floats
from ..core.memory import memory_limit
from ..engine.betting.strategy import Strategy
from ..engine.clock import Settlement
from ..plugin.registry import Registry
from ..scenario.model import Scenario
from .betting import Steps, replayed
from .options import RunOptions
from .scope import BacktestScope
from .shared_state import no_shared_state
from .size import PER_BET, check_room

STRATEGIES, MATCHDAYS = 24, 100  # in a sample, about


def check_room_for_bets(scenario: Scenario, scope: BacktestScope, registry: Registry, how: RunOptions) -> None:
    if scenario.strategies:
        bets = bets_of_some(scenario, scope, registry, how, enough=memory_limit() / PER_BET / 2).mean()
        remedy = "Use fewer strategies, markets, leagues or seasons"
        check_room(remedy, matches=len(scope.data), bets=bets * len(scenario.strategies))


def bets_of_some(
    scenario: Scenario, scope: BacktestScope, registry: Registry, how: RunOptions, enough: float
) -> Floats:
    """For each of a sample of the strategies. None is tried if all the offers to all of them are under `enough`."""
    kinds = {each.price_terms: each for each in scenario.strategies.values()}.values()
    offers = max(_most_columns(each.with_defaults(scope.betting), scope) for each in kinds) * int(scope.bet.sum())
    if offers * len(scenario.strategies) <= enough:
        return np.array([offers], float)
    names = random.Random(0).sample(list(scenario.strategies), min(STRATEGIES, len(scenario.strategies)))
    drawn = np.zeros(len(scope.bet), bool)
    thinned = partial(_thinned, int(scope.matchdays[-1]) // MATCHDAYS + 1, drawn)
    with no_shared_state(scenario, registry):  # the run itself would find the variable already filled
        replay = replayed(with_strategies(scenario, names), scope, registry, how, wrap_steps=thinned)
    counts = []
    for batch in replay.batches:
        strategy_ids = np.concatenate([np.empty(0, int), *(each.strategy_id for each in batch.entries.values())])
        counts.append(np.bincount(strategy_ids, minlength=len(batch.names)))
    return np.concatenate(counts) * float(scope.bet.sum() / max(scope.bet[drawn].sum(), 1))


def with_strategies(scenario: Scenario, names: Sequence[str]) -> Scenario:
    return scenario.model_copy(update={"strategies": {name: scenario.strategies[name] for name in names}})


def _most_columns(terms: Strategy, scope: BacktestScope) -> int:
    columns = 0
    for market in map(scope.data.markets.__getitem__, terms.markets or ()):
        lines = len(terms.lines) if market.has_line and isinstance(terms.lines, list) else 1
        if market.has_line and terms.lines == "all":
            quoted = [each.line for listing, each in scope.data.quotes.items() if listing.market == market.type]
            lines = len(np.unique(np.concatenate([[], *quoted])))
        columns += lines * len(market.selections) * len(terms.sides)
    return columns


def _thinned(every: int, drawn: Bools, steps: Steps, batches: object) -> Steps:
    """One decision in so many, by lot, since a fixed step might find only the small midweek ones.

    Its matches are marked in `drawn`.
    """
    lots = random.Random(0)
    for step in steps:
        if isinstance(step, Settlement):
            yield step
        elif lots.random() * every < 1:
            drawn[step.matches] = True
            yield step
