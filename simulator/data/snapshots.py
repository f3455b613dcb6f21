"""Timed quotes as a replay uses them: what stood at each match's decision, what stood at its close, and the first."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Ints
from ..core.dataset import Dataset
from ..core.quotes import CLOSE, EARLY, OPENING, Listing, Quotes, seconds_in
from .clean.prices import screened

USUAL_TIME = "24h"  # what `early` means for timed quotes


def snapshots(data: Dataset, moment: float, max_age: float) -> Dataset:
    """The data with no timed quotes. For a decision at a time before kick-off, the `EARLY` ones are those of that time.

    Early prices with no time are then left out, since they may have been set later. Elsewhere they, and closing prices
    with no time, come before a snapshot of the same bookmaker's timed ones.
    """
    timed = {listing: quotes for listing, quotes in data.quotes.items() if quotes.timed.any()}
    at_a_time = CLOSE < moment < EARLY
    if not timed and not at_a_time:
        return data
    taken = (
        {CLOSE: CLOSE} if moment == EARLY else {EARLY: moment if at_a_time else seconds_in(USUAL_TIME), CLOSE: CLOSE}
    )
    standing = {
        listing: Quotes.concatenate([_named(quotes.as_of(at, max_age), name) for name, at in taken.items()])
        for listing, quotes in timed.items()
    }
    found = _screened(data, standing)
    quotes: dict[Listing, Quotes] = {}
    for listing in sorted(data.quotes.keys() | found.quotes.keys()):
        parts = [found.quotes[listing]] if listing in found.quotes else []
        if own := data.quotes.get(listing):
            untimed = own[(own.moment == CLOSE) if at_a_time else ~own.timed]
            parts = [untimed, *(part[~np.isin(_keys(part), _keys(untimed))] for part in parts)]
        if parts:
            quotes[listing] = Quotes.concatenate(parts)
    if moment != EARLY:
        opening = _screened(data, {listing: _named(each.first(moment), EARLY) for listing, each in timed.items()})
        for listing, first in opening.quotes.items():
            quotes[listing] = Quotes.concatenate([quotes.get(listing, first[:0]), _named(first, OPENING)])
    return replace(found, quotes={listing: each for listing, each in quotes.items() if len(each)})


def _screened(data: Dataset, quotes: dict[Listing, Quotes]) -> Dataset:
    """Bookmakers are compared with one another, and their average and best are filled in."""
    return replace(data, quotes=quotes) if data.synthetic else screened(replace(data, quotes=quotes))


def _named(quotes: Quotes, moment: float) -> Quotes:
    return replace(quotes, moment=np.full(len(quotes), moment))


def _keys(quotes: Quotes) -> Ints:
    return np.asarray(2 * quotes.match + (quotes.moment == CLOSE))
