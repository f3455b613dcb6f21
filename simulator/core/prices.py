"""Every bookmaker's prices for a list of matches, at one moment."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from .arrays import Dates, Floats, Rows
from .errors import SimulatorError, suggest
from .markets import Markets, result_market
from .quotes import AVERAGE, BACK, EXCHANGE, PINNACLE, SHARPEST, Listing, Quotes

TIGHT_BOOK = 1.03  # an exchange book wider than this has too little money in it


class MarketShape(NamedTuple):
    selections: int
    has_line: bool
    winners: float


@dataclass(frozen=True, slots=True)
class Prices:
    """Each bookmaker's back prices at its main line, NaN where there are none. `market` defaults to the result.

    `table[match, books[market, bookmaker]]` is a quote: the odds of each selection, and then the line if there is one.
    """

    table: Floats
    books: Mapping[tuple[str, str], slice]
    shapes: Mapping[str, MarketShape]  # the result's first

    @classmethod
    def of(cls, quotes: Mapping[Listing, Quotes], markets: Markets, matches: int, spare: int = 0) -> Self:
        """From the quotes of one moment, with some `spare` columns of NaN at the end."""
        shapes = {
            market.type: MarketShape(len(market.selections), market.has_line, market.winners)
            for market in (result_market(markets), *markets.values())
        }
        books, width = {}, 0
        for market, bookmaker, side in sorted(quotes):
            if side == BACK:
                books[market, bookmaker] = slice(width, width + shapes[market].selections + shapes[market].has_line)
                width = books[market, bookmaker].stop
        table = np.full((matches, width + spare), np.nan)
        for (market, bookmaker), columns in books.items():
            main = quotes[Listing(market, bookmaker)].main_line(markets[market])
            values = np.column_stack([main.odds, main.line]) if shapes[market].has_line else main.odds
            for column, each in enumerate(values.T, columns.start):  # several times as fast as all at once
                table[:, column][main.match] = each
        return cls(table, books, shapes)

    def __getitem__(self, rows: Rows) -> "Prices":
        return Prices(self.table[rows], self.books, self.shapes)

    def without(self, bookmakers: Collection[str]) -> "Prices":
        """These prices, less those of some `bookmakers`."""
        return replace(self, books={book: at for book, at in self.books.items() if book[1] not in bookmakers})

    def bookmakers(self, market: str | None = None) -> list[str]:
        """Who quotes the market anywhere in the data, `average` and `best` included."""
        return [bookmaker for quoted, bookmaker in self.books if quoted == self._named(market)]

    def quote(self, bookmaker: str, market: str | None = None) -> Floats:
        """A `bookmaker`'s odds for each selection of a `market`, and then its line if it has one."""
        market = self._named(market)
        if (market, bookmaker) in self.books:
            return self.table[:, self.books[market, bookmaker]]
        return np.full((len(self.table), self.shapes[market].selections + self.shapes[market].has_line), np.nan)

    def odds(self, bookmaker: str, market: str | None = None) -> Floats:
        """Decimal odds, a column for each selection."""
        return self.quote(bookmaker, market)[:, : self.shapes[self._named(market)].selections]

    def line(self, bookmaker: str, market: str) -> Floats:
        """The line of a `bookmaker`'s main quote in a `market`, for each match."""
        quote = self.quote(bookmaker, market)
        return quote[:, -1] if self.shapes[market].has_line else np.full(len(quote), np.nan)

    def reference(self, bookmaker: str, market: str | None = None, dates: Dates | None = None) -> Floats:
        """A bookmaker's quote, or for `sharpest`: Pinnacle's, else a tight exchange's, else the average.

        `dates` has no effect: stale prices are set aside when the data is read.
        """
        if bookmaker != SHARPEST:
            return self.quote(bookmaker, market)
        pinnacle = self.quote(PINNACLE, market)
        complete = ~np.isnan(pinnacle.sum(axis=1))
        tight = (1 / self.odds(EXCHANGE, market)).sum(axis=1) <= TIGHT_BOOK * self.shapes[self._named(market)].winners
        others = np.where(tight[:, None], self.quote(EXCHANGE, market), self.quote(AVERAGE, market))
        return np.where(complete[:, None], pinnacle, others)

    def _named(self, market: str | None) -> str:
        if market is not None and market not in self.shapes:
            raise SimulatorError(f"there is no market '{market}'. {suggest(market, self.shapes)}")
        return market or next(iter(self.shapes))
