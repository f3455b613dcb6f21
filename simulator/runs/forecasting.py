"""Getting every forecaster's output: from the cache as far as it goes, and by replaying from there."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from ..core.arrays import Bools
from ..core.memory import release_memory
from ..engine.forecasting.committee import Committee, CommitteeRunner
from ..engine.forecasting.recording import Forecasts, ForecastSource
from ..engine.forecasting.state import State
from ..engine.history import History
from ..engine.pauses import Pause, pausing
from ..engine.recorded_features import RecordedFeatures
from ..engine.replay import replay
from ..plugin.forecasters import ForecastTable, Model
from ..plugin.registry import Registry
from ..scenario.model import Scenario
from .checkpoints import ReplayPauses
from .features import FeatureCatalogue
from .forecast_cache import ForecastCache
from .jobs import ForecastJob, ModelSpec
from .options import RunOptions
from .scope import BacktestScope
from .shared_state import watch_globals
from .size import check_room

BATCH = 4  # models replayed together: an interruption loses no more than these


def forecast(
    scenario: Scenario, scope: BacktestScope, catalogue: FeatureCatalogue, registry: Registry, how: RunOptions
) -> Forecasts:
    if not scenario.models:
        return {}
    if how.forecasts is not None:
        return {name: how.forecasts[name] for name in scenario.forecasters}
    timeline = scope.timeline
    gridded = needing_grids(scenario, scope).union(how.grids)
    specs = {
        name: ModelSpec(model, catalogue.wanted(getattr(model, "features", ()), f"Model '{name}'"), name in gridded)
        for name, model in scenario.models.items()
    }
    in_workers_here = how.jobs > 1 and not how.scheduler
    check_room(
        "Use fewer --jobs, models, features, leagues or seasons",
        matches=len(timeline),
        features=len({name for spec in specs.values() for each in spec.features for name in each.names}),
        forecasts=len(scenario.forecasters) * int(scope.bet.sum()),
        grids=len(gridded) * int(scope.forecast.sum()),
        workers=min(how.jobs, len(specs) * len(scope.betting.leagues or ())) if in_workers_here else 0,
    )
    cache = ForecastCache(ReplayPauses(timeline, scope.forecast), registry.files, how)
    missing = {}
    for name, spec in specs.items():
        # A table is paired with all the matches at once, so later ones may change what it says of earlier ones.
        all_data = timeline.digests[-1] if isinstance(spec.model, ForecastTable) else None
        if not cache.recall(name, spec.grids, spec, all_data):
            missing[name] = spec
    if missing:
        features = catalogue.recorded((each for spec in missing.values() for each in spec.features), how)
        release_memory(len(timeline))
        _replay_models(missing, cache, scope, features, registry, how)
    for name in scenario.in_order():
        committee = scenario.committees[name]
        if not cache.recall(name, name in gridded, committee, members=sorted(committee.members)):
            _replay_committee(name, committee, cache, scope, how)
    return {name: cache.forecasts[name] for name in scenario.forecasters}


def needing_grids(scenario: Scenario, scope: BacktestScope) -> set[str]:
    """Those that strategies bet with, and everyone if `betting.markets` has a market on goals, to be scored on it."""
    named = {name for terms in (scope.betting, *scenario.strategies.values()) for name in terms.markets or ()}
    on_goals = {name for name in named if scope.data.markets[name].depends_on != "result"}
    if not on_goals.isdisjoint(scope.betting.markets or ()):
        return set(scenario.forecasters)
    names = {
        strategy.forecast
        for strategy in scenario.strategies.values()
        if strategy.forecast and not on_goals.isdisjoint(strategy.markets or ())
    }
    for name in reversed(scenario.in_order()):
        if name in names:
            names.update(scenario.committees[name].members)
    return names


def _replay_committee(
    name: str, committee: Committee, cache: ForecastCache, scope: BacktestScope, how: RunOptions
) -> None:
    clock, start = scope.timeline.clock, cache.checkpoints[name].start
    history = History(scope.timeline, start=start)
    states: dict[Pause, State | None] = {}
    unchanged = watch_globals([type(committee.fusion)] if cache.stops(name) else [])
    runner = CommitteeRunner(name, committee, history, cache.forecasts[name])
    runner.resume(cache.checkpoints[name].state or {})
    forecasters: dict[str, ForecastSource] = {member: cache.forecasts[member] for member in committee.members}

    def keep(stop: Pause) -> None:
        states[stop] = runner.state() if unchanged() else None

    steps = pausing(clock, start, cache.stops(name), keep)
    shown = how.progress(steps, f"Fusing: {name}", len(clock.steps) - start.step)
    replay(shown, history, scope.forecast, forecasters | {name: runner})
    cache.finish(name, states)


def _replay_models(
    specs: Mapping[str, ModelSpec],
    cache: ForecastCache,
    scope: BacktestScope,
    features: RecordedFeatures,
    registry: Registry,
    how: RunOptions,
) -> None:
    by_start: dict[Pause, dict[str, ModelSpec]] = {}
    for name, spec in specs.items():
        by_start.setdefault(cache.checkpoints[name].start, {})[name] = spec
    jobs = [
        _job({name: specs[name] for name in names}, group, start, cache, scope)
        for start, together in by_start.items()
        for names, group in _divided(together, scope, max(how.jobs, 8) if how.scheduler else how.jobs)
    ]
    if how.scheduler is None and (how.jobs == 1 or len(jobs) <= 1):
        done = ((number, job.work(scope.timeline, features, how.progress)) for number, job in enumerate(jobs))
    else:
        from .workers import in_parallel

        done = how.progress(in_parallel(jobs, scope.timeline, features, registry.files, how), "Forecasting", len(jobs))  # type: ignore[assignment]
    waiting = Counter(name for job in jobs for name in job.models)
    states: dict[str, dict[Pause, State | None]] = {name: {} for name in specs}
    for number, outputs in done:
        for name, output in outputs.items():
            cache.forecasts[name].record(jobs[number].rows, output.forecasts)
            cache.forecasts[name].explanations += output.explanations
            for stop, state in output.states.items():
                others = states[name].get(stop, {})
                states[name][stop] = None if state is None or others is None else others | state
            waiting[name] -= 1
            if not waiting[name]:
                cache.finish(name, states.pop(name))


def _job(
    specs: Mapping[str, ModelSpec], group: Bools, start: Pause, cache: ForecastCache, scope: BacktestScope
) -> ForecastJob:
    leagues = {None, *np.unique(scope.timeline.before["league_id"][group]).tolist()}
    states = {
        name: {league: state for league, state in (cache.checkpoints[name].state or {}).items() if league in leagues}
        for name in specs
    }
    return ForecastJob(specs, group, start, states, {name: cache.stops(name) for name in specs})


def _divided(specs: Mapping[str, ModelSpec], scope: BacktestScope, workers: int) -> Iterator[tuple[list[str], Bools]]:
    """Each job's models and matches. Models that learn league by league are divided by league, which is most even."""
    by_league = [name for name, each in specs.items() if isinstance(each.model, Model) and each.model.pool == "league"]
    pooled = [name for name in specs if name not in by_league]
    groups = _league_groups(scope, workers)
    if len(groups) == 1:
        by_league, pooled = [], list(specs)
    for names, parts in ((pooled, [scope.forecast]), (by_league, groups)):
        batches = min(len(names), max(math.ceil(len(names) / BATCH), workers // len(parts)))
        for first in range(batches):
            yield from ((names[first::batches], group) for group in parts)


def _league_groups(scope: BacktestScope, workers: int) -> list[Bools]:
    leagues = scope.timeline.before["league_id"]
    sizes = np.bincount(leagues[scope.forecast])
    loads, group = np.zeros(min(workers, int(np.count_nonzero(sizes)))), np.full(leagues.max() + 1, -1)
    for league in np.argsort(-sizes, kind="stable"):
        group[league] = loads.argmin()
        loads[group[league]] += sizes[league]
    return [scope.forecast & (group[leagues] == number) for number in range(len(loads))]
