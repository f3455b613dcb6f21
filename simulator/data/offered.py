"""The prices really on offer: those that pass screening, with the average and best filled in."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from ..core.arrays import Floats
from ..core.prices import AVERAGE, BEST, Prices
from ..core.settlement import SELECTIONS, Market
from .bookmakers import LINE
from .screening import Fault, across, middle, real_bookmakers, screen, skewed_averages, tainted_averages


def offered(
    quotes: Mapping[tuple[Market, str], Floats], matches: int, moment: str
) -> tuple[Prices, list[tuple[int, str]]]:
    """One moment's usable prices, and the row and reason of everything set aside."""
    usable: dict[tuple[Market, str], Floats] = {}
    reasons: list[tuple[int, str]] = []
    chances = None
    for market, selections in SELECTIONS.items():
        bookmakers = sorted(name for quoted, name in quotes if quoted == market)
        if not bookmakers:
            continue
        # Each bookmaker's quotes lie together in memory, which makes comparing bookmakers quick.
        table = np.array([quotes[market, name] for name in bookmakers]).swapaxes(0, 1)
        odds = table[..., : len(selections)]
        written = odds.copy()
        labels = [f"{name} {moment} {market}" for name in bookmakers]
        reasons += _set_aside(list(screen(market, table, bookmakers, chances)), table, labels)
        lost = ~np.isnan(written) & np.isnan(odds)
        reasons += _set_aside(list(tainted_averages(market, table, bookmakers, lost)), table, labels)
        reasons += _set_aside(list(skewed_averages(market, table, bookmakers, written)), table, labels)
        if market != "1x2":
            table[np.isnan(odds[..., 0]) & np.isnan(odds[..., 1])] = np.nan
        books = dict(zip(bookmakers, table.swapaxes(0, 1), strict=True))
        books |= _summaries(market, table[:, real_bookmakers(bookmakers)], books)
        usable |= {(market, name): quote for name, quote in books.items() if not np.isnan(quote).all()}
        if market == "1x2" and any(quoted == "handicap" for quoted, _ in quotes):
            implied = 1 / middle(table)[0][:, 0]
            # Outsiders carry more than their share of the margin: half comes off evenly, and half in proportion.
            book = implied.sum(axis=1, keepdims=True)
            chances = (implied - (book - 1) / 3 + implied / book) / 2
    return Prices.of(usable, matches), reasons


def _set_aside(faults: Iterable[Fault], table: Floats, labels: list[str]) -> Iterator[tuple[int, str]]:
    for row, book, prices, reason in faults:
        quote = table[row, book]
        odds = quote[: len(prices)]
        written = "/".join("-" if np.isnan(price) else f"{price:g}" for price in odds)
        line = f" at {quote[LINE]:g}" if len(prices) == 2 else ""
        part = f"{odds[prices][0]:g} in " if prices.sum() == 1 < np.isfinite(odds).sum() else ""
        yield row, f"{labels[book]} {part}{written}{line}: {reason}"
        odds[prices] = np.nan


def _summaries(market: Market, real: Floats, given: Mapping[str, Floats]) -> dict[str, Floats]:
    """The average and the best, each taken from the row's bookmakers where the file has none that is usable."""
    if not real.size:
        return {}
    summaries, width = {}, len(SELECTIONS[market])
    for name in (AVERAGE, BEST):
        quote = given[name].copy() if name in given else np.full((len(real), 3), np.nan)
        gaps = np.flatnonzero(np.isnan(across(np.add, quote)))
        if not len(gaps):
            continue
        found, peers = quote[gaps], real[gaps]
        if market != "1x2":
            found[:, LINE] = np.where(np.isnan(found[:, LINE]), middle(peers[..., LINE])[0][:, 0], found[:, LINE])
            peers[peers[..., LINE] != found[:, None, LINE]] = np.nan
        count = (~np.isnan(peers)).sum(axis=1)
        mean = np.nansum(peers, axis=1) / np.where(count, count, np.nan)
        filling = np.fmax.reduce(peers, axis=1) if name == BEST else mean
        found[:, :width] = np.where(np.isnan(found), filling, found)[:, :width]
        quote[gaps] = found
        summaries[name] = quote
    return summaries
