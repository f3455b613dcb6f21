"""Every combination of the values under `sweep`, with whatever the variants share run once."""

import itertools
from dataclasses import replace

import pandas as pd

from ..analysis.run import Run
from ..scenario.draft import Draft
from ..scenario.variants import Group, Sweep
from .merging import merged
from .options import Execution
from .running import run_scenario, written_out
from .stage import dataset


def run_sweep(draft: Draft, how: Execution) -> Run:
    how = replace(how, shared={})
    registry = draft.registry()
    base = draft.scenario(registry)
    sweep = Sweep(draft, base)
    groups: dict[str, Group] = {}
    for combination in itertools.product(*base.sweep.values()):
        values = dict(zip(base.sweep, combination, strict=True))
        variant = sweep.variant(values, registry)
        group = groups.setdefault(sweep.name("", values, sweep.replay_keys), Group(variant))
        sweep.gather(variant, values, group)
    if not sweep.rows:
        raise draft.error(
            ("sweep",), "these keys change nothing, since every strategy sets its own. Sweep a strategy's key"
        )
    runs = []
    for group in groups.values():
        scenario = group.scenario.model_copy(
            update={key: getattr(group, key) for key in ("models", "committees", "strategies")}
        )
        runs.append(run_scenario(scenario, dataset(scenario.data, how.cache), registry, how))
    whole = merged(runs, shared=False)
    remarks = list(whole.remarks)
    if any(len(run.matches) != len(whole.matches) for run in runs):
        remarks.append("The variants cover different matches, so their totals are not comparable.")
    return replace(whole, scenario=written_out(base), variants=pd.DataFrame(sweep.rows, dtype=object), remarks=remarks)
