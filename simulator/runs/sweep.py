"""Every combination of the values under `sweep`, with whatever the variants share run once."""

import itertools
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import pandas as pd

from ..analysis.run import Run
from ..analysis.walk_forward import CHOSEN, Candidates, Choosing, leaders
from ..plugin.registry import Registry
from ..scenario.model import Scenario
from ..scenario.raw import RawScenario
from ..scenario.variants import Group, Row, Sweep
from .backtest import scenario_data, written_out
from .compare import merged
from .following import VariantSource, only, with_chosen
from .options import RunOptions
from .slices import Slicer, with_featured_bets


@dataclass(frozen=True)
class Swept:
    """The variants' own runs as one, and where each strategy comes from."""

    run: Run
    rows: list[Row]
    origins: dict[str, VariantSource]
    candidates: Candidates | None


def run_sweep(raw: RawScenario, how: RunOptions) -> Run:
    how, registry = replace(how, sweep_memory={}), raw.registry()
    base = raw.scenario(registry)
    swept = _swept(raw, base, registry, how)
    run, candidates = swept.run, swept.candidates
    if run.condensed:
        followed = [candidates.names[at] for at in leaders(candidates) if at is not None] if candidates else []
        run = with_featured_bets(run, followed, swept.origins, registry, how)
    if candidates:
        run = with_chosen(run, candidates, swept.origins, registry, how)
    return replace(run, scenario=written_out(base), variants=pd.DataFrame(swept.rows, dtype=object))


def chosen_for(season: int, raw: RawScenario, registry: Registry, how: RunOptions) -> tuple[VariantSource, str]:
    """The variant that the seasons before this one chose, and a sentence on it."""
    raw = raw.with_values({"betting.histories": 0})
    swept = _swept(raw, raw.scenario(registry), registry, how)
    totals, candidates = swept.run.totals, swept.candidates
    earlier = [int(totals.seasons[span[0]]) for span in totals.spans if totals.seasons[span[0]] < season]
    leader = leaders(candidates)[len(earlier) - 1] if candidates and earlier else None
    if candidates is None or leader is None:
        raise raw.error(
            ("choose",),
            f"no variant can be followed in {season}. That takes two variants of a strategy, and one with enough "
            "bets in the betting seasons before it that is neither bust nor suspected. `simulator sweep` shows them",
        )
    name, merit = candidates.names[leader], candidates.merit[len(earlier) - 1, leader]
    scenario = only(swept.origins[name].scenario, [name])
    sentence = (
        f"'{CHOSEN}' follows '{name}', whose {candidates.by.replace('_', ' ')} of {merit:+.1%} was the best in the "
        f"seasons {earlier[0]} to {earlier[-1]}.{' Even so, it can be expected to lose.' if merit < 0 else ''}"
    )
    scenario = scenario.model_copy(update={"strategies": {CHOSEN: scenario.strategies[name]}})
    return VariantSource(scenario, swept.origins[name].data), sentence


def _swept(raw: RawScenario, base: Scenario, registry: Registry, how: RunOptions) -> Swept:
    if CHOSEN in base.strategies:
        raise raw.error(("strategies", CHOSEN), "a sweep gives this name to the record of its choices. Use another")
    sweep = Sweep(raw, base)
    groups: dict[str, Group] = {}
    for combination in itertools.product(*base.sweep.values()):
        values = dict(zip(base.sweep, combination, strict=True))
        variant = sweep.variant(values, registry)
        group = groups.setdefault(sweep.name("", values, sweep.replay_keys), Group(variant))
        sweep.gather(variant, values, group)
    if not sweep.rows:
        raise raw.error(
            ("sweep",), "these keys change nothing, since every strategy sets its own. Sweep a strategy's key"
        )
    scenarios = [
        group.scenario.model_copy(update={key: getattr(group, key) for key in ("models", "committees", "strategies")})
        for group in groups.values()
    ]
    data = lru_cache(1)(lambda at: scenario_data(scenarios[at], registry, how))
    slicer = Slicer(
        sum(len(each.strategies) for each in scenarios), sum(len(each.forecasters) for each in scenarios), registry, how
    )
    for at, scenario in enumerate(scenarios):
        slicer.run(scenario, data(at))
    runs = slicer.runs
    whole = merged(runs, shared=False)
    if any(len(run.matches) != len(whole.matches) for run in runs):
        whole.remarks.append("The variants cover different matches, so their totals are not comparable.")
    origins = {
        name: VariantSource(each, partial(data, at)) for at, each in enumerate(scenarios) for name in each.strategies
    }
    entered = {row["strategy"] for row in sweep.rows}
    return Swept(whole, sweep.rows, origins, whole.candidates(entered, base.choose or Choosing()) if origins else None)
