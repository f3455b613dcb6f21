"""A replay that stops before the fixtures' round, and then opens that round."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.analyse import forecasts_table, matches_table
from ..analysis.cautions import SYNTHETIC
from ..core.arrays import Bools
from ..core.dataset import Dataset
from ..core.errors import SimulatorError, nearest
from ..core.markets import Markets
from ..core.money import LARGEST_AMOUNT
from ..data.fixtures import load_fixtures
from ..data.load import chosen_leagues
from ..engine.betting.batch import StrategyBatch
from ..engine.clock import Decision, periods
from ..plugin.registry import Registry
from ..scenario.model import Betting, Scenario
from ..scenario.raw import RawScenario
from .backtest import analysed, scenario_data
from .betting import Steps, replayed
from .options import RunOptions
from .scope import BacktestScope
from .slip import slip_table

STALE_AFTER = 18  # days; an international break is shorter


@dataclass(frozen=True)
class Prediction:
    forecasts: pd.DataFrame  # a row for each forecaster and fixture
    slip: pd.DataFrame  # a row for each strategy, fixture and selection
    bankroll: float
    warnings: list[str]
    markets: Markets


def predict_fixtures(raw: RawScenario, source: Any, bankroll: float | None, how: RunOptions) -> Prediction:
    registry = raw.registry()
    scenario = raw.scenario(registry)
    bankroll = scenario.betting.bankroll if bankroll is None else bankroll
    if not 0 <= bankroll <= LARGEST_AMOUNT:
        raise SimulatorError(f"The bankroll must be an amount from 0 to {LARGEST_AMOUNT:,.0f}, not {bankroll}.")
    past, fixtures = _past_and_fixtures(scenario, source, registry, how)
    data = Dataset.concatenate([past, fixtures])
    scope = BacktestScope.of(data, _through(scenario.betting, data, fixtures))
    coming = np.arange(len(scope.data)) >= len(past)
    replay = replayed(scenario, scope, registry, how, altered=partial(_up_to_the_fixtures, coming, bankroll))
    matches = matches_table(fixtures, scope.timeline.clock.matchday[coming], scope.betting.closing)
    forecasts = forecasts_table({name: each.whole[coming] for name, each in replay.forecasts.items()}, matches)
    slip = slip_table(replay, list(scenario.strategies), np.flatnonzero(coming))
    suspected = analysed(scenario, scope, replay).leaks()
    warnings = [*suspected, *replay.remarks, *_doubts(past, fixtures), *_gaps(matches, forecasts, slip)]
    return Prediction(forecasts.drop(columns="match"), slip, bankroll, warnings, registry.markets)


def _up_to_the_fixtures(coming: Bools, bankroll: float, steps: Steps, batches: list[StrategyBatch]) -> Steps:
    """From the first fixture on, each strategy has the user's bankroll, and no bet is settled."""
    reached = False
    for step in steps:
        if not reached and isinstance(step, Decision) and coming[step.matches].any():
            reached = True
            for batch in batches:
                batch.fund(bankroll)
        if not reached or isinstance(step, Decision):
            yield step


def _past_and_fixtures(scenario: Scenario, source: Any, registry: Registry, how: RunOptions) -> tuple[Dataset, Dataset]:
    data, betting = scenario_data(scenario, registry, how.cache), scenario.betting
    leagues = chosen_leagues(betting.leagues, data, "betting.leagues")
    fixtures = load_fixtures(source, scenario.data, registry, data, at_close=betting.at == "close")
    fixtures = fixtures[np.isin(fixtures.league, leagues)]
    if not len(fixtures):
        raise SimulatorError(
            f"The fixture list has no match of betting.leagues ({', '.join(leagues)}). Use another list."
        )
    return data[periods(data.date, betting.matchday) < periods(fixtures.date[:1], betting.matchday)], fixtures


def _through(betting: Betting, data: Dataset, fixtures: Dataset) -> Betting:
    """The scenario's betting seasons, stretched or cut to end with the fixtures'."""
    first = BacktestScope.usual_seasons(data, betting)[0] if betting.seasons is None else betting.seasons[0]
    return betting.model_copy(update={"seasons": (min(first, int(fixtures.season.min())), int(data.season.max()))})


def _gaps(matches: pd.DataFrame, forecasts: pd.DataFrame, slip: pd.DataFrame) -> Iterator[str]:
    if (rounds := matches["matchday"].nunique()) > 1:
        yield (
            f"The list spans {rounds} matchdays from {matches['date'].min():%Y-%m-%d}. All are forecast from the "
            "results before then, and later ones are staked from what the earlier ones leave."
        )
    for name, count in forecasts["forecaster"].value_counts(sort=False).items():
        if count < len(matches):
            yield f"'{name}' has no forecast for {len(matches) - count} fixture(s)."
    for name, offers in slip.groupby("strategy", sort=False):
        if unpriced := (offers.groupby(["date", "league", "home"])["odds"].count() == 0).sum():
            yield f"{name!r} has no price for {unpriced} fixture(s): the list lacks its bookmaker. Change `odds`."


def _doubts(past: Dataset, fixtures: Dataset) -> Iterator[str]:
    if past.synthetic:
        yield SYNTHETIC
    for league in sorted(set(fixtures.league)):
        coming = fixtures[fixtures.league == league]
        local = past.country == coming.country[0]
        known = {*past.home[local], *past.away[local]}
        for team in sorted({*coming.home, *coming.away} - known):
            similar = ", ".join(nearest(team, known, count=3, cutoff=0.3)) or "none"
            yield (
                f"'{team}' ({league}) is unknown, so it is rated as a newcomer. Nearest names: {similar}. "
                "If it is one of them, set data.aliases."
            )
        played = past.date[(past.league == league) & past.played]
        days = (coming.date[0] - played[-1]).astype(int) if len(played) else None
        if days is None or days > STALE_AFTER:
            last = "there is no result" if days is None else f"the last result is from {played[-1]}, {days} days"
            yield f"The history of {league} looks stale: {last} before the fixtures. Update the data if you can."
    for note in fixtures.notes:
        yield f"{note.file}, line {note.line}: {note.reason}"
