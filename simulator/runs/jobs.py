"""One replay of some models over some leagues: the piece of work that a worker is given."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..core.arrays import Bools
from ..engine.clock import Decision
from ..engine.forecasting.features import FeatureRequest, RecordedFeatures
from ..engine.forecasting.models import ModelRunner
from ..engine.forecasting.recording import Forecasts, ForecastSource, RecordedForecasts
from ..engine.forecasting.tables import TableRunner
from ..engine.history import History
from ..engine.replay import replay
from ..engine.timeline import Timeline
from ..plugin.forecasters import Forecaster
from ..plugin.tables import ForecastTable
from .options import Progress, quietly


@dataclass(frozen=True)
class ModelSpec:
    """A model, with everything that its forecasts depend on besides the matches."""

    model: Forecaster
    features: list[FeatureRequest]
    grids: bool


@dataclass(frozen=True)
class ForecastJob:
    models: Mapping[str, ModelSpec]
    scope: Bools

    def work(self, timeline: Timeline, features: RecordedFeatures, progress: Progress = quietly) -> Forecasts:
        recorded = {name: RecordedForecasts.empty(len(timeline), each.grids) for name, each in self.models.items()}
        history, steps = History(timeline, len(features)), list(timeline.clock.steps)
        while not (isinstance(steps[-1], Decision) and self.scope[steps[-1].matches].any()):
            steps.pop()
        runners: dict[str, ForecastSource] = {
            name: TableRunner(name, each.model, timeline, recorded[name])
            if isinstance(each.model, ForecastTable)
            else ModelRunner(name, each.model, features.columns(each.features), history, recorded[name])
            for name, each in self.models.items()
        }
        replay(
            progress(steps, f"Forecasting: {', '.join(self.models)}", len(steps)),
            history,
            self.scope,
            runners,
            features,
        )
        return recorded
