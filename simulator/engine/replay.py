"""The loop. Computing features, forecasting, betting, predicting and auditing are all this, with different parts."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ..core.arrays import Bools
from ..core.forecasts import CheckedForecast
from ..core.threads import one_thread
from .betting.batch import StrategyBatch
from .clock import Decision, Settlement
from .forecasting.features import FeatureRunner
from .forecasting.recording import ForecastSource
from .history import History
from .observers import EventPublisher

NO_OBSERVERS = EventPublisher()


@one_thread()
def replay(
    steps: Iterable[Decision | Settlement],
    history: History,
    in_scope: Bools,
    forecasters: Mapping[str, ForecastSource],
    features: FeatureRunner | None = None,
    strategies: Sequence[StrategyBatch] = (),
    events: EventPublisher = NO_OBSERVERS,
) -> None:
    """Follow the clock's steps. Every match moves the features; those `in_scope` are also forecast and bet on."""
    for step in steps:
        if isinstance(step, Decision):
            fixtures = history.open(step.matches)
            if features:
                features.read(fixtures)
            events.opened(fixtures)

            ours = in_scope[step.matches]
            if not (count := np.count_nonzero(ours)):
                continue
            if count < len(ours):
                fixtures = fixtures[ours]
            forecasts: dict[str, CheckedForecast] = {}
            for name, forecaster in forecasters.items():
                forecaster.learn(fixtures)
                forecasts[name] = forecaster.forecast(fixtures, forecasts)
            events.forecast(fixtures, forecasts)
            for batch in strategies:
                batch.place(step, fixtures, forecasts)
            events.placed(step, fixtures)
        else:
            history.reveal(step.results)
            events.revealed(history, step)
            for batch in strategies:
                batch.settle(step)
            events.settled(step)
            if features:
                features.update(history.latest(step.results))
            events.closed(history, step)
