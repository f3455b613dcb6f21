"""One replay of some models over some leagues: the piece of work that a worker is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..cache.fingerprint import Fingerprint
from ..core.arrays import Bools, Ints, slice_if_possible
from ..core.forecasts import CheckedForecast
from ..core.progress import Progress, quietly
from ..engine.forecasting.models import ModelRunner
from ..engine.forecasting.recording import ForecastSource, RecordedForecasts
from ..engine.forecasting.state import State
from ..engine.forecasting.tables import TableRunner
from ..engine.history import History
from ..engine.pauses import Pause, pausing
from ..engine.recorded_features import FeatureRequest, RecordedFeatures
from ..engine.replay import replay
from ..engine.timeline import Timeline
from ..plugin.forecasters import Forecaster, ForecastTable
from .shared_state import watch_globals


@dataclass(frozen=True)
class ModelSpec:
    """A model, with everything that its forecasts depend on besides the matches."""

    model: Forecaster
    features: list[FeatureRequest]
    grids: bool


class Output(NamedTuple):
    """A model's forecasts of a job's matches, and its state at each stop: None where that cannot be stored."""

    forecasts: CheckedForecast
    explanations: list[dict[str, Any]]
    states: dict[Pause, State | None]


@dataclass(frozen=True)
class ForecastJob:
    """From `start` on. A model goes on from its entry in `states`, and is stored at its `stops`."""

    models: Mapping[str, ModelSpec]
    in_scope: Bools
    start: Pause
    states: Mapping[str, State]
    stops: Mapping[str, Sequence[Pause]]

    @property
    def rows(self) -> slice | Ints:
        return slice_if_possible(self.start.opened + np.flatnonzero(self.in_scope[self.start.opened :]))

    def work(self, timeline: Timeline, features: RecordedFeatures, progress: Progress = quietly) -> dict[str, Output]:
        recorded = {
            name: RecordedForecasts.empty(len(timeline), each.grids, self.start.opened)
            for name, each in self.models.items()
        }
        unchanged = {
            name: watch_globals(Fingerprint(each).classes) for name, each in self.models.items() if self.stops[name]
        }
        history = History(timeline, features, self.start)
        runners: dict[str, ForecastSource] = {}
        stored: dict[str, ModelRunner] = {}
        for name, each in self.models.items():
            if isinstance(each.model, ForecastTable):
                runners[name] = TableRunner(name, each.model, timeline, recorded[name])
            else:
                inputs = features.columns(each.features)
                runners[name] = stored[name] = ModelRunner(name, each.model, inputs, history, recorded[name])
                stored[name].resume(self.states[name])
        states: dict[str, dict[Pause, State | None]] = {name: {} for name in self.models}

        def keep(stop: Pause) -> None:
            for name, runner in stored.items():
                if stop in self.stops[name]:
                    states[name][stop] = runner.state() if unchanged[name]() else None

        steps = pausing(timeline.clock, self.start, {stop for each in self.stops.values() for stop in each}, keep)
        label, count = f"Forecasting: {', '.join(self.models)}", len(timeline.clock.steps) - self.start.step
        replay(progress(steps, label, count), history, self.in_scope, runners)
        return {
            name: Output(each.all_matches[self.rows], each.explanations, states[name])
            for name, each in recorded.items()
        }
