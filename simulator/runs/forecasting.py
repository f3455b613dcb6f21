"""Getting every forecaster's stream: from the cache where it is there, else by replaying."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from ..core.arrays import Bools
from ..core.forecasting import Model
from ..core.registry import Registry
from ..engine.committee import LiveCommittee
from ..engine.history import History
from ..engine.replay import replay
from ..engine.streams import Stream, Voice
from ..scenario.model import Scenario
from .features import Catalogue
from .options import Execution
from .shelf import Shelf
from .shift import Casting, Shift
from .stage import Stage

BATCH = 4  # models replayed together: they share their features, and an interruption loses no more than these


def forecast(scenario: Scenario, stage: Stage, registry: Registry, how: Execution) -> dict[str, Stream]:
    if not scenario.models:
        return {}
    catalogue, gridded = Catalogue(registry, scenario.features, stage.timeline), _needing_grids(scenario)
    castings = {
        name: Casting(model, catalogue.wanted(getattr(model, "features", ()), f"Model '{name}'"), name in gridded)
        for name, model in scenario.models.items()
    }
    shelf = Shelf(stage, registry.files, how)
    missing = {name: casting for name, casting in castings.items() if not shelf.has(name, casting)}
    for name, stream in _replayed(missing, stage, registry, how):
        shelf.put(name, stream)
    for name in scenario.in_order():
        committee = scenario.committees[name]
        if not shelf.has(name, committee, name in gridded, members=sorted(committee.members)):
            history, stream = History(stage.timeline), Stream.empty(len(stage.timeline), name in gridded)
            voices: dict[str, Voice] = {member: shelf.streams[member] for member in committee.members}
            voices[name] = LiveCommittee(name, committee, history, stream)
            matchdays = stage.timeline.matchdays
            replay(how.progress(matchdays, f"Fusing: {name}", len(matchdays)), history, stage.forecast, voices)
            shelf.put(name, stream)
    return {name: shelf.streams[name] for name in scenario.forecasters}


def _needing_grids(scenario: Scenario) -> set[str]:
    strategies = scenario.strategies.values()
    names = {
        each.forecast for each in strategies if each.forecast and (each.markets or scenario.betting.markets) != ["1x2"]
    }
    for name in reversed(scenario.in_order()):
        if name in names:
            names.update(scenario.committees[name].members)
    return names


def _replayed(
    castings: Mapping[str, Casting], stage: Stage, registry: Registry, how: Execution
) -> Iterator[tuple[str, Stream]]:
    if not castings:
        return
    shifts = _shifts(castings, stage, max(how.jobs, 8) if how.scheduler else how.jobs)
    if how.scheduler is None and (how.jobs == 1 or len(shifts) <= 1):
        done = ((number, shift.work(stage.timeline, how.progress)) for number, shift in enumerate(shifts))
    else:
        from .workers import in_parallel

        done = how.progress(in_parallel(shifts, stage.timeline, registry.files, how), "Forecasting", len(shifts))  # type: ignore[assignment]
    waiting = Counter(name for shift in shifts for name in shift.models)
    whole: dict[str, Stream] = {}
    for number, streams in done:
        for name, part in streams.items():
            stream = whole.setdefault(name, part)
            if stream is not part:
                stream.record(shifts[number].scope, part.opinion[shifts[number].scope])
                stream.explanations += part.explanations
            waiting[name] -= 1
            if not waiting[name]:
                yield name, whole.pop(name)


def _shifts(castings: Mapping[str, Casting], stage: Stage, workers: int) -> list[Shift]:
    """Models that learn league by league are divided by league, which shares out their work evenly."""
    by_league = [
        name for name, each in castings.items() if isinstance(each.model, Model) and each.model.pool == "league"
    ]
    pooled = [name for name in castings if name not in by_league]
    scopes = _shares(stage, workers)
    if len(scopes) == 1:
        by_league, pooled = [], list(castings)
    shifts = []
    for names, parts in ((pooled, [stage.forecast]), (by_league, scopes)):
        batches = min(len(names), max(math.ceil(len(names) / BATCH), workers // len(parts)))
        for first in range(batches):
            shifts += [Shift({name: castings[name] for name in names[first::batches]}, scope) for scope in parts]
    return shifts


def _shares(stage: Stage, workers: int) -> list[Bools]:
    leagues = stage.timeline.before["league_id"]
    sizes = np.bincount(leagues[stage.forecast])
    loads, share = np.zeros(min(workers, int(np.count_nonzero(sizes)))), np.full(leagues.max() + 1, -1)
    for league in np.argsort(-sizes, kind="stable"):
        share[league] = loads.argmin()
        loads[share[league]] += sizes[league]
    return [stage.forecast & (share[leagues] == number) for number in range(len(loads))]
