"""The prices of bookmakers that we have never heard of, in headings such as `Unibet_H`."""

import re
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from ...core.markets import result_market
from ...core.quotes import BACK
from ...core.table import Column, Table
from ...plugin.sources import Price
from .prices import PARSERS
from .settings import Settings

# Words that make a heading something other than a bookmaker's price on 90 minutes.
_NO_NAME = re.compile(
    r"\b(\w|\d+|ht|[12]h|eh|half|first|second|corners?|cards?|live|inplay|final|last|end|fair|true|model|my|our|own"
    r"|min|pred\w*|prob\w*|implied|est\w*|neg|pos)\b"
)


def unknown_bookmakers(table: Table, columns: Iterable[Column], settings: Settings) -> dict[Price, Column]:
    """A name is a bookmaker's if its home, draw and away columns make a book with a margin and a football draw."""
    found: dict[str, dict[Price, Column]] = defaultdict(dict)
    for column in columns:
        if price := settings.names.declared(f"{column.heading} odds"):
            found[price.bookmaker][price] = column
    result = result_market(settings.markets)
    prices: dict[Price, Column] = {}
    for name, own in found.items():
        for at in ("early", "close"):
            three = [own.get(Price(result.type, each, name, at=at, side=BACK)) for each in result.selections]
            if all(three):
                headings = ", ".join(column.heading for column in own.values())
                if _NO_NAME.search(name) or not _is_a_book([each for each in three if each], settings.odds_format):
                    table.note("column", None, f"{headings} are no known bookmaker's prices. Map any in data.columns")
                    break
                prices |= own
    return prices


def _is_a_book(columns: list[Column], odds_format: str) -> bool:
    odds = np.array([column.parse(PARSERS[odds_format]) for column in columns])
    implied = 1 / odds[:, np.isfinite(odds).all(axis=0)]
    if not implied.size:
        return False
    home, draw, away = implied / implied.sum(axis=0)
    usual_draw = 0.28 * (1 - (home - away) ** 2)
    return bool(1.01 < np.median(implied.sum(axis=0)) < 1.3 and abs(np.median(draw - usual_draw)) < 0.07)
