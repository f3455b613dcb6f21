"""Every combination of the values under `sweep`, with whatever the variants share run once."""

import itertools
from dataclasses import replace

import pandas as pd

from ..analysis.run import Run
from ..scenario.raw import RawScenario
from ..scenario.variants import Group, Sweep
from .backtest import run_scenario, scenario_data, written_out
from .compare import merged
from .options import RunOptions


def run_sweep(raw: RawScenario, how: RunOptions) -> Run:
    how = replace(how, shared={})
    registry = raw.registry()
    base = raw.scenario(registry)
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
    runs = []
    for group in groups.values():
        scenario = group.scenario.model_copy(
            update={key: getattr(group, key) for key in ("models", "committees", "strategies")}
        )
        runs.append(run_scenario(scenario, scenario_data(scenario, registry, how.cache), registry, how))
    whole = merged(runs, shared=False)
    remarks = list(whole.remarks)
    if any(len(run.matches) != len(whole.matches) for run in runs):
        remarks.append("The variants cover different matches, so their totals are not comparable.")
    return replace(whole, scenario=written_out(base), variants=pd.DataFrame(sweep.rows, dtype=object), remarks=remarks)
