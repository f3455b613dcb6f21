"""A scenario, from start to finish."""

import platform
from importlib.metadata import version
from typing import Any

import pandas as pd

from ..analysis.forecasts import Scoreboard
from ..analysis.run import Run
from ..analysis.suspicion import suspicions, with_committees
from ..core.plugin import File, is_cacheable
from ..core.registry import Registry
from ..data.dataset import Dataset
from ..scenario.model import Scenario
from .betting import bet, open_books
from .forecasting import forecast
from .options import Execution
from .risks import add_risks
from .stage import Stage
from .tables import accounts, bankrolls, bets_table, forecasts_table, matches_table

LIBRARIES = ("football-betting-simulator", "numpy", "numba", "pandas", "scikit-learn", "scipy")


def run_scenario(scenario: Scenario, data: Dataset, registry: Registry, how: Execution) -> Run:
    stage = Stage.of(data, scenario.betting)
    books = open_books(scenario, stage)  # first, so that a missing bookmaker is found before the long work
    streams = forecast(scenario, stage, registry, how)
    history = bet(books, streams, stage, registry.observers, how)

    matches = matches_table(stage)
    forecasts, kept = forecasts_table(streams, stage, matches), bankrolls(books, stage, matches)
    opened = accounts(books, stage, kept)
    bets = bets_table(books, list(scenario.strategies), stage, matches)
    refused = bets["stake"].to_numpy() == 0
    first_day = str(stage.data.date[stage.bet][0])
    run = Run(
        name=scenario.name or "Scenario",
        matches=matches,
        forecasts=forecasts,
        bets=bets[~refused].reset_index(drop=True) if refused.any() else bets,
        refused=bets[refused].reset_index(drop=True),
        accounts={name: opened[name] for name in scenario.strategies},
        bankrolls=kept,
        suspicions=suspected(scenario, stage, forecasts, matches),
        explain={
            name: [each for each in stream.explanations if each["date"] >= first_day] or stream.explanations[-1:]
            for name, stream in streams.items()
        },
        notes=list(data.notes),
        scenario=written_out(scenario.model_copy(update={"betting": stage.betting})),
        manifest={
            "synthetic": data.synthetic,
            "gaps": stage.gaps,
            "data": data.sources,
            "versions": {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES},
        },
    )
    if books and stage.betting.histories:
        add_risks(run, books, streams, history, stage, how)
    return run


def suspected(scenario: Scenario, stage: Stage, forecasts: pd.DataFrame, matches: pd.DataFrame) -> dict[str, str]:
    found = suspicions(Scoreboard(forecasts, matches), matches, before_close=stage.betting.at == "early")
    found = {name: reason for name, reason in found.items() if not (stage.data.synthetic and _sealed(scenario, name))}
    return with_committees(found, {name: scenario.committees[name].members for name in scenario.in_order()})


def _sealed(scenario: Scenario, name: str) -> bool:
    """Whether all that a forecaster knows comes from the engine. On invented matches it then cannot have hindsight."""
    if scenario.plugins:
        return False
    if committee := scenario.committees.get(name):
        return is_cacheable(committee.fusion) and all(_sealed(scenario, member) for member in committee.members)
    plugins = [scenario.models[name], *scenario.features.values()]
    return all(
        is_cacheable(each) and not any(isinstance(option, File) for option in vars(each).values()) for each in plugins
    )


def written_out(scenario: Scenario) -> dict[str, Any]:
    """With every default, and a description in place of any live object."""
    return scenario.model_dump(mode="json", fallback=repr)
