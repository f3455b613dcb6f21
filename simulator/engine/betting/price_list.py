"""What strategies with the same terms can bet on, in every match. They are shown it one decision at a time."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...core.arrays import Floats, Ints, read_only
from ...core.dataset import Dataset
from ...core.forecasts import CheckedForecast
from ...core.matches import Fixtures
from ...core.offers import Offers, Selections
from ...core.quotes import AVERAGE, BEST, EXCHANGE, Listing
from .ledger import commission, profits
from .strategy import Terms


class PriceList:
    """Arrays are [match, selection], and an `offer` is a position in them when flattened."""

    def __init__(self, data: Dataset, moment: float, terms: Terms) -> None:
        self._data, self._moment, self.bookmaker = data, moment, terms.odds or ""
        self.commission = terms.commission or 0.0
        self.selections = Selections([market for name, market in data.markets.items() if name in (terms.markets or ())])
        self.quoted, self.line = self._quotes_of(self.bookmaker)
        self.odds = np.round(self.quoted - terms.haircut * (self.quoted - 1), 6) if terms.haircut else self.quoted

    def offers(self, fixtures: Fixtures, forecast: CheckedForecast, members: Sequence[Floats]) -> Offers:
        odds, line = (read_only(each.take(fixtures.id, axis=0)) for each in (self.odds, self.line))
        return Offers(fixtures, self.selections, odds, line, self.commission, forecast, members)

    @cached_property
    def shares(self) -> Floats:
        """The share of a stake that each offer won (+) or lost (−); 0 where it is void."""
        data, lines = self._data, np.nan_to_num(self.line)
        home, away = (np.nan_to_num(goals).astype(int) for goals in (data.home_goals, data.away_goals))
        shares = [market.settle(home, away, lines[:, at.start]) for market, at in self.selections.books]
        return np.hstack(shares) * data.played[:, None]

    def profits(self, owner: Ints, offer: Ints, risk: Floats) -> Floats:
        """After commission on each owner's net winnings in each market of a match."""
        profit = profits(risk, self.odds.take(offer), self.shares.take(offer))
        if self.commission and len(offer):
            match, column = np.divmod(offer, len(self.selections))
            market = (match * len(self.selections) + self.selections.book[column]) * (owner.max() + 1) + owner
            profit -= commission(profit, market, self.commission)
        return profit

    def bookmakers(self, offer: Ints) -> tuple[Ints, list[str]]:
        """Who offered each, as positions among names. The best price stays `best` if no known bookmaker had it."""
        who, names = np.zeros(self.odds.shape, np.int16), [self.bookmaker]
        if self.bookmaker == BEST:
            names += sorted({each.bookmaker for each in self._data.quotes} - {AVERAGE, BEST, EXCHANGE}, reverse=True)
        for position, name in enumerate(names[1:], 1):
            odds, line = self._quotes_of(name)
            who[(odds == self.quoted) & ((line == self.line) | np.isnan(line))] = position
        return who.take(offer), names

    def _quotes_of(self, bookmaker: str) -> tuple[Floats, Floats]:
        odds, line = np.full((2, len(self._data), len(self.selections)), np.nan)
        for market, columns in self.selections.books:
            if quotes := self._data.quotes.get(Listing(market.type, bookmaker)):
                main = quotes.as_of(self._moment).main_line(market)
                odds[main.match, columns] = main.odds
                line[main.match, columns] = main.line[:, None] if market.has_line else np.nan
        return odds, line
