"""Getting every forecaster's forecasts: from the cache where it is there, else by replaying."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from ..core.arrays import Bools
from ..core.offers import Selections
from ..engine.forecasting.committee import CommitteeRunner
from ..engine.forecasting.features import RecordedFeatures
from ..engine.forecasting.recording import Forecasts, ForecastSource, RecordedForecasts
from ..engine.history import History
from ..engine.replay import replay
from ..plugin.forecasters import Model
from ..plugin.registry import Registry
from ..scenario.model import Scenario
from .features import FeatureCatalogue
from .forecast_cache import ForecastCache
from .jobs import ForecastJob, ModelSpec
from .options import RunOptions
from .scope import BacktestScope

BATCH = 4  # models replayed together: an interruption loses no more than these


def forecast(
    scenario: Scenario, scope: BacktestScope, catalogue: FeatureCatalogue, registry: Registry, how: RunOptions
) -> Forecasts:
    timeline = scope.timeline
    gridded = set(scenario.forecasters) if how.all_grids else _needing_grids(scenario, scope)
    specs = {
        name: ModelSpec(model, catalogue.wanted(getattr(model, "features", ()), f"Model '{name}'"), name in gridded)
        for name, model in scenario.models.items()
    }
    cache = ForecastCache(scope, registry.files, how)
    if missing := {name: spec for name, spec in specs.items() if not cache.has(name, spec)}:
        features = catalogue.recorded((each for spec in missing.values() for each in spec.features), how)
        for name, recorded in _replayed(missing, scope, features, registry, how):
            cache.put(name, recorded)
    for name in scenario.in_order():
        committee = scenario.committees[name]
        if not cache.has(name, committee, name in gridded, members=sorted(committee.members)):
            history, recorded = History(timeline), RecordedForecasts.empty(len(timeline), name in gridded)
            forecasters: dict[str, ForecastSource] = {member: cache.forecasts[member] for member in committee.members}
            forecasters[name] = CommitteeRunner(name, committee, history, recorded)
            steps = how.progress(timeline.clock.steps, f"Fusing: {name}", len(timeline.clock.steps))
            replay(steps, history, scope.forecast, forecasters)
            cache.put(name, recorded)
    return {name: cache.forecasts[name] for name in scenario.forecasters}


def _needing_grids(scenario: Scenario, scope: BacktestScope) -> set[str]:
    """Those that strategies bet with, and everyone if `betting.markets` has a market on goals, to be scored on it."""
    if Selections([scope.data.markets[name] for name in scope.betting.markets or ()]).need_grid:
        return set(scenario.forecasters)
    names = set()
    for strategy in scenario.strategies.values():
        markets = [scope.data.markets[name] for name in strategy.markets or scope.betting.markets or ()]
        if strategy.forecast and Selections(markets).need_grid:
            names.add(strategy.forecast)
    for name in reversed(scenario.in_order()):
        if name in names:
            names.update(scenario.committees[name].members)
    return names


def _replayed(
    specs: Mapping[str, ModelSpec],
    scope: BacktestScope,
    features: RecordedFeatures,
    registry: Registry,
    how: RunOptions,
) -> Iterator[tuple[str, RecordedForecasts]]:
    jobs = _jobs(specs, scope, max(how.jobs, 8) if how.scheduler else how.jobs)
    if how.scheduler is None and (how.jobs == 1 or len(jobs) <= 1):
        done = ((number, job.work(scope.timeline, features, how.progress)) for number, job in enumerate(jobs))
    else:
        from .workers import in_parallel

        done = how.progress(in_parallel(jobs, scope.timeline, features, registry.files, how), "Forecasting", len(jobs))  # type: ignore[assignment]
    waiting = Counter(name for job in jobs for name in job.models)
    whole: dict[str, RecordedForecasts] = {}
    for number, forecasts in done:
        for name, part in forecasts.items():
            recorded = whole.setdefault(name, part)
            if recorded is not part:
                recorded.record(jobs[number].scope, part.whole[jobs[number].scope])
                recorded.explanations += part.explanations
            waiting[name] -= 1
            if not waiting[name]:
                yield name, whole.pop(name)


def _jobs(specs: Mapping[str, ModelSpec], scope: BacktestScope, workers: int) -> list[ForecastJob]:
    """Models that learn league by league are divided by league, which shares out their work evenly."""
    by_league = [name for name, each in specs.items() if isinstance(each.model, Model) and each.model.pool == "league"]
    pooled = [name for name in specs if name not in by_league]
    scopes = _shares(scope, workers)
    if len(scopes) == 1:
        by_league, pooled = [], list(specs)
    jobs = []
    for names, parts in ((pooled, [scope.forecast]), (by_league, scopes)):
        batches = min(len(names), max(math.ceil(len(names) / BATCH), workers // len(parts)))
        for first in range(batches):
            jobs += [ForecastJob({name: specs[name] for name in names[first::batches]}, scope) for scope in parts]
    return jobs


def _shares(scope: BacktestScope, workers: int) -> list[Bools]:
    leagues = scope.timeline.before["league_id"]
    sizes = np.bincount(leagues[scope.forecast])
    loads, share = np.zeros(min(workers, int(np.count_nonzero(sizes)))), np.full(leagues.max() + 1, -1)
    for league in np.argsort(-sizes, kind="stable"):
        share[league] = loads.argmin()
        loads[share[league]] += sizes[league]
    return [scope.forecast & (share[leagues] == number) for number in range(len(loads))]
