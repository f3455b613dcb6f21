"""Prices that cannot be real, judged only by the same match's other prices at the same moment."""

from collections.abc import Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Bools, Floats, Names
from ..core.prices import AVERAGE, BEST, EXCHANGE
from ..core.settlement import SELECTIONS, Market
from .bookmakers import LINE, UNNAMED
from .handicap import home_cover

# A set's book is the sum of 1 / price. Best prices do sum to under 1, and an unnamed column may hold them.
LEAST_BOOK = {BEST: 0.9, UNNAMED: 0.9, EXCHANGE: 0.97}
USUAL_LEAST_BOOK, MOST_BOOK = 0.99, 1.3
# Gaps are measured in arcsin √(1 / price), on which bookmakers disagree as much about favourites as about outsiders.
FAR = {"1x2": 0.15, "totals": 0.12, "handicap": 0.12}
FAR_RATIO, SWAPPED = 4, 0.07
SURE_BET, FAR_IN_SURE_BET = 0.95, 0.09  # less is enough where the price would make a sure profit of 5%
SKEWED = 0.03  # of the usable prices' mean
# In the chance of covering, which a quarter of a goal moves by about 0.07. Long lines are harder to infer.
OFF_LINE, OFF_LINE_PER_GOAL = 0.065, 0.025


class Fault(NamedTuple):
    row: int
    book: int
    prices: Bools  # which of the set go
    reason: str


def screen(market: Market, quotes: Floats, bookmakers: list[str], chances: Floats | None) -> Iterator[Fault]:
    """The faults in `quotes[match, bookmaker]`. `chances` are the 1x2 probabilities that handicaps must agree with."""
    odds = quotes[..., : len(SELECTIONS[market])]
    book, present = across(np.add, 1 / odds), ~np.isnan(across(np.fmax, odds))
    impossible = (book < [LEAST_BOOK.get(name, USUAL_LEAST_BOOK) for name in bookmakers]) | (book > MOST_BOOK)
    misfit = np.full(book.shape, np.nan)  # above 1 where the line is wrong
    if market == "handicap" and chances is not None:
        miss = abs(1 / odds[..., 0] / book - home_cover(chances, quotes[..., LINE]))
        misfit = np.where(impossible, np.nan, miss / (OFF_LINE + OFF_LINE_PER_GOAL * abs(quotes[..., LINE])))
    # Nearly every row passes at a glance, which spares it the medians.
    doubtful = (impossible | (misfit > 1) | (book < SURE_BET) | (present & np.isnan(book))).any(axis=1)
    lowest, highest = np.fmin.reduce(odds, axis=1), np.fmax.reduce(odds, axis=1)
    spread = _size(lowest) - _size(highest)
    doubtful |= across(np.logical_or, (spread > FAR[market]) | (highest > FAR_RATIO * lowest))
    doubtful |= np.minimum(spread[:, 0], spread[:, -1]) > SWAPPED
    rows = np.flatnonzero(doubtful)
    if len(rows):
        for fault in _examine(market, quotes[rows], np.array(bookmakers), impossible[rows], misfit[rows]):
            yield fault._replace(row=int(rows[fault.row]))


def _examine(market: Market, quotes: Floats, names: Names, impossible: Bools, misfit: Floats) -> Iterator[Fault]:
    odds = quotes[..., : len(SELECTIONS[market])]
    quoted, book = ~np.isnan(odds), across(np.add, 1 / odds)
    present, whole = across(np.logical_or, quoted), ~np.isnan(book)
    comparable, off_line = present, misfit > 1
    if market != "1x2":
        comparable = present & (quotes[..., LINE] == middle(np.where(present, quotes[..., LINE], np.nan))[0])
        # A line that is wrong for half of those who quote it is wrong for all.
        wrong, judged = (np.sum(flags & comparable, axis=1)[:, None] for flags in (off_line, np.isfinite(misfit)))
        off_line |= comparable & (wrong > 0) & (2 * wrong >= judged)
    voters = comparable & ~impossible & ~off_line & (names != BEST) & (names != EXCHANGE)
    unchecked = present & ~whole & ~(comparable & (voters & whole).any(axis=1, keepdims=True))
    # With an even number of voters a price must be near both middle ones, so two that contradict each other both go.
    low, high = middle(np.where(voters[..., None], odds, np.nan))
    size = _size(np.where(comparable[..., None], odds, np.nan))
    gap = np.maximum(size - _size(high), _size(low) - size)
    far = (gap > FAR[market]) | (comparable[..., None] & (odds > FAR_RATIO * low))
    far |= (book < SURE_BET)[..., None] & (_size(low) - size > FAR_IN_SURE_BET)
    apart = np.minimum(gap[..., 0], gap[..., -1])
    mirrored = np.minimum(*(across(np.maximum, abs(size - _size(usual[..., ::-1]))) for usual in (low, high)))
    swapped = (apart > SWAPPED) & (mirrored < apart / 3)

    for row, column in np.argwhere(impossible | off_line | swapped | unchecked | far.any(axis=2)).tolist():
        at, usual = (row, column), "/".join(f"{price:g}" for price in low[row, 0])
        if off_line[at]:
            yield Fault(row, column, quoted[at], "the line does not fit the match's 1x2 prices")
        elif swapped[at]:
            yield Fault(row, column, quoted[at], f"the sides look swapped, against the usual {usual}")
        elif unchecked[at]:
            yield Fault(row, column, quoted[at], "the set is incomplete, and no other bookmaker confirms it")
        elif far[at].any():
            # One wrong price explains an impossible book. In a possible one, the others were moved to match.
            lone = far[at].sum() == 1 and (impossible[at] or not whole[at] or names[column] in (BEST, EXCHANGE))
            yield Fault(row, column, far[at] if lone else quoted[at], f"too far from the usual {usual}")
        else:
            yield Fault(row, column, quoted[at], f"the implied chances add up to {book[at]:.1%}")


def _size(odds: Floats) -> Floats:
    return np.arcsin(1 / np.sqrt(odds))


def tainted_averages(market: Market, quotes: Floats, bookmakers: list[str], lost: Bools) -> Iterator[Fault]:
    """Averages above every bookmaker's price, when the best price is lower still or was `lost` to a typo in both."""
    if AVERAGE not in bookmakers or BEST not in bookmakers:
        return
    odds, column = quotes[..., : len(SELECTIONS[market])], bookmakers.index(AVERAGE)
    average, best = odds[:, column], odds[:, bookmakers.index(BEST)]
    highest = np.fmax.reduce(odds[:, real_bookmakers(bookmakers)], axis=1, initial=1)
    tainted = (average > 1.02 * highest) & (lost[:, bookmakers.index(BEST)] | (average > 1.01 * best))
    for row in np.flatnonzero(tainted.any(axis=1)):
        yield Fault(int(row), column, tainted[row], "above every usable price that it could be an average of")


def skewed_averages(market: Market, quotes: Floats, bookmakers: list[str], written: Floats) -> Iterator[Fault]:
    """Averages that lie off the usable prices' mean, toward a price that was `written` and has been set aside."""
    if AVERAGE not in bookmakers:
        return
    column, real, width = bookmakers.index(AVERAGE), real_bookmakers(bookmakers), len(SELECTIONS[market])
    # A hole in a set may have been a 0 or a 1, which is no price but would pull an average down.
    in_a_set = ~np.isnan(across(np.fmax, written))[..., None]
    lost = in_a_set & np.isnan(quotes[..., :width])
    for row in np.flatnonzero(lost[:, real].any(axis=(1, 2))).tolist():
        peers = [at for at in real if market == "1x2" or quotes[row, at, LINE] == quotes[row, column, LINE]]
        usable = quotes[row, peers, :width]
        count = (~np.isnan(usable)).sum(axis=0)
        mean = np.nansum(usable, axis=0) / np.where(count, count, np.nan)
        pull = np.where(lost[row, peers], np.nan_to_num(written[row, peers]) - mean, 0).sum(axis=0)
        skew = (quotes[row, column, :width] - mean) * np.sign(pull)
        # A price can move a mean that it shares with others by at most half of its distance from them.
        skewed = (skew > SKEWED * mean) & (abs(pull) > 2 * SKEWED * mean)
        if skewed.any():
            yield Fault(row, column, skewed, "it seems to include a price that was set aside")


def real_bookmakers(bookmakers: list[str]) -> list[int]:
    """The exchange is not among them: its prices are before commission."""
    return [column for column, name in enumerate(bookmakers) if name not in (AVERAGE, BEST, EXCHANGE)]


def middle(values: Floats) -> tuple[Floats, Floats]:
    """The lower and upper median over bookmakers, ignoring NaN."""
    ordered, count = np.sort(values, axis=1), (~np.isnan(values)).sum(axis=1, keepdims=True)
    both = np.take_along_axis(ordered, np.concatenate([count - 1, count], axis=1) // 2, axis=1)
    return both[:, :1], both[:, 1:]


def across(operation: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
    """Reduce over a set's two or three prices. NumPy's own reductions are slow on so short an axis."""
    return np.asarray(reduce(operation, (values[..., at] for at in range(values.shape[-1]))))
