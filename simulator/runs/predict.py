"""A replay that stops before the fixtures' round, and then opens that round."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..analysis.analyse import forecasts_table, matches_table
from ..analysis.cautions import SYNTHETIC
from ..core.arrays import Bools
from ..core.dataset import Dataset
from ..core.errors import SimulatorError, nearest
from ..core.markets import Markets
from ..core.money import LARGEST_AMOUNT
from ..core.quotes import AVERAGE, seconds_in
from ..data.fixtures import load_fixtures, on_offer, time_to_kickoff
from ..data.load import chosen_leagues
from ..engine.betting.batch import StrategyBatch
from ..engine.clock import HOUR, Decision, periods
from ..plugin.registry import Registry
from ..scenario.model import Betting, Scenario
from ..scenario.raw import RawScenario
from .backtest import analysed, scenario_data, written_out
from .betting import Steps, replayed
from .judging.context import time_zone
from .judging.journal import IN_JOURNAL, Funds, Journal
from .judging.settling import starting_bankroll
from .options import RunOptions
from .scope import BacktestScope
from .slip import slip_scope, slip_table
from .sweep import chosen_for

STALE_AFTER = 18  # days; an international break is shorter
EARLY_WITHIN = 96  # hours before kick-off, in which early prices are recorded: Friday's serve until Monday


@dataclass(frozen=True)
class Prediction:
    """What `predict` gives.

    Attributes:
        forecasts: A row for each forecaster and fixture.
        slip: A row for each strategy, fixture and selection.
        bankroll: As given, or else the scenario's; with a journal, the one that it started from.
        bankrolls: What each strategy had to stake.
        added: How many bets were added to the journal.
    """

    forecasts: pd.DataFrame
    slip: pd.DataFrame
    bankroll: float
    warnings: list[str]
    markets: Markets
    bankrolls: dict[str, float]
    added: int = 0


class Round(NamedTuple):
    """What the strategies that bet at one time are replayed on."""

    scenario: Scenario
    scope: BacktestScope  # the data before the fixtures' round, and then the fixtures
    fixtures: Dataset  # as they are on offer
    doubts: list[str]


def predict_fixtures(
    raw: RawScenario, source: Any, bankroll: float | None, how: RunOptions, journal: str | Path | None = None
) -> Prediction:
    registry = raw.registry()
    scenario = raw.scenario(registry)
    if bankroll is not None and not 0 <= bankroll <= LARGEST_AMOUNT:
        raise SimulatorError(f"The bankroll must be an amount from 0 to {LARGEST_AMOUNT:,.0f}, not {bankroll}.")
    data = scenario_data(scenario, registry, how)
    fixtures = _fixtures(scenario, source, registry, data)
    notes = []
    if scenario.choose:
        how = replace(how, sweep_memory={})
        (scenario, read), note = chosen_for(int(fixtures.season.max()), raw, registry, how)
        data, notes = read(), [note]
        fixtures = _fixtures(scenario, source, registry, data)
    parts = [_with_fixtures(part, data, fixtures) for part in scenario.by_time()]
    predicted = partial(_predicted, scenario, parts, registry, how, notes)
    if journal is None:
        del data  # the parts have their own copies
        start = scenario.betting.bankroll if bankroll is None else bankroll
        return predicted(start, dict.fromkeys(scenario.strategies, Funds(start)))
    known = Dataset.concatenate([data[data.date < fixtures.date[0]], fixtures])
    kept = Journal.of(journal, known, scenario.data.aliases, time_zone(scenario.data, data, registry))
    start = starting_bankroll(kept.rows, bankroll, scenario.betting.bankroll)
    since = known.date[known.season >= fixtures.season.max()][0] if scenario.betting.reset == "season" else None
    prediction = predicted(start, {name: kept.funds(name, start, since) for name in scenario.strategies})
    slip, digest = kept.as_entered(prediction.slip, known), _digest(scenario)
    new = slip[(slip["stake"] > 0) & (slip["limit"] != IN_JOURNAL)]
    now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    kept.add(new.assign(odds=new["struck_odds"], placed_at=now, scenario=digest, starting_bankroll=start))
    return replace(prediction, slip=slip, warnings=[*prediction.warnings, *kept.warnings(digest)], added=len(new))


def _digest(scenario: Scenario) -> str:
    """Of the rules, and not of the data, which grows each week. It starts with a letter, so that it stays text."""
    rules = {key: value for key, value in written_out(scenario).items() if key not in ("name", "data")}
    return "s" + hashlib.sha256(json.dumps(rules, sort_keys=True).encode()).hexdigest()[:11]


def _predicted(
    scenario: Scenario,
    parts: list[Round],
    registry: Registry,
    how: RunOptions,
    notes: list[str],
    start: float,
    funds: dict[str, Funds],
) -> Prediction:
    forecasts, slips, warnings = zip(*(_at_one_time(part, registry, how, funds) for part in parts), strict=True)
    order = {name: number for number, name in enumerate(scenario.strategies)}
    slip = pd.concat(slips).sort_values(
        "strategy", key=lambda names: names.map(order), kind="stable", ignore_index=True
    )
    said = list(dict.fromkeys(chain(notes, *warnings)))
    bankrolls = {name: each.free for name, each in funds.items()}
    return Prediction(pd.concat(forecasts, ignore_index=True), slip, start, said, registry.markets, bankrolls)


def _at_one_time(
    part: Round, registry: Registry, how: RunOptions, funds: dict[str, Funds]
) -> tuple[pd.DataFrame, pd.DataFrame, list[str]]:
    """The forecasts, the slip and the warnings."""
    scenario, whole, fixtures, doubts = part
    coming = np.arange(len(whole.data)) >= len(whole.data) - len(fixtures)
    scope = slip_scope(scenario, whole, coming)
    replay = replayed(scenario, whole, registry, how, False, partial(_up_to_the_fixtures, coming, funds), scope)
    matches = matches_table(fixtures, scope.timeline.clock.matchday[coming], scope.betting.closing)
    forecasts = forecasts_table({name: each.all_matches[coming] for name, each in replay.forecasts.items()}, matches)
    slip = slip_table(replay, list(scenario.strategies), np.flatnonzero(coming))
    warnings = [*analysed(scenario, scope, replay).leaks(), *replay.remarks, *doubts]
    return (forecasts.drop(columns="match"), slip, [*warnings, *_gaps(matches, forecasts, slip)])


def _with_fixtures(scenario: Scenario, data: Dataset, listed: Dataset) -> Round:
    betting = scenario.betting
    past = data[periods(data.date, betting.matchday) < periods(listed.date[:1], betting.matchday)]
    unpriced = Dataset.concatenate([past, replace(listed, quotes={})])
    betting = _through(betting, unpriced, listed)
    moment = BacktestScope.of(unpriced, betting.model_copy(update={"odds": AVERAGE})).moment
    fixtures = on_offer(listed, moment, seconds_in(betting.max_age))
    del unpriced  # each copy of a large archive counts
    scope = BacktestScope.of(Dataset.concatenate([past, fixtures]), betting)
    return Round(scenario, scope, fixtures, [*_doubts(past, fixtures), *_other_time(listed, scope)])


def _up_to_the_fixtures(coming: Bools, funds: dict[str, Funds], steps: Steps, batches: list[StrategyBatch]) -> Steps:
    """From the first fixture on, each strategy has the user's bankroll, and no bet is settled."""
    reached = False
    for step in steps:
        if not reached and isinstance(step, Decision) and coming[step.matches].any():
            reached = True
            for batch in batches:
                batch.fund(*np.array([funds[name] for name in batch.names], float).T)
        if not reached or isinstance(step, Decision):
            yield step


def _fixtures(scenario: Scenario, source: Any, registry: Registry, data: Dataset) -> Dataset:
    leagues = chosen_leagues(scenario.betting.leagues, data, "betting.leagues")
    fixtures = load_fixtures(source, scenario.data, registry, data)
    fixtures = fixtures[np.isin(fixtures.league, leagues)]
    if not len(fixtures):
        raise SimulatorError(
            f"The fixture list has no match of betting.leagues ({', '.join(leagues)}). Use another list."
        )
    return fixtures


def _other_time(fixtures: Dataset, scope: BacktestScope) -> Iterator[str]:
    if (begun := time_to_kickoff(fixtures) <= 0).any():
        yield f"{begun.sum()} fixture(s) had kicked off by the list's last quote, and get no bets."
    ahead = np.full(len(fixtures), np.inf)
    for quotes in fixtures.quotes.values():
        np.minimum.at(ahead, quotes.match[quotes.timed], quotes.moment[quotes.timed])
    hours, tested = ahead[np.isfinite(ahead) & ~begun] / HOUR, scope.moment / HOUR
    least, most = (tested / 2 - 1, 2 * tested + 1) if np.isfinite(tested) else (0, EARLY_WITHIN)
    if len(far := hours[(hours < least) | (hours > most)]):
        yield (
            f"The prices of {len(far)} fixture(s) are from {far.min():.0f} to {far.max():.0f} hours before kick-off, "
            f"but the backtest bets at `at: {scope.betting.at}`. Its figures may not hold for them."
        )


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
            yield f"{name!r} has no price for {unpriced} fixture(s): the list has none standing from its `odds`."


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
