"""Replaying with the future scrambled. Whatever then changes before the cut has seen the future."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.dataset import PLAYED
from ..core.quotes import EARLY, Quotes
from ..engine.betting.batch import StrategyBatch
from ..engine.clock import Decision
from ..plugin.registry import Registry
from ..runs.backtest import analysed, scenario_data
from ..runs.betting import Replayed, replayed
from ..runs.options import RunOptions
from ..runs.scope import BacktestScope
from ..scenario.model import Scenario
from ..scenario.raw import RawScenario

_SECOND, _DAY = np.timedelta64(1, "s"), np.timedelta64(1, "D")


@dataclass(frozen=True)
class Audit:
    """What `audit` found.

    Attributes:
        cuts: The dates from which the future was scrambled.
        findings: A sentence on each leak. There are none if the scenario passes.
    """

    cuts: list[str]
    findings: list[str]  # none if the scenario passes


def audit_scenario(raw: RawScenario, cuts: int, how: RunOptions) -> Audit:
    registry, how = raw.registry(), replace(how, cache=False)
    scenario = raw.scenario(registry)
    data = scenario_data(scenario, registry, how)
    audits = [_audit(part, BacktestScope.of(data, part.betting), registry, cuts, how) for part in scenario.by_time()]
    dates = sorted({date for each in audits for date in each.cuts}) if len(audits) > 1 else audits[0].cuts
    return Audit(dates, [finding for each in audits for finding in each.findings])


def _audit(scenario: Scenario, scope: BacktestScope, registry: Registry, cuts: int, how: RunOptions) -> Audit:
    real, moments = replayed(scenario, scope, registry, how), _price_order(scope)
    dates, findings, matchday = [], [], scope.timeline.clock.matchday
    for cut in _cuts(scope, moments, cuts):
        dates.append(str(scope.data.date[moments == cut][0]))
        # The rest of the matchday is still forecast and bet on, so that a clock that showed it too soon is caught.
        begun = matchday <= matchday[moments <= cut].max()
        scrambled = _scrambled(scope, moments, cut)
        blind = replayed(scenario, scrambled, registry, how, narrowed=scrambled.narrowed(begun, begun))
        if first := next(_differences(scenario, scope, moments <= cut, real, blind), None):
            findings.append(
                f"{first} changed when all that was unknown on {dates[-1]} was scrambled. It depends on the future, "
                "or on chance: `simulator plugin check` tests whether it repeats."
            )
            break
    findings += islice(_shown_too_soon(scope, moments), 1)
    # A strategy's good fortune adds nothing once the cause has been found.
    return Audit(dates, [*findings, *analysed(scenario, scope, real).leaks(strategies=not findings)])


def _price_order(scope: BacktestScope) -> Ints:
    """The order in which the prices on offer can have been set, worked out apart from the clock that is on trial."""
    data = scope.data
    if scope.moment != EARLY:
        return np.unique(
            np.where(np.isnat(data.kickoff), data.date + _DAY - _SECOND, data.kickoff), return_inverse=True
        )[1]
    matchdays, turns = scope.timeline.clock.matchday.tolist(), ((data.date - data.date[0]).astype(int) + 1).tolist()
    played: set[tuple[int, str, str]] = set()
    for row, (matchday, country) in enumerate(zip(matchdays, data.country, strict=True)):
        clubs = {(matchday, country, data.home[row]), (matchday, country, data.away[row])}
        if played.isdisjoint(clubs):
            turns[row] = 0
        played |= clubs
    return np.unique(np.column_stack([matchdays, turns]), axis=0, return_inverse=True)[1].ravel()


def _cuts(scope: BacktestScope, moments: Ints, count: int) -> list[int]:
    """Decisions spread over the seasons. Of each stretch, the one whose matchday holds most prices still to be set."""
    decisions, first = np.unique(moments[scope.bet], return_index=True)
    matchday = scope.timeline.clock.matchday[scope.bet]
    to_come = np.bincount(matchday).cumsum()[matchday[first]] - np.bincount(moments[scope.bet]).cumsum()[decisions]
    cuts = []
    for stretch in np.array_split(np.arange(len(decisions)), min(count, len(decisions))):
        best = stretch[to_come[stretch] == to_come[stretch].max()]
        cuts.append(int(decisions[best[len(best) // 2]]))
    return cuts


def _shown_too_soon(scope: BacktestScope, moments: Ints) -> Iterator[str]:
    """Every decision of the replay, and not only the cuts, must be shown the prices of one moment."""
    data, latest = scope.data, int(moments.argmin())
    for step in scope.timeline.clock.steps:
        if isinstance(step, Decision):
            shown = np.append(np.arange(len(data))[step.matches], latest)
            first, latest = shown[moments[shown[:-1]].argmin()], shown[moments[shown].argmax()]
            if moments[latest] > moments[first]:
                yield (
                    f"The prices of {data.describe(latest)} were shown when {data.describe(first)} was decided, "
                    "before they can have been set. That is a fault in the simulator: please report it."
                )


def _unplayed(scope: BacktestScope, decided: Bools) -> Bools:
    """The matches whose results are unknown when these are decided."""
    data, matchday = scope.data, scope.timeline.clock.matchday
    if scope.moment == EARLY or scope.betting.matchday == "round":
        return np.asarray(matchday >= matchday[decided][0])
    untimed = np.isnat(data.kickoff)
    now = np.where(untimed, data.date, data.kickoff)[decided].min() - int(scope.moment) * _SECOND
    return np.asarray(np.where(untimed, data.date + _DAY, data.kickoff + 3 * 3600 * _SECOND) > now)


def _scrambled(scope: BacktestScope, moments: Ints, cut: int) -> BacktestScope:
    """The data with everything replaced that is unknown at the decision `cut`."""
    data, random = scope.timed_data, np.random.default_rng(cut)
    unplayed, unopened = _unplayed(scope, moments == cut), moments > cut
    now = scope.timeline.clock.decided_at[moments <= cut].max()

    def other(values: Floats, rows: Bools) -> Floats:
        values = values.copy()
        values[rows] = random.permutation(np.nan_to_num(values[rows])) + random.integers(0, 3, rows.sum())
        return values

    def other_quotes(quotes: Quotes) -> Quotes:
        later = np.where(quotes.moment < scope.moment, unplayed[quotes.match], unopened[quotes.match])
        if quotes.timed.any():
            known_at = data.kickoff[quotes.match] - np.where(quotes.timed, quotes.moment, 0).astype(int) * _SECOND
            later = np.where(quotes.timed, known_at > now, later)
        odds = quotes.odds.copy()
        odds[later] = random.permutation(odds[later]) + random.uniform(0.05, 0.5, odds[later].shape)
        return replace(quotes, odds=odds)

    goals: dict[str, Any] = {
        name: other(each, unplayed) for name, each in data.columns().items() if name.endswith("goals")
    }
    data = replace(
        data,
        **goals,
        status=np.where(unplayed, PLAYED, data.status),
        facts={
            name: fact._replace(values=other(fact.values, unopened if fact.known_before else unplayed))
            for name, fact in data.facts.items()
        },
        quotes={listing: other_quotes(quotes) for listing, quotes in data.quotes.items()},
    )
    return replace(scope, timed_data=data)


def _differences(
    scenario: Scenario, scope: BacktestScope, decided: Bools, real: Replayed, blind: Replayed
) -> Iterator[str]:
    """Models come before the committees and strategies that would inherit their leak."""
    for name in [*scenario.models, *scenario.in_order()]:
        changed = np.zeros(len(decided), bool)
        for one, other in zip(real.forecasts[name].arrays, blind.forecasts[name].arrays, strict=True):
            changed |= ((one != other) & ~(np.isnan(one) & np.isnan(other))).reshape(len(one), -1).any(axis=1)
        if len(rows := np.flatnonzero(changed & decided)):
            yield f"The forecast of '{name}' for {scope.data.describe(rows[0])}"
    for first, second in zip(real.batches, blind.batches, strict=True):
        if bets := sorted(_bets(first, decided) ^ _bets(second, decided)):
            yield f"The bet of '{first.names[bets[0][1]]}' on {scope.data.describe(bets[0][0])}"


def _bets(batch: StrategyBatch, decided: Bools) -> set[tuple[int, int, int, float, float]]:
    bets: set[tuple[int, int, int, float, float]] = set()
    for entries in batch.entries.values():
        match, odds = entries.offer // len(batch.prices.selections), batch.prices.odds.take(entries.offer)
        bets.update(zip(match, entries.strategy_id, entries.offer, odds, entries.risk, strict=True))
    return {bet for bet in bets if decided[bet[0]]}
