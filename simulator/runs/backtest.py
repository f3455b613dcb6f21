"""A scenario, from start to finish."""

import platform
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np

from ..analysis.analyse import analyse
from ..analysis.bankrolls import Account
from ..analysis.closing import stale_closes
from ..analysis.run import Run
from ..analysis.suspicion import columns_with_hindsight, suspect, suspicions, with_hindsight
from ..core.bets import Bets
from ..core.dataset import Dataset, Note
from ..core.options import File
from ..core.plugin import is_cacheable
from ..core.quotes import BACK
from ..data.load import load
from ..engine.betting.batch import StrategyBatch
from ..engine.betting.strategy import Strategy
from ..engine.forecasting.recording import RecordedForecasts
from ..engine.forecasting.tables import LEFT_OUT
from ..plugin.registry import Registry
from ..plugin.rules import Rule
from ..scenario.model import Betting, Scenario
from ..scenario.raw import RawScenario
from .betting import Replayed, bets_of, replayed
from .compare import merged
from .descriptions import described
from .options import RunOptions
from .risks import add_risks
from .sampling import check_room_for_bets
from .scope import BacktestScope
from .shared_state import no_shared_state

LIBRARIES = ("football-betting-simulator", "numpy", "numba", "pandas", "scikit-learn", "scipy")


def scenario_data(scenario: Scenario, registry: Registry, how: RunOptions) -> Dataset:
    return load(scenario.data, registry, how.cache, _prices_wanted(scenario), how.progress)


def _prices_wanted(scenario: Scenario) -> set[str]:
    """The markets, bookmakers, sides, lines and times that a scenario names. An invented league quotes these."""
    words = {scenario.betting.closing}
    everyone: list[Betting | Strategy] = [scenario.betting, *scenario.strategies.values()]
    for terms in everyone:
        words |= {*(terms.markets or ()), *terms.bookmakers, *terms.sides}
        if terms.lines not in (None, "main"):
            words.add("lines")
        if terms.at not in (None, "early", "close"):
            words.add("times")
    return words


def run_backtest(raw: RawScenario, how: RunOptions) -> Run:
    registry = raw.registry()
    scenario = raw.scenario(registry)
    return run_scenario(scenario, scenario_data(scenario, registry, how), registry, how)


def run_scenario(scenario: Scenario, data: Dataset, registry: Registry, how: RunOptions) -> Run:
    parts = [(each, BacktestScope.of(data, each.betting)) for each in scenario.by_time()]
    del data  # a scope that leaves out the latest seasons has its own copy
    for each, scope in parts:
        check_room_for_bets(each, scope, registry, how)
    return merged_times([run_at_one_time(each, scope, registry, how) for each, scope in parts], scenario)


def merged_times(runs: list[Run], scenario: Scenario) -> Run:
    """Of the runs of each time at which the scenario bets."""
    if len(runs) == 1:
        return runs[0]
    whole, order, written = merged(runs, shared=False), list(scenario.strategies), written_out(scenario)
    if "matchday" not in scenario.betting.model_fields_set:
        del written["betting"]["matchday"]  # each time had its own default
    return replace(
        whole,
        all_bets=Bets.concatenate([whole.all_bets], order),
        accounts={name: whole.accounts[name] for name in order},
        scenario=written,
    )


def run_at_one_time(
    scenario: Scenario, scope: BacktestScope, registry: Registry, how: RunOptions, tried: int = 1, observed: bool = True
) -> Run:
    with no_shared_state(scenario, registry):
        replay = replayed(scenario, scope, registry, how, observed)
    run = analysed(scenario, scope, replay, tried)
    run.manifest.update(described(scenario, run, registry, scope.timeline))
    if replay.batches and scenario.betting.histories:
        add_risks(run, replay, scope, how)
    return run


def analysed(scenario: Scenario, scope: BacktestScope, replay: Replayed, tried: int = 1) -> Run:
    data, first_day = scope.data, str(scope.data.date[scope.bet][0])
    accounts = {name: each for batch in replay.batches for name, each in _accounts(scenario, batch, scope)}
    bet_on = data[scope.bet]
    run = analyse(
        Bets.concatenate(
            [bets_of(batch, scope) for batch in replay.batches if batch.entries], list(scenario.strategies)
        ),
        bet_on,
        scope.matchdays,
        {name: accounts[name] for name in scenario.strategies},
        scope.betting.closing,
        {name: recorded.all_matches[scope.bet] for name, recorded in replay.forecasts.items()},
        stale_closes(scope.timed_data, scope.betting.closing)[scope.bet],
        tried,
        name=scenario.name or "Scenario",
        explain={
            name: [each for each in recorded.explanations if each["date"] >= first_day] or recorded.explanations[-1:]
            for name, recorded in replay.forecasts.items()
        },
        notes=[*data.notes, *_notes_of(replay.forecasts.values())],
        remarks=list(replay.remarks),
        scenario=written_out(scenario.model_copy(update={"betting": scope.betting})),
        manifest={"synthetic": data.synthetic, "gaps": scope.gaps, "data": data.digests, "versions": versions()},
    )
    found = suspicions(run.forecast_scores, run.matches, scope.betting.at != "close") if replay.forecasts else {}
    run.suspicions.update(
        {name: why for name, why in found.items() if not (data.synthetic and cannot_see_future(scenario, name))}
    )
    foreseeing = with_hindsight(run.totals, bet_on) | (
        _reading_the_close(replay, bet_on) if scope.betting.at == "early" else {}
    )
    suspect(run, foreseeing, {name: each.members for name, each in scenario.committees.items()})
    return run


def _reading_the_close(replay: Replayed, data: Dataset) -> dict[str, str]:
    """The strategies whose pick, stake or `where` reads a column with closing prices in it."""
    reads = [
        {name.removeprefix("columns.") for each in batch.features for name in each.names} for batch in replay.batches
    ]
    columns = columns_with_hindsight(data, set().union(*reads))
    return {
        name: columns[column]
        for batch, read in zip(replay.batches, reads, strict=True)
        for column in sorted(read & columns.keys())
        for name in batch.names
    }


def _notes_of(forecasts: Iterable[RecordedForecasts]) -> list[Note]:
    """The rows that tables of forecasts have left out."""
    facts = (each for recorded in forecasts for each in recorded.explanations)
    return list(dict.fromkeys(Note(*note) for each in facts for note in each.get(LEFT_OUT, ())))


def _accounts(scenario: Scenario, batch: StrategyBatch, scope: BacktestScope) -> Iterator[tuple[str, Account]]:
    betting, terms = scope.betting, batch.first
    quoted, markets = np.isfinite(batch.prices.odds[scope.bet]), batch.prices.selections.market
    coverage = {market: float(quoted[:, markets == market].any(axis=1).mean()) for market in dict.fromkeys(markets)}
    priced = float(quoted.any(axis=1).mean())
    sealed = scope.data.synthetic and cannot_see_future(scenario, terms.forecast) and _built_in(terms.pick, terms.stake)
    for name, strategy in zip(batch.names, batch.strategies, strict=True):
        yield (
            name,
            Account(
                forecast=terms.forecast,
                odds=" or ".join(terms.bookmakers),
                at=betting.at,
                matchday=betting.matchday,
                commission=terms.commission or 0.0,
                haircut=terms.haircut or 0.0,
                starting_bankroll=betting.bankroll,
                reset=betting.reset,
                min_stake=strategy.limits.min_stake,
                priced=priced,
                coverage=coverage,
                side=terms.side or BACK,
                lay_spread=terms.lay_spread if batch.prices.has_derived_lays else None,
                sealed=sealed,
            ),
        )


@cache
def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}


def cannot_see_future(scenario: Scenario, name: str | None) -> bool:
    """Whether all that a forecaster knows comes from the engine. On invented matches it then cannot have hindsight.

    With no name, it is asked of the features alone.
    """
    if scenario.plugins:
        return False
    if committee := scenario.committees.get(name or ""):
        return is_cacheable(committee.fusion) and all(
            cannot_see_future(scenario, member) for member in committee.members
        )
    plugins = [*([scenario.models[name]] if name else []), *scenario.features.values()]
    return all(
        is_cacheable(each) and not any(isinstance(option, File) for option in vars(each).values()) for each in plugins
    )


def _built_in(*rules: Rule) -> bool:
    return all(type(each).__module__.startswith(("simulator.", "simulator_strategies.")) for each in rules)


def written_out(scenario: Scenario) -> dict[str, Any]:
    """With every default, and a description in place of any live object."""
    return scenario.model_dump(mode="json", fallback=repr)
