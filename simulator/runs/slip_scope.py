"""How much of the past a slip needs replayed."""

import numpy as np

from ..core.arrays import Bools
from ..core.plugin import is_memoryless
from ..scenario.model import Scenario
from .backtest import is_sealed
from .scope import BacktestScope


def slip_scope(scenario: Scenario, scope: BacktestScope, coming: Bools) -> BacktestScope:
    """Without the earlier seasons' bets, and without their forecasts, where those cannot change the fixtures'.

    They are also the evidence that something sees the future. So they are kept if a plugin or a column could let it.
    """
    rules = [rule for each in scenario.strategies.values() for rule in (each.pick, each.stake)]
    sealed = all(is_sealed(scenario, name) for name in (None, *scenario.forecasters))
    if scope.data.extra or not sealed or not all(map(is_memoryless, rules)):
        return scope
    # From a pause, so that a model prepares for the season at the same step as in the whole replay.
    start = scope.timeline.pause_before(scope.forecast & (scope.data.season >= scope.data.season[coming].min()))
    recent = np.arange(len(coming)) >= start.opened
    memoryless = not scenario.committees and all(map(is_memoryless, scenario.models.values()))
    return scope.narrowed(recent if memoryless else scope.forecast, recent)
