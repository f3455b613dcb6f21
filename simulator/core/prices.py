"""Every bookmaker's prices for a list of matches, at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from .arrays import Dates, Floats, Rows
from .errors import suggest
from .settlement import SELECTIONS, Market

AVERAGE, BEST, SHARPEST = "average", "best", "sharpest"
PINNACLE, EXCHANGE = "pinnacle", "betfair-exchange"
TIGHT_BOOK = 1.03  # an exchange book wider than this has too little money in it


@dataclass(frozen=True, slots=True)
class Prices:
    """`table[match, books[market, bookmaker]]` is one quote of three numbers, NaN where there is none.

    A quote is (home, draw, away) for 1x2, (over, under, line) for totals and (home, away, home's line) for handicap.
    """

    table: Floats
    books: Mapping[tuple[Market, str], int]

    @classmethod
    def of(cls, quotes: Mapping[tuple[Market, str], Floats], matches: int) -> Self:
        books = sorted(quotes)
        table = np.stack([quotes[book] for book in books], axis=1) if books else np.empty((matches, 0, 3))
        return cls(table, {book: column for column, book in enumerate(books)})

    def __getitem__(self, rows: Rows) -> "Prices":
        return Prices(self.table[rows], self.books)

    def bookmakers(self, market: Market = "1x2") -> list[str]:
        """Who quotes the market anywhere in the data, `average` and `best` included."""
        return [bookmaker for quoted, bookmaker in self.books if quoted == market]

    def lacking(self, bookmaker: str, market: Market = "1x2") -> str:
        """The message for a bookmaker whose prices are not here."""
        return f"the data has no {market} prices from '{bookmaker}'. {suggest(bookmaker, self.bookmakers(market))}"

    def quote(self, bookmaker: str, market: Market = "1x2") -> Floats:
        column = self.books.get((market, bookmaker))
        return np.full((len(self.table), 3), np.nan) if column is None else self.table[:, column]

    def odds(self, bookmaker: str, market: Market = "1x2") -> Floats:
        """Decimal odds, a column for each selection."""
        return self.quote(bookmaker, market)[:, : len(SELECTIONS[market])]

    def line(self, bookmaker: str, market: Market) -> Floats:
        return np.full(len(self.table), np.nan) if market == "1x2" else self.quote(bookmaker, market)[:, 2]

    def reference(self, bookmaker: str, market: Market, dates: Dates | None = None) -> Floats:
        """A bookmaker's quote, or for `sharpest`: Pinnacle's, else a tight exchange's, else the average.

        `dates` is accepted and has no effect: stale prices are set aside when the data is read.
        """
        if bookmaker != SHARPEST:
            return self.quote(bookmaker, market)
        pinnacle = self.quote(PINNACLE, market)
        complete = ~np.isnan(pinnacle.sum(axis=1))
        tight = (1 / self.odds(EXCHANGE, market)).sum(axis=1) <= TIGHT_BOOK
        others = np.where(tight[:, None], self.quote(EXCHANGE, market), self.quote(AVERAGE, market))
        return np.where(complete[:, None], pinnacle, others)
