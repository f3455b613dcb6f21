"""A scenario, from start to finish."""

import platform
from importlib.metadata import version
from typing import Any

from ..analysis.run import Run
from ..core.registry import Registry
from ..data.dataset import Dataset
from ..scenario.model import Scenario
from .betting import bet, open_books
from .forecasting import forecast
from .options import Execution
from .stage import Stage
from .tables import accounts, bets_table, forecasts_table, matches_table

LIBRARIES = ("football-betting-simulator", "numpy", "numba", "pandas", "scikit-learn", "scipy")


def run_scenario(scenario: Scenario, data: Dataset, registry: Registry, how: Execution) -> Run:
    stage = Stage.of(data, scenario.betting)
    books = open_books(scenario, stage)  # first, so that a missing bookmaker is found before the long work
    streams = forecast(scenario, stage, registry, how)
    bet(books, streams, stage, registry.observers, how)

    matches, opened = matches_table(stage), accounts(books, stage)
    bets = bets_table(books, list(scenario.strategies), stage, matches)
    refused = bets["stake"].to_numpy() == 0
    first_day = str(stage.data.date[stage.bet][0])
    return Run(
        name=scenario.name or "Scenario",
        matches=matches,
        forecasts=forecasts_table(streams, stage, matches),
        bets=bets[~refused].reset_index(drop=True) if refused.any() else bets,
        refused=bets[refused].reset_index(drop=True),
        accounts={name: opened[name] for name in scenario.strategies},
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


def written_out(scenario: Scenario) -> dict[str, Any]:
    """With every default, and a description in place of any live object."""
    return scenario.model_dump(mode="json", fallback=repr)
