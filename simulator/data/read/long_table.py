"""The quotes of a table that has several rows for a match: by bookmaker, by time or by selection.

A quote's time cannot be counted back from kick-off until all files have said when that was. Until then its moment is
minus its Unix time, as `clean.timing` describes.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, Ints, starts_of_runs
from ...core.errors import SimulatorError
from ...core.quotes import Listing, Quotes, moment_named
from ...core.table import Column, Table, grouped
from ...plugin.sources import EVERY, LINE, Price
from ..clean.teams import name_key, tidy
from . import numbers
from .bets import PricedSelection, bet_named, by_side
from .dates import read_timestamps
from .layout import Layout
from .prices import PARSERS, check_format
from .scores import MOST_SLIP_SHARE
from .settings import Settings

LIKELY_BOOK = (0.96, 1.1)


class Cells(NamedTuple):
    """Some of one listing's prices: where each is in the table, and what it is a price for."""

    rows: Ints
    selection: Ints
    line: Floats
    moment: Floats
    odds: Floats


class LongTable:
    """`match` numbers each row's account of its match: a score or a kick-off may differ between a match's rows."""

    def __init__(self, table: Table, layout: Layout, match: Ints, settings: Settings) -> None:
        self._table, self._layout, self._match, self._settings = table, layout, match, settings
        self._markets, self._names = settings.markets, settings.names
        facts = layout.facts
        first = np.flatnonzero(starts_of_runs(np.maximum.accumulate(match)))
        names = (
            facts[name].only(first).map(name_key).codes for name in ("date", "home", "away", "league") if name in facts
        )
        self._same_match = grouped(*names)[0]
        about_a_bet = ("market", "selection", "side", "bookmaker", "period", "in_play")
        self._said = {name: facts.get(name, table.filled()) for name in about_a_bet}
        if "selection" in facts:
            self._said["selection"] = by_side(
                facts["selection"], facts["home"], facts["away"], settings.options.aliases
            )

    def quotes(self) -> dict[Listing, Quotes]:
        prices = {price: column for price, column in self._layout.prices.items() if price.selection != LINE}
        check_format(self._table, list(prices.values()), self._settings.odds_format)
        times = self._moments()
        found: dict[Listing, list[Cells]] = defaultdict(list)
        read: dict[str, Bools] = defaultdict(lambda: np.zeros(len(self._table), bool))  # a column may be mapped twice
        unread: list[tuple[Column, Ints, str]] = []
        for price, column in prices.items():
            odds = numbers.parsed(self._table, column, PARSERS[self._settings.odds_format], "price", "a price")
            named = np.broadcast_to(float(moment_named(price.at)), len(odds))
            moment = named if times is None or price.at != "early" else times
            unread.append((column, np.flatnonzero(np.isnan(moment) & ~np.isnan(odds)), "there is no usable time"))
            for bet, rows in self._bets(price, odds):
                if isinstance(bet, str):
                    unread.append((column, rows[~np.isnan(odds[rows])], bet))
                    continue
                rows = rows[~np.isnan(moment[rows])]
                if not len(rows):
                    continue
                read[column.heading][rows] = True
                selection, line = np.full(len(rows), bet.selection, np.int8), np.full(len(rows), bet.line, np.float32)
                found[bet.listing].append(Cells(rows, selection, line, moment[rows], odds[rows]))
        self._note([(rows[~read[column.heading][rows]], reason) for column, rows, reason in unread])
        return {listing: self._sets(listing, found.pop(listing)) for listing in sorted(found)}

    def _moments(self) -> Floats | None:
        """A cell may also say `early`, `close` or `60m`."""
        if (column := self._layout.facts.get("quoted_at")) is None:
            return None
        times = read_timestamps(self._table, column, self._settings.options.date_order, self._settings.timezone)
        moments = (np.datetime64(0, "s") - times) / np.timedelta64(1, "s")
        moments[moments >= 0] = np.nan
        moments[np.isnat(times)] = column.only(np.isnat(times)).parse(_named_moment)
        return np.asarray(moments)

    def _bets(self, price: Price, odds: Floats) -> Iterator[tuple[PricedSelection | str, Ints]]:
        """Each thing that the column prices, with its rows."""
        said = self._said | {"line": self._line_of(price)}
        group, first = grouped(*(column.codes for column in said.values()))
        order = np.argsort(group.astype(np.min_scalar_type(len(first))), kind="stable").astype(np.int32)
        cells = [{name: tidy(column[row]) for name, column in said.items()} for row in first]
        bets = [bet_named(price, each, self._names, self._markets) for each in cells]
        rows = np.split(order, np.bincount(group).cumsum()[:-1])
        if not price.selection:
            bets = self._at_home_lines(bets, rows, odds)
        return zip(bets, rows, strict=True)

    def _line_of(self, price: Price) -> Column:
        own = (Price(price.market, LINE, bookmaker, at=price.at) for bookmaker in (price.bookmaker, EVERY))
        usual = self._layout.facts.get("line", self._table.filled())
        return next((self._layout.prices[each] for each in own if each in self._layout.prices), usual)

    def _at_home_lines(
        self, bets: list[PricedSelection | str], rows: Sequence[Ints], odds: Floats
    ) -> list[PricedSelection | str]:
        """An away handicap is written with its own line or the home side's: by likely books, then by full sets."""
        signed = {name for name, market in self._markets.items() if market.has_line and market.depends_on == "margin"}
        handicaps = {
            at: bet for at, bet in enumerate(bets) if isinstance(bet, PricedSelection) and bet.listing.market in signed
        }
        home: dict[tuple[int, float], float] = {}
        away: dict[tuple[int, float], float] = {}
        for at, bet in handicaps.items():
            priced = rows[at][~np.isnan(odds[rows[at]])]
            matches, first = np.unique(self._match[priced], return_index=True)
            chances = zip(matches.tolist(), (1 / odds[priced[first]]).tolist(), strict=True)
            (away if bet.selection > 0 else home).update({(match, bet.line): chance for match, chance in chances})
        books = (
            np.array([chance + home.get((match, sign * line), np.nan) for (match, line), chance in away.items()])
            for sign in (1, -1)
        )
        same, opposite = (
            (((book > LIKELY_BOOK[0]) & (book < LIKELY_BOOK[1])).sum(), np.isfinite(book).sum()) for book in books
        )
        for at, bet in handicaps.items():
            if bet.selection > 0 and (opposite > same or (opposite == same and bet.by_club)):
                bets[at] = bet._replace(line=0 - bet.line)
        return bets

    def _sets(self, listing: Listing, parts: list[Cells]) -> Quotes:
        cells = Cells(*map(np.concatenate, zip(*parts, strict=True)))
        match = self._match[cells.rows]
        quote, first = grouped(self._same_match[match], cells.line, cells.moment)
        # The last column takes the rows that name no selection.
        odds = np.full((len(first), len(self._markets[listing.market].selections) + 1), np.nan)
        priced = ~np.isnan(cells.odds)
        odds[quote[priced], cells.selection[priced]] = cells.odds[priced]
        clashes = np.flatnonzero(priced & (odds[quote, cells.selection] != cells.odds))
        self._check_clashes(cells.rows[clashes], listing)
        odds[quote[clashes]] = np.nan
        quotes = Quotes(match[first], cells.line[first].astype(float), cells.moment[first], odds[:, :-1].copy())
        if (np.bincount(quote) == 1).mean() > 0.5 and (quotes.moment < 0).all() and "selection" in self._layout.facts:
            named = np.zeros(odds.shape, bool)
            named[quote, cells.selection] = True
            return _carried_forward(quotes, named[:, :-1] | named[:, -1:])
        return quotes

    def _check_clashes(self, rows: Ints, listing: Listing) -> None:
        fault = f"{listing.bookmaker} has two {listing.market} prices for one selection at one moment"
        if len(np.unique(self._match[rows])) > max(1, 5 * MOST_SLIP_SHARE * self._match.max()) or (
            len(rows) and not self._match.any()
        ):
            raise SimulatorError(
                f"{self._table.place(rows[0])}: {fault}, here and in {len(rows) - 1:,} more rows. Name the column that "
                "tells the rows apart in data.columns, as bookmaker, quoted_at, market, line or side."
            )
        self._note([(rows, fault)])

    def _note(self, faults: list[tuple[Ints, str]]) -> None:
        """One note for each reason, at its first row."""
        by_reason = defaultdict(list)
        for rows, reason in faults:
            by_reason[reason].append(rows)
        for reason, parts in by_reason.items():
            if len(rows := np.concatenate(parts)):
                self._table.note("quotes", rows.min(), f"{reason}: {len(rows):,} not read")


def _named_moment(cell: str) -> float:
    with suppress(ValueError):
        return moment_named(cell.strip().lower())
    return np.nan


def _carried_forward(quotes: Quotes, named: Bools) -> Quotes:
    """In a log with a row whenever one selection's price changes, the others' prices still stand."""
    order = np.lexsort((-quotes.moment, quotes.line, quotes.match))
    quotes, named = quotes[order], named[order]
    named[starts_of_runs(quotes.match, quotes.line)] = True
    latest = np.maximum.accumulate(np.where(named, np.arange(len(quotes))[:, None], 0))
    return replace(quotes, odds=np.take_along_axis(quotes.odds, latest, axis=0))
