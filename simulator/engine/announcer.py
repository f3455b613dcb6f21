"""Telling observers what happens. With no observer, no event is even built."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from ..core import events
from ..core.blame import blaming
from ..core.forecast import Opinion
from ..core.matches import Fixtures, Results
from .book import Book
from .timeline import Timeline

Observers = Mapping[str, Callable[[events.Event], object]]


class Announcer:
    def __init__(self, observers: Observers, timeline: Timeline, books: Sequence[Book]) -> None:
        self._observers, self._timeline, self._books = observers, timeline, books
        seasons = list(zip(timeline.before["league"], timeline.before["season"].tolist(), strict=True))
        last = {season: row for row, season in enumerate(seasons)}
        first = {season: row for row, season in reversed(list(enumerate(seasons)))}
        self._first, self._last = ({row: season for season, row in rows.items()} for rows in (first, last))

    def opened(self, fixtures: Fixtures) -> None:
        self._date = fixtures.date[0]
        for league, season in filter(None, map(self._first.get, fixtures.id.tolist())):
            self._tell(events.SeasonStarted(self._date, league, season))
        self._tell(events.MatchdayOpened(self._date, fixtures))

    def forecast(self, fixtures: Fixtures, opinions: Mapping[str, Opinion]) -> None:
        self._tell(events.ForecastsMade(self._date, fixtures, dict(opinions)))

    def placed(self, fixtures: Fixtures) -> None:
        self._tell(events.BetsPlaced(self._date, list(self._bets(fixtures, settled=False))))

    def revealed(self, results: Results) -> None:
        self._date = results.date[-1]
        self._tell(events.ResultsKnown(self._date, results[results.played | results.awarded]))

    def settled(self, results: Results) -> None:
        balances = (zip(book.names, (book.ledger.balance / 100).tolist(), strict=True) for book in self._books)
        bankrolls = {name: amount for pairs in balances for name, amount in pairs}
        self._tell(events.BetsSettled(self._date, list(self._bets(results, settled=True)), bankrolls))

    def closed(self, results: Results) -> None:
        for league, season in filter(None, map(self._last.get, results.id.tolist())):
            self._tell(events.SeasonEnded(self._date, league, season))

    def _tell(self, event: events.Event) -> None:
        for name, observer in self._observers.items():
            blaming(f"The observer in {name}", event.date, observer, event)

    def _bets(self, matches: Fixtures, settled: bool) -> Iterator[events.Bet]:
        home, away = self._timeline.before["home"], self._timeline.before["away"]
        for book in self._books:
            for slip in book.latest:
                for i in np.flatnonzero((slip.stake > 0) & np.isin(slip.match, matches.id)):
                    match, column = slip.match[i], slip.column[i]
                    yield events.Bet(
                        book.names[slip.owner[i]],
                        home[match],
                        away[match],
                        book.board.market[column],
                        book.board.selection[column],
                        float(slip.line[i]),
                        float(slip.odds[i]),
                        float(slip.stake[i] / 100),
                        float(slip.profit[i] / 100) if settled else None,
                    )


class Silence(Announcer):
    def __init__(self) -> None:
        pass

    def _nothing(self, *_: object) -> None:
        pass

    opened = forecast = placed = revealed = settled = closed = _nothing  # type: ignore[assignment]
