"""A sheet's price columns, gathered into each bookmaker's quotes."""

import re
from collections import defaultdict

import numpy as np

from ..core.arrays import Dates, Floats
from ..core.errors import SimulatorError
from ..core.prices import Prices
from ..core.settlement import SELECTIONS, Market
from . import numbers
from .bookmakers import EVERY, LINE, PriceColumn
from .offered import offered
from .reading import Reading
from .sheet import key
from .stale import set_aside_stale

_PARSERS = {"decimal": numbers.decimal, "fractional": numbers.fractional, "american": numbers.american}


def read_prices(reading: Reading, date: Dates) -> tuple[Prices, Prices]:
    """Early and closing prices, screened apart so that neither can tell anything about the other."""
    _check_format(reading)
    _note_strangers(reading)
    return _moment(reading, date, closing=False), _moment(reading, date, closing=True)


def _moment(reading: Reading, date: Dates, closing: bool) -> Prices:
    columns = {column: at for column, at in reading.layout.prices.items() if column.closing == closing}
    lines = {
        (column.market, column.bookmaker): reading.values(at, numbers.line, "price", "a line in quarter goals")
        for column, at in columns.items()
        if _is_line(column)
    }
    priced = {column: at for column, at in columns.items() if not _is_line(column)}
    parser = _PARSERS[reading.source.odds_format]
    odds = dict(zip(priced, reading.several(list(priced.values()), parser, "price", "a price"), strict=True))
    set_aside_stale(reading, odds, date)
    books: dict[tuple[Market, str], list[PriceColumn]] = defaultdict(list)
    for column in priced:
        books[column.market, column.bookmaker].append(column)
    quotes: dict[tuple[Market, str], Floats] = {}
    for (market, bookmaker), found in books.items():
        # A bookmaker has one quote in a market, so of several totals the one nearest 2.5 is kept.
        named = min({column.line for column in found}, key=lambda line: (abs((line or 2.5) - 2.5), line or 0))
        line = named or lines.get((market, bookmaker), lines.get((market, EVERY)))
        quote = np.full((len(reading), 3), np.nan)
        for column in found:
            heading = reading.sheet.header[columns[column]]
            if column.line != named:
                reading.note("column", None, f"{heading} is not used: {bookmaker}'s totals are read at one line")
            elif market != "1x2" and line is None:
                reading.note("column", None, f"{heading} is not used: no column gives its line")
            else:
                quote[:, column.slot] = odds[column]
        if market != "1x2" and line is not None:
            quote[:, LINE] = line
            lineless = ~(quote[:, LINE] > (0 if market == "totals" else -np.inf))
            for row in np.flatnonzero(lineless & ~np.isnan(np.fmax(quote[:, 0], quote[:, 1]))).tolist():
                reading.note(
                    "price", row, f"{bookmaker} {'closing' if closing else 'early'} {market}: there is no line"
                )
            quote[lineless] = np.nan
        quotes[market, bookmaker] = quote
    prices, reasons = offered(quotes, len(reading), "closing" if closing else "early")
    for row, reason in reasons:
        reading.note("price", row, reason)
    return prices


def _is_line(column: PriceColumn) -> bool:
    return column.slot >= len(SELECTIONS[column.market])


def _check_format(reading: Reading) -> None:
    """Prices in another format than the declared one are a setting to change, not so many typos."""
    places = [at for column, at in reading.layout.prices.items() if not _is_line(column)]
    sample = [cell for at in places[:6] for cell in reading.sheet.column(at)[:10] if re.search("[1-9]", cell)]
    formats = [
        "fractional" if "/" in cell else "american" if 100 <= abs(numbers.number(cell)) < numbers.JUNK else "decimal"
        for cell in sample
        if not re.fullmatch(r"\s*\d\d?(-\d+)?\s*", cell)  # 2 may be 2.0 or 2/1
    ]
    for name in set(formats) - {reading.source.odds_format}:
        if formats.count(name) > max(len(sample) / 2, 1):
            raise SimulatorError(
                f"{reading.sheet.file}: prices such as {', '.join(sample[:3])} look {name}, but are read as "
                f"{reading.source.odds_format}. Set `data.odds_format: {name}`."
            )


def _note_strangers(reading: Reading) -> None:
    """A new bookmaker's columns look like prices, but so do a user's own fair odds, so they are only reported."""
    keys = {key(name): name for name in reading.layout.own}
    for name, heading in keys.items():
        triple = name[-1:] in "hda" and all(name[:-1] + side in keys for side in "hda")
        if reading.layout.kind != "own" and (triple or re.search(r"[<>]\d|ah[ha]$", name)):
            reading.note(
                "column", None, f"{heading} is no known bookmaker's price. To bet at it, map it in data.columns"
            )
