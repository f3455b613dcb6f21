"""Large sweeps: betting with some variants at a time, and keeping only their totals by matchday."""

import pickle
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from operator import itemgetter

import cloudpickle
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..analysis.bankrolls import Account
from ..analysis.run import Run
from ..analysis.suspicion import suspect
from ..core.bets import Bets
from ..core.dataset import Dataset
from ..core.errors import SimulatorError
from ..core.progress import quietly
from ..engine.betting.strategy import batchable
from ..plugin.registry import Registry
from ..scenario.model import Scenario
from .backtest import merged_times, run_at_one_time
from .features import FeatureCatalogue
from .following import VariantSource, on_matches, only
from .forecasting import forecast
from .options import RunOptions
from .risks import FEW, worth_showing
from .sampling import bets_of_some, with_strategies
from .scope import BacktestScope
from .shared_state import no_shared_state
from .size import check_room

MOST_BETS = 2_000_000  # that a sweep keeps, and that a slice holds
MOST_CELLS = 1_000_000  # matchdays × strategies, in a slice


@dataclass
class Slicer:
    """Runs the scenarios of one sweep, which has `strategies` and `forecasters` in all."""

    strategies: int
    forecasters: int
    registry: Registry
    how: RunOptions
    runs: list[Run] = field(default_factory=list)
    _bets: int = 0
    _sliced: bool = False

    def run(self, scenario: Scenario, data: Dataset) -> None:
        self.runs.append(merged_times([self._at_one_time(part, data) for part in scenario.by_time()], scenario))
        if (self._sliced or self._bets > MOST_BETS) and self._may_condense(scenario):
            self.runs = list(map(condensed, self.runs))

    def _may_condense(self, scenario: Scenario) -> bool:
        return self.strategies > FEW and not scenario.betting.all_bets

    def _at_one_time(self, scenario: Scenario, data: Dataset) -> Run:
        scope = BacktestScope.of(data, scenario.betting)
        matchdays, forecasts = int(scope.matchdays[-1]) + 1, self.forecasters * int(scope.bet.sum())
        fits = partial(
            check_room, matches=len(data), forecasts=forecasts, strategies=self.strategies, matchdays=matchdays
        )
        fits("Use fewer values, leagues or seasons")
        groups = batchable({name: each.with_defaults(scope.betting) for name, each in scenario.strategies.items()})
        names = [name for group in groups for name in group]  # those that share a batch lie together
        keeps_bets = not self._may_condense(scenario)
        enough = MOST_BETS * len(names) / max(self.strategies, 1) if keeps_bets else MOST_BETS
        counts = bets_of_some(scenario, scope, self.registry, self.how, enough) if names else np.ones(1)
        if keeps_bets:
            remedy = "Leave out betting.all_bets, or use" if scenario.betting.all_bets else "Use"
            fits(f"{remedy} fewer values", bets=counts.mean() * self.strategies)
        # Each slice costs a replay, so a sweep that is only somewhat too large is bet at once and condensed afterwards.
        if keeps_bets or (counts.mean() * len(names) <= 2 * MOST_BETS and matchdays * len(names) <= 5 * MOST_CELLS):
            run = run_at_one_time(scenario, scope, self.registry, self.how, self.strategies)
            self._bets += len(run.all_bets)
            return run
        self._sliced = True  # so that the sweep's other runs are condensed too
        size = max(int(min(MOST_BETS / max(counts.max(), 1), MOST_CELLS / matchdays)), 1)
        slices = [names[first : first + size] for first in range(0, len(names), size)]
        return self._in_slices(scenario, scope, slices)

    def _in_slices(self, scenario: Scenario, scope: BacktestScope, slices: Sequence[list[str]]) -> Run:
        catalogue = FeatureCatalogue(self.registry, scenario.features, scope.timeline)
        with no_shared_state(scenario, self.registry):
            forecasts = forecast(scenario, scope, catalogue, self.registry, self.how)
        how = replace(self.how, forecasts=forecasts, progress=quietly)
        whole = run_at_one_time(with_strategies(scenario, []), scope, self.registry, how, observed=False)
        done = self._bet([_without_histories(only(scenario, names)) for names in slices], scope, how)
        accounts: dict[str, Account] = {}
        for _, run in sorted(self.how.progress(done, "Betting", len(slices)), key=itemgetter(0)):
            accounts |= run.accounts
            whole.bankrolls.extend(run.bankrolls)
            whole.condensed.extend(run.condensed)
            whole.suspicions.update(run.suspicions | whole.suspicions)
            whole.remarks[:] = dict.fromkeys(whole.remarks + run.remarks)
            whole.manifest["rules"] |= run.manifest["rules"]
        suspect(whole, {}, {name: each.members for name, each in scenario.committees.items()})
        names = list(scenario.strategies)
        return replace(whole, accounts={name: accounts[name] for name in names}, all_bets=Bets.concatenate([], names))

    def _bet(self, slices: list[Scenario], scope: BacktestScope, how: RunOptions) -> Iterator[tuple[int, Run]]:
        """Each slice's number and condensed run. Observers can hear only what happens in this process."""
        if (how.jobs == 1 and how.scheduler is None) or self.registry.observers:
            return enumerate(_totals_of(each, scope, self.registry, how, self.strategies) for each in slices)
        from .workers import spread

        work = [(repr(next(iter(each.strategies))), partial(_in_a_worker, each, self.strategies)) for each in slices]
        # As bytes, since it may name classes of plugin files, and in an array, which local workers map and do not copy.
        shared = np.frombuffer(
            cloudpickle.dumps((scope, RunOptions(cache=how.cache, forecasts=how.forecasts))), np.uint8
        )
        rules = {
            type(rule): rule
            for each in slices
            for terms in each.strategies.values()
            for rule in (terms.pick, terms.stake)
        }
        return spread(work, (shared,), [*rules.values(), slices[0].features], self.registry.files, how)


def _in_a_worker(scenario: Scenario, tried: int, shared: NDArray[np.uint8]) -> Run:
    scope, how = pickle.loads(shared.data)
    return _totals_of(scenario, scope, Registry(scenario.plugins), how, tried)


def _totals_of(scenario: Scenario, scope: BacktestScope, registry: Registry, how: RunOptions, tried: int) -> Run:
    """A slice's run, without the tables that every slice would repeat."""
    run = condensed(run_at_one_time(scenario, scope, registry, how, tried))
    return replace(run, matches=pd.DataFrame(), forecasts=pd.DataFrame(), explain={}, notes=[], scenario={})


def _without_histories(scenario: Scenario) -> Scenario:
    return scenario.model_copy(update={"betting": scenario.betting.model_copy(update={"histories": 0})})


def condensed(run: Run) -> Run:
    """With totals in place of bets."""
    done = {name for each in run.condensed for name in each.names}
    if len(done) == len(run.accounts):
        return run
    whole = len(run.bankrolls) == 1
    parts = [
        run.totals if whole else run.totals.subset(each.names, each.dates)
        for each in run.bankrolls
        if each.names[0] not in done
    ]
    totals = [*run.condensed, *(each.condensed() for each in parts)]
    return replace(run, condensed=totals, all_bets=Bets.concatenate([], list(run.accounts)))


def with_featured_bets(
    run: Run, also: Sequence[str], origins: Mapping[str, VariantSource], registry: Registry, how: RunOptions
) -> Run:
    """With the bets and risks of the variants that a report shows, and of some others. They are run once more."""
    together: dict[tuple[int, str], list[str]] = {}
    shown = worth_showing(run) | set(also)
    for name in (name for name in origins if name in shown):
        together.setdefault((id(origins[name].scenario), run.accounts[name].at), []).append(name)
    bets, risks = [run.all_bets], dict(run.risks)
    for names in together.values():
        scenario, scope, options = origins[names[0]].replay_inputs(names, run, how)
        if risks.keys() >= set(names):
            scenario = _without_histories(scenario)
        own = run_at_one_time(scenario, scope, registry, options, len(origins), observed=False)
        if own.figures["profit"].tolist() != run.figures["profit"][names].tolist():
            raise SimulatorError(
                f"'{names[0]}' or a variant beside it bet differently when it was run again. `simulator plugin check` "
                "tests whether a rule repeats. Give it a seed, or set betting.all_bets."
            )
        bets.append(on_matches(own.all_bets, scope, run.matches))
        risks |= own.risks
    risks = {name: risks[name] for name in run.accounts if name in risks}
    return replace(run, all_bets=Bets.concatenate(bets, list(run.accounts)), risks=risks)
