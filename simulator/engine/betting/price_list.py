"""What strategies with the same terms can bet on, in every match. They are shown it one decision at a time."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ...core.arrays import Bools, Floats, Ints, read_only
from ...core.dataset import Dataset
from ...core.forecasts import CheckedForecast
from ...core.markets import as_backed, unit_return
from ...core.matches import Fixtures
from ...core.money import round_down
from ...core.offers import Offers, Selections
from ...core.quotes import AVERAGE, BEST, EXCHANGES, LAY, Listing, Quotes
from .ledger import commission, profits
from .lines import SPREAD, lines_of, quotes_for
from .strategy import Terms


class PriceList:
    """Arrays are [match, selection], and an `offer` is a position in them when flattened.

    Attributes:
        quoted: The odds as the data has them, and `odds` are those after any haircut.
        pays: The profit on a risk of 1 that wins, before commission.
        commission: One rate, unless only some of the offers are an exchange's.
    """

    def __init__(self, data: Dataset, moment: float, terms: Terms) -> None:
        self._data, self._moment = data, moment
        markets = [market for name, market in data.markets.items() if name in (terms.markets or ())]
        quotes = {key: each for market in markets for key, each in quotes_for(data, moment, market, terms).items()}
        lines = [(market, line) for market in markets for line in lines_of(market, quotes, terms.lines, len(data))]
        self.selections = Selections([market for market, _ in lines], terms.sides)
        self._lines = np.column_stack([line for _, line in lines]).take(self.selections.span, axis=1)
        self.line = np.where([data.markets[name].has_line for name in self.selections.market], self._lines, np.nan)
        self.offer_ids = np.arange(self.line.size).reshape(self.line.shape)
        self._names = list(dict.fromkeys([*terms.bookmakers, *(listing.bookmaker for listing in quotes)]))
        self.has_derived_lays = SPREAD in self._names
        self.quoted, self._bookmaker, self.commission = self._best_of(quotes, terms.commission or 0.0)
        self.odds, lay = self.quoted, self.selections.lay
        if terms.haircut:
            cut = np.where(lay, -terms.haircut / (1 - terms.haircut), terms.haircut)
            self.odds = np.round(self.quoted - cut * (self.quoted - 1), 6)
        self.pays = as_backed(self.odds, lay) - 1

    def offers(self, fixtures: Fixtures, forecast: CheckedForecast, members: Sequence[Floats]) -> Offers:
        ids = fixtures.id
        odds, line = read_only(self.odds.take(ids, axis=0)), read_only(self.line.take(ids, axis=0))
        rate = self.commission if isinstance(self.commission, float) else read_only(self.commission[ids])
        return Offers(fixtures, self.selections, odds, line, rate, forecast, members)

    @cached_property
    def stands(self) -> Bools:
        """Whether a bet on each offer has a result, and is not void."""
        settles = {market.type: self._data.settles(market.type) for market, _ in self.selections.books}
        return np.column_stack([settles[name] for name in self.selections.market])

    @cached_property
    def shares(self) -> Floats:
        """The share of its risk that a bet on each offer won (+) or lost (−); 0 where it is void."""
        data, lines = self._data, np.nan_to_num(self.line)
        home, away = (np.nan_to_num(goals).astype(int) for goals in (data.home_goals, data.away_goals))
        shares = [market.settle(home, away, lines[:, at.start]) for market, at in self.selections.books]
        return np.asarray(np.hstack(shares) * self.stands * np.where(self.selections.lay, -1, 1))

    def stakes(self, offer: Ints, allowed: Floats) -> tuple[Floats, Floats]:
        """The backer's stake and the risk. A lay takes the largest stake whose liability is `allowed`."""
        if not self.selections.lays:
            return allowed, allowed
        lay, odds = self.selections.lay[offer % len(self.selections)], self.odds.take(offer)
        stake = np.where(lay, round_down(np.round(allowed / (odds - 1), 6)), allowed)
        risk = np.where(lay, profits(stake, odds - 1), allowed)
        return stake * (risk > 0), risk

    def profits(self, strategy_id: Ints, offer: Ints, stake: Floats) -> Floats:
        """After commission on each strategy's net winnings in each market of a match, at each exchange."""
        profit = profits(stake, self._backers_returns.take(offer))
        if self.selections.lays:  # the layer pays what the backer wins
            profit = np.where(self.selections.lay[offer % len(self.selections)], -profit, profit) + 0.0
        if self._charged and len(offer):
            match, column = np.divmod(offer, len(self.selections))
            market = (match * len(self.selections) + self.selections.span[column]) * len(self._names)
            profit -= commission(
                profit,
                (market + self._bookmaker.take(offer)) * (strategy_id.max() + 1) + strategy_id,
                self.rates(offer),
            )
        return profit

    def level_profits(self, offer: Ints) -> Floats:
        """On a risk of 1 that stands alone."""
        return (unit_return(self.shares, 1 + self.pays, self.commission).round(10) + 0.0).take(offer)

    def rates(self, offer: Ints) -> Floats:
        """Of commission."""
        rate = self.commission
        return np.full(len(offer), rate) if isinstance(rate, float) else rate.take(offer)

    def bookmakers(self, offer: Ints) -> tuple[Ints, list[str]]:
        """Who offered each, as positions among names. The best price stays `best` if no known bookmaker had it."""
        bookmaker, names = self._bookmaker.copy(), list(self._names)
        if BEST in names:
            wanted = np.zeros(len(bookmaker), bool)
            wanted[offer // len(self.selections)] = True
            for listing in sorted(self._data.quotes, reverse=True):
                if listing.bookmaker not in (AVERAGE, BEST, *EXCHANGES) and listing.market in self.selections.market:
                    quotes = self._data.quotes[listing].as_of(self._moment)
                    for cells, odds in self._laid_out(listing, quotes[wanted[quotes.match]]):
                        bookmaker.put(
                            cells[(odds == self.quoted.take(cells)) & (self._bookmaker.take(cells) == 0)], len(names)
                        )
                    names.append(listing.bookmaker)
        return bookmaker.take(offer), names

    @cached_property
    def _backers_returns(self) -> Floats:
        return unit_return(np.where(self.selections.lay, -self.shares, self.shares), self.odds)

    @cached_property
    def _charged(self) -> bool:
        return bool(np.any(self.commission))

    def _best_of(self, quotes: dict[Listing, Quotes], rate: float) -> tuple[Floats, Ints, Floats | float]:
        """The odds that pay most after commission, whose they are, and the commission on them.

        Where some of the prices are an exchange's, only those are charged.
        """
        exchanges = {each.bookmaker for each in quotes if each.bookmaker in EXCHANGES or each.side == LAY}
        exchanges |= EXCHANGES.intersection(self._names)
        rates = np.array([rate * (name in exchanges or not exchanges) for name in self._names])
        best, most = np.full(self._lines.shape, np.nan), np.zeros(self._lines.shape)
        bookmaker = np.zeros(best.shape, np.int16)
        for listing, each in quotes.items():
            position = self._names.index(listing.bookmaker)
            for cells, odds in self._laid_out(listing, each):
                pays = (as_backed(odds, listing.side == LAY) - 1) * (1 - rates[position])
                better = pays > most.take(cells)
                for table, values in ((best, odds[better]), (most, pays[better]), (bookmaker, position)):
                    table.put(cells[better], values)
        return best, bookmaker, float(rates[0]) if np.ptp(rates) == 0 else rates[bookmaker]

    def _laid_out(self, listing: Listing, quotes: Quotes) -> Iterator[tuple[Ints, Floats]]:
        """At each line, the offers that the quotes price, and their odds."""
        for market, columns in self.selections.books:
            if (market.type, self.selections.side[columns.start]) == (listing.market, listing.side):
                there = quotes.at_lines(self._lines[:, columns.start])
                yield self.offer_ids[there.match, columns], there.odds
