"""Replaying with the future scrambled. Whatever then changes before the cut has seen the future."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..analysis.forecasts import SUSPICIOUS_Z, Scoreboard
from ..core.arrays import Bools, Floats
from ..core.prices import Prices
from ..core.registry import Registry
from ..engine.book import Book
from ..engine.streams import Stream
from ..runs.betting import bet, open_books
from ..runs.forecasting import forecast
from ..runs.options import Execution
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
    matchdays = np.unique(stage.timeline.matchday[stage.bet])
    dates, findings = [], []
    for cut in np.unique(matchdays[np.linspace(0, len(matchdays) - 1, cuts + 2)[1:-1].astype(int)]):
        dates.append(str(stage.data.date[stage.timeline.matchdays[cut].start]))
        blind = _scrambled(stage, int(cut))
        differences = _differences(scenario, blind, (streams, books), _replayed(scenario, stage, blind, registry, how))
        if first := next(differences, None):
            findings.append(
                f"{first} changed when the results from {dates[-1]} on were scrambled. It depends on the future, "
                "or on chance: `simulator plugin check` tests whether it repeats."
            )
            break
    matches = matches_table(stage)
    scores = Scoreboard(forecasts_table(streams, stage, matches), matches).table
    findings += [
        f"'{name}' beats the market's log loss with z = {z:.1f}, and honest forecasts stay below {SUSPICIOUS_Z}. "
        "Look for a file or plugin that knows the results, or a result column under data.known_before."
        for name, z in scores["market_z"][scores["suspicious"]].items()
    ]
    return Audit(dates, findings)


Replayed = tuple[Mapping[str, Stream], list[Book]]


def _replayed(scenario: Scenario, real: Stage, stage: Stage, registry: Registry, how: Execution) -> Replayed:
    books, streams = open_books(scenario, real), forecast(scenario, stage, registry, how)
    bet(books, streams, stage, {}, how)
    return streams, books


def _scrambled(stage: Stage, cut: int) -> Stage:
    """The data with everything replaced that is unknown when the matchday `cut` is bet on."""
    data, random = stage.data, np.random.default_rng(cut)
    unplayed, unopened = stage.timeline.matchday >= cut, stage.timeline.matchday > cut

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
    return replace(stage, data=data, forecast=stage.forecast & ~unopened, bet=stage.bet & ~unopened)


def _differences(scenario: Scenario, blind: Stage, real: Replayed, scrambled: Replayed) -> Iterator[str]:
    """Models come before the committees and strategies that would inherit their leak."""

    def match(row: int) -> str:
        return f"{blind.data.home[row]} v {blind.data.away[row]} on {blind.data.date[row]}"

    for name in [*scenario.models, *scenario.in_order()]:
        one, other = (_flat(streams[name])[blind.forecast] for streams, _ in (real, scrambled))
        if len(rows := np.flatnonzero(blind.forecast)[(one != other).any(axis=1)]):
            yield f"The forecast of '{name}' for {match(rows[0])}"
    for books in zip(real[1], scrambled[1], strict=True):
        if changed := sorted(_bets(books[0], blind.bet) ^ _bets(books[1], blind.bet)):
            yield f"The bet of '{books[0].names[changed[0][1]]}' on {match(changed[0][0])}"


def _flat(stream: Stream) -> Floats:
    opinion = stream.opinion
    grid = [] if opinion.grid is None else [opinion.grid.reshape(len(opinion.grid), -1)]
    return np.nan_to_num(np.column_stack([opinion.probabilities, opinion.score, *grid]), nan=-1)


def _bets(book: Book, scope: Bools) -> set[tuple[int, int, int, float, float]]:
    slips = (slip for slip in book.slips if scope[slip.match].all())
    return {
        bet for slip in slips for bet in zip(slip.match, slip.owner, slip.column, slip.odds, slip.stake, strict=True)
    }
