"""Telling observers what happens. With no observer, no event is even built."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from ..core import events
from ..core.dataset import Matches
from ..core.forecasts import CheckedForecast
from ..core.matches import Fixtures
from .betting.batch import StrategyBatch
from .clock import Decision, Settlement
from .history import History


class EventPublisher:
    def __init__(self) -> None:
        self._publish: Callable[[events.Event], object] | None = None

    def subscribe(
        self, publish: Callable[[events.Event], object], data: Matches, batches: Sequence[StrategyBatch]
    ) -> None:
        self._publish, self._data, self._batches = publish, data, batches
        seasons = list(zip(data.league, data.season.tolist(), strict=True))
        last = {season: row for row, season in enumerate(seasons)}
        first = {season: row for row, season in reversed(list(enumerate(seasons)))}
        self._first, self._last = ({row: season for season, row in rows.items()} for rows in (first, last))
        self._last_dates: dict[int, np.datetime64] = {}  # of each decision that was bet on

    def opened(self, fixtures: Fixtures) -> None:
        if self._publish:
            for league, season in filter(None, map(self._first.get, fixtures.id.tolist())):
                self._publish(events.SeasonStarted(fixtures.date[0], league, season))
            self._publish(events.MatchdayOpened(fixtures.date[0], fixtures))

    def forecast(self, fixtures: Fixtures, forecasts: Mapping[str, CheckedForecast]) -> None:
        if self._publish:
            self._publish(events.ForecastsMade(fixtures.date[0], fixtures, dict(forecasts)))

    def placed(self, decision: Decision, fixtures: Fixtures) -> None:
        if self._publish:
            self._last_dates[decision.number] = fixtures.date[-1]
            self._publish(events.BetsPlaced(fixtures.date[0], list(self._bets([decision.number], settled=False))))

    def revealed(self, history: History, step: Settlement) -> None:
        if self._publish and len(results := history.latest(step.results)):
            self._publish(events.ResultsKnown(results.date[-1], results[results.played | results.awarded]))

    def settled(self, step: Settlement) -> None:
        if self._publish and (dates := [self._last_dates[each] for each in step.decisions if each in self._last_dates]):
            bankrolls = {
                name: cents / 100
                for batch in self._batches
                for name, cents in zip(batch.names, batch.ledger.balance.tolist(), strict=True)
            }
            self._publish(events.BetsSettled(max(dates), list(self._bets(step.decisions, settled=True)), bankrolls))

    def closed(self, history: History, step: Settlement) -> None:
        if self._publish:
            results = history.latest(step.results)
            for league, season in filter(None, map(self._last.get, results.id.tolist())):
                self._publish(events.SeasonEnded(results.date[-1], league, season))

    def _bets(self, decisions: list[int], settled: bool) -> Iterator[events.Bet]:
        for batch in self._batches:
            prices = batch.prices
            for entries in filter(None, map(batch.entries.get, decisions)):
                for bet in np.flatnonzero(entries.risk):
                    match, column = divmod(entries.offer[bet], len(prices.selections))
                    yield events.Bet(
                        batch.names[entries.strategy_id[bet]],
                        self._data.home[match],
                        self._data.away[match],
                        prices.selections.market[column],
                        prices.selections.name[column],
                        float(prices.line[match, column]),
                        float(prices.odds[match, column]),
                        float(entries.stake[bet] / 100),
                        float(entries.profit[bet] / 100) if settled else None,
                        prices.selections.side[column],
                        float(entries.risk[bet] / 100),
                    )
