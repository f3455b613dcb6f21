"""A table's columns of odds, gathered into each bookmaker's quotes."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from ...core.arrays import Dates, Floats, across
from ...core.errors import SimulatorError
from ...core.markets import Markets
from ...core.plugin_errors import PluginError
from ...core.quotes import Listing, Quotes, moment_named
from ...core.table import Column, Table
from ...plugin.sources import EVERY, LINE, Price
from . import numbers

PARSERS = {"decimal": numbers.decimal, "fractional": numbers.fractional, "american": numbers.american}


def read_prices(table: Table, columns: Mapping[Price, Column], date: Dates, odds_format: str) -> dict[Price, Floats]:
    check_format(table, [column for price, column in columns.items() if price.selection != LINE], odds_format)
    prices = {}
    for price, column in _without_blank_sets(columns).items():
        if price.selection == LINE:
            prices[price] = numbers.parsed(table, column, numbers.line, "price", "a line in quarter goals")
            continue
        odds = prices[price] = numbers.parsed(table, column, PARSERS[odds_format], "price", "a price")
        if price.stale_from and not np.isnan(odds[late := date >= np.datetime64(price.stale_from)]).all():
            odds[late], day = np.nan, datetime.date.fromisoformat(price.stale_from)
            whose = f"{price.bookmaker.title()}'s prices from {day.day} {day:%B %Y}"
            table.note("stale", None, f"{whose} are not used: the publisher's feed of them was out of date")
    return prices


def _without_blank_sets(columns: Mapping[Price, Column]) -> Mapping[Price, Column]:
    """A bookmaker with `NA` for every selection did not price the match, and nothing is amiss."""
    sets: dict[tuple[object, ...], list[Price]] = defaultdict(list)
    for price in columns:
        sets[price.market, price.bookmaker, price.line, price.at, price.side].append(price)
    blanked = dict(columns)
    for prices in sets.values():
        first = columns[prices[0]]
        if any(map(_says_none, first.texts[first.used])):
            blank = np.all([columns[price].parse(_says_none, bool) for price in prices], axis=0)
            blanked |= {price: columns[price].blanked(blank) for price in prices}
    return blanked


@lru_cache(maxsize=4096)
def _says_none(cell: str) -> bool:
    return bool(cell) and cell.strip().lower() in numbers.NO_VALUE


def quotes_from_columns(prices: Mapping[Price, Floats], markets: Markets) -> dict[Listing, Quotes]:
    """A quote that needs a line and has none gets NaN, and is set aside by screening."""
    lines = {(each.market, each.bookmaker, each.at): prices[each] for each in prices if each.selection == LINE}
    sets: dict[tuple[Listing, str, float | None], Floats] = {}
    for price, odds in prices.items():
        market = markets.get(price.market)
        if market is None or price.selection not in (*market.selections, LINE):
            raise PluginError(
                f"A source gave prices for '{price.selection}' in '{price.market}': there is no such bet."
            )
        if price.selection != LINE:
            key = Listing(price.market, price.bookmaker, price.side), price.at, price.line
            if key not in sets:
                sets[key] = np.full((len(odds), len(market.selections)), np.nan)
            sets[key][:, market.selections.index(price.selection)] = odds
    quotes: dict[Listing, list[Quotes]] = defaultdict(list)
    for (listing, at, named), odds in sets.items():
        rows = np.flatnonzero(~np.isnan(across(np.fmax, odds))).astype(np.int32)
        line = np.full(len(rows), named if markets[listing.market].has_line else 0, float)
        column = lines.get((listing.market, listing.bookmaker, at), lines.get((listing.market, EVERY, at)))
        if named is None and column is not None:
            line = column[rows]
        if len(rows):
            quotes[listing].append(Quotes(rows, line, np.full(len(rows), moment_named(at)), odds[rows]))
    return {listing: Quotes.concatenate(parts) for listing, parts in quotes.items()}


def check_format(table: Table, columns: Sequence[Column], declared: str) -> None:
    """Prices in another format than the declared one are a setting to change, not so many typos."""
    sample = list(filter(re.compile("[1-9]").search, (cell for each in columns[:6] for cell in each.only(slice(50)))))
    for name, count in Counter(map(_format_of, sample)).items():
        if name not in (None, declared) and count > max(len(sample) / 2, 1):
            raise SimulatorError(
                f"{table.file}: prices such as {', '.join(sample[:3])} look {name}, but are read as {declared}. "
                f"Set `data.odds_format: {name}`."
            )


@lru_cache(maxsize=4096)
def _format_of(cell: str) -> str | None:
    if re.fullmatch(r"\s*\d\d?(-\d+)?\s*", cell):  # 2 may be 2.0 or 2/1
        return None
    if "/" in cell:
        return "fractional"
    return "american" if 100 <= abs(numbers.number(cell)) < numbers.JUNK else "decimal"
