"""Prices that cannot be real, judged only by the same match's other prices at the same moment."""

from collections.abc import Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Bools, Floats
from ..core.prices import AVERAGE, BEST, EXCHANGE
from ..core.settlement import SELECTIONS, Market
from .bookmakers import LINE, UNNAMED
from .handicap import home_cover

# A set's book is the sum of 1 / price. Best prices do sum to under 1, and an unnamed column may hold them.
LEAST_BOOK = {BEST: 0.9, UNNAMED: 0.9, EXCHANGE: 0.97}
USUAL_LEAST_BOOK, MOST_BOOK = 0.99, 1.3
# Gaps are measured in arcsin √(1 / price), on which bookmakers disagree as much about favourites as about outsiders.
FAR, FAR_RATIO, SWAPPED = 0.17, 4, 0.09
OFF_LINE = 0.09  # in the chance of covering; a quarter of a goal is about 0.06


class Fault(NamedTuple):
    row: int
    book: int
    prices: Bools  # which of the set go
    reason: str


def screen(market: Market, quotes: Floats, bookmakers: list[str], chances: Floats | None) -> Iterator[Fault]:
    """The faults in `quotes[match, bookmaker]`. `chances` are the 1x2 probabilities that handicaps must agree with."""
    odds = quotes[..., : len(SELECTIONS[market])]
    names, quoted = np.array(bookmakers), ~np.isnan(odds)
    book = across(np.add, 1 / odds)
    impossible = (book < [LEAST_BOOK.get(name, USUAL_LEAST_BOOK) for name in bookmakers]) | (book > MOST_BOOK)
    off_line = np.zeros_like(impossible)
    if market == "handicap" and chances is not None:
        off_line = ~impossible & (abs(1 / odds[..., 0] / book - home_cover(chances, quotes[..., LINE])) > OFF_LINE)
    comparable = np.ones_like(impossible) if market == "1x2" else quotes[..., LINE] == middle(quotes[..., LINE])[0]
    voters = (comparable & ~impossible & ~off_line & (names != BEST) & (names != EXCHANGE))[..., None] & quoted
    # With an even number of voters a price must be near both middle ones, so two that contradict each other both go.
    low, high = middle(np.where(voters, odds, np.nan))
    size, longest, shortest = (np.arcsin(prices**-0.5) for prices in (odds, high, low))
    gap = np.where(comparable[..., None], np.maximum(size - longest, shortest - size), np.nan)
    far = (gap > FAR) | (comparable[..., None] & (odds > FAR_RATIO * low))
    apart = across(np.minimum, gap[..., [0, -1]])
    mirrored = np.minimum(*(across(np.maximum, abs(size - usual[..., ::-1])) for usual in (longest, shortest)))
    swapped = (apart > SWAPPED) & (mirrored < apart / 3)
    checked = comparable[..., None] & (voters.sum(axis=1, keepdims=True) > voters)
    unchecked = np.isnan(book) & across(np.logical_or, quoted & ~checked)
    off_line |= np.isnan(book) & across(np.logical_or, quoted) & off_line.any(axis=1, keepdims=True)

    for row, column in np.argwhere(impossible | off_line | swapped | unchecked | across(np.logical_or, far)):
        at, usual = (row, column), "/".join(f"{price:g}" for price in low[row, 0])
        if off_line[at]:
            yield Fault(row, column, quoted[at], "the line does not fit the match's 1x2 prices")
        elif swapped[at]:
            yield Fault(row, column, quoted[at], f"the sides look swapped, against the usual {usual}")
        elif unchecked[at]:
            yield Fault(row, column, quoted[at], "the set is incomplete, and no other bookmaker confirms it")
        elif far[at].any():
            # One wrong price explains an impossible book. In a possible one, the others were moved to match.
            lone = far[at].sum() == 1 and (impossible[at] or np.isnan(book[at]) or names[column] in (BEST, EXCHANGE))
            yield Fault(row, column, far[at] if lone else quoted[at], f"too far from the usual {usual}")
        else:
            yield Fault(row, column, quoted[at], f"the implied chances add up to {book[at]:.0%}")


def tainted_averages(market: Market, quotes: Floats, bookmakers: list[str], lost: Bools) -> Iterator[Fault]:
    """Averages above every bookmaker's price, when the best price is lower still or was `lost` to a typo in both."""
    if AVERAGE not in bookmakers or BEST not in bookmakers:
        return
    odds, column = quotes[..., : len(SELECTIONS[market])], bookmakers.index(AVERAGE)
    average, best = odds[:, column], odds[:, bookmakers.index(BEST)]
    highest = np.fmax.reduce(odds[:, real_bookmakers(bookmakers)], axis=1, initial=1)
    tainted = (average > highest) & (lost[:, bookmakers.index(BEST)] | (average > 1.01 * best))
    for row in np.flatnonzero(tainted.any(axis=1)):
        yield Fault(int(row), column, tainted[row], "above every usable price that it could be an average of")


def real_bookmakers(bookmakers: list[str]) -> list[int]:
    """The exchange is not among them: its prices are before commission."""
    return [column for column, name in enumerate(bookmakers) if name not in (AVERAGE, BEST, EXCHANGE)]


def middle(values: Floats) -> tuple[Floats, Floats]:
    """The lower and upper median over bookmakers, ignoring NaN."""
    ordered, count = np.sort(values, axis=1), (~np.isnan(values)).sum(axis=1, keepdims=True)
    return np.take_along_axis(ordered, (count - 1) // 2, axis=1), np.take_along_axis(ordered, count // 2, axis=1)


def across(operation: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
    """Reduce over a set's two or three prices. NumPy's own reductions are slow on so short an axis."""
    return reduce(operation, np.moveaxis(values, -1, 0))
