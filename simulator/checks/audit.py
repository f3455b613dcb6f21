"""Replaying with the future scrambled. Whatever then changes before the cut has seen the future."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.prices import Prices
from ..core.registry import Registry
from ..data.dataset import Dataset
from ..engine.book import Book
from ..engine.history import History
from ..engine.streams import Stream
from ..runs.betting import bet, open_books
from ..runs.forecasting import forecast
from ..runs.options import Execution
from ..runs.running import suspected
from ..runs.stage import Stage, dataset
from ..runs.tables import forecasts_table, matches_table
from ..scenario.draft import Draft
from ..scenario.model import Scenario


@dataclass(frozen=True)
class Audit:
    cuts: list[str]
    findings: list[str]  # none if the scenario passes


def audit_draft(draft: Draft, cuts: int, how: Execution) -> Audit:
    registry, how = draft.registry(), replace(how, cache=False)
    scenario = draft.scenario(registry)
    stage = Stage.of(dataset(scenario.data, cache=False), scenario.betting)
    streams, books = _replayed(scenario, stage, stage, registry, how)
    moments = _price_moments(stage)
    dates, findings = [], []
    for cut in _cuts(stage, moments, cuts):
        dates.append(str(stage.data.date[moments == cut][0]))
        blind = _scrambled(stage, moments, cut)
        differences = _differences(
            scenario, stage, moments <= cut, (streams, books), _replayed(scenario, stage, blind, registry, how)
        )
        if first := next(differences, None):
            findings.append(
                f"{first} changed when all that was unknown on {dates[-1]} was scrambled. It depends on the future, "
                "or on chance: `simulator plugin check` tests whether it repeats."
            )
            break
    findings += islice(_shown_too_soon(stage, moments), 1)
    matches = matches_table(stage)
    leaks = suspected(scenario, stage, forecasts_table(streams, stage, matches), matches)
    return Audit(dates, [*findings, *(f"'{name}' {reason}." for name, reason in leaks.items())])


def _price_moments(stage: Stage) -> Ints:
    """The order in which the prices on offer can have been set, worked out apart from the clock that is on trial."""
    data, matchdays = stage.data, stage.timeline.matchday.tolist()
    turns = ((data.date - data.date[0]).astype(int) + 1).tolist()
    if stage.betting.at == "early":
        played: set[tuple[int, str, str]] = set()
        for row, (matchday, country) in enumerate(zip(matchdays, data.country, strict=True)):
            clubs = {(matchday, country, data.home[row]), (matchday, country, data.away[row])}
            if played.isdisjoint(clubs):
                turns[row] = 0
            played |= clubs
    return np.unique(np.column_stack([matchdays, turns]), axis=0, return_inverse=True)[1].ravel()


def _cuts(stage: Stage, moments: Ints, count: int) -> list[int]:
    """Decisions spread over the seasons. Of each stretch, the one whose matchday holds most prices still to be set."""
    decisions, first = np.unique(moments[stage.bet], return_index=True)
    matchday = stage.timeline.matchday[stage.bet]
    to_come = np.bincount(matchday).cumsum()[matchday[first]] - np.bincount(moments[stage.bet]).cumsum()[decisions]
    cuts = []
    for stretch in np.array_split(np.arange(len(decisions)), min(count, len(decisions))):
        best = stretch[to_come[stretch] == to_come[stretch].max()]
        cuts.append(int(decisions[best[len(best) // 2]]))
    return cuts


def _shown_too_soon(stage: Stage, moments: Ints) -> Iterator[str]:
    """Every decision of the replay, and not only the cuts, must be shown the prices of one moment."""
    data, history = stage.data, History(stage.timeline)
    for matchday in stage.timeline.matchdays:
        latest = matchday.start
        for decision in history.decisions(matchday):
            shown = np.append(history.open(decision).id, latest)
            first, latest = shown[moments[shown[:-1]].argmin()], shown[moments[shown].argmax()]
            if moments[latest] > moments[first]:
                yield (
                    f"The prices of {_match(data, latest)} were shown when {_match(data, first)} was decided, "
                    "before they can have been set. That is a fault in the simulator: please report it."
                )


def _match(data: Dataset, row: int) -> str:
    return f"{data.home[row]} v {data.away[row]} on {data.date[row]}"


Replayed = tuple[Mapping[str, Stream], list[Book]]


def _replayed(scenario: Scenario, real: Stage, stage: Stage, registry: Registry, how: Execution) -> Replayed:
    books, streams = open_books(scenario, real), forecast(scenario, stage, registry, how)
    bet(books, streams, stage, {}, how)
    return streams, books


def _scrambled(stage: Stage, moments: Ints, cut: int) -> Stage:
    """The data with everything replaced that is unknown at the decision `cut`."""
    data, random = stage.data, np.random.default_rng(cut)
    matchday = stage.timeline.matchday
    unplayed, unopened = matchday >= matchday[moments == cut][0], moments > cut

    def other(values: Floats, rows: Bools) -> Floats:
        values = values.copy()
        values[rows] = random.permutation(np.nan_to_num(values[rows])) + random.integers(0, 3, rows.sum())
        return values

    def other_prices(prices: Prices, rows: Bools) -> Prices:
        table = prices.table.copy()
        table[rows] = random.permutation(table[rows])
        table[rows, :, :2] += random.uniform(0.05, 0.5, (rows.sum(), 1, 2))
        return Prices(table, prices.books)

    data = replace(
        data,
        home_goals=other(data.home_goals, unplayed),
        away_goals=other(data.away_goals, unplayed),
        awarded=data.awarded & ~unplayed,
        stats={name: other(values, unplayed) for name, values in data.stats.items()},
        extra={name: other(values, unopened) for name, values in data.extra.items()},
        early=other_prices(data.early, unopened),
        closing=other_prices(data.closing, unplayed if stage.betting.at == "early" else unopened),
    )
    # The rest of the matchday is still forecast and bet on, so that a clock that showed it too soon would be caught.
    begun = matchday <= matchday[moments == cut][0]
    return replace(stage, data=data, forecast=stage.forecast & begun, bet=stage.bet & begun)


def _differences(
    scenario: Scenario, stage: Stage, decided: Bools, real: Replayed, scrambled: Replayed
) -> Iterator[str]:
    """Models come before the committees and strategies that would inherit their leak."""
    for name in [*scenario.models, *scenario.in_order()]:
        one, other = (_flat(streams[name])[decided] for streams, _ in (real, scrambled))
        if len(rows := np.flatnonzero(decided)[(one != other).any(axis=1)]):
            yield f"The forecast of '{name}' for {_match(stage.data, rows[0])}"
    for books in zip(real[1], scrambled[1], strict=True):
        if changed := sorted(_bets(books[0], decided) ^ _bets(books[1], decided)):
            yield f"The bet of '{books[0].names[changed[0][1]]}' on {_match(stage.data, changed[0][0])}"


def _flat(stream: Stream) -> Floats:
    opinion = stream.opinion
    grid = [] if opinion.grid is None else [opinion.grid.reshape(len(opinion.grid), -1)]
    return np.nan_to_num(np.column_stack([opinion.probabilities, opinion.score, *grid]), nan=-1)


def _bets(book: Book, scope: Bools) -> set[tuple[int, int, int, float, float]]:
    bets = (zip(slip.match, slip.owner, slip.column, slip.odds, slip.stake, strict=True) for slip in book.slips)
    return {bet for bet in chain.from_iterable(bets) if scope[bet[0]]}
