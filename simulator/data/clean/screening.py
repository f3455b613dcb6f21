"""Prices that cannot be real, judged only by the same match's other prices at the same moment."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, across
from ...core.markets import Market
from ...core.quotes import AVERAGE, BEST, EXCHANGE, UNNAMED, Quotes

# A set's book is the sum of 1 / price, per winner. Best prices sum to under 1, and an unnamed column may hold them.
LEAST_BOOK = {BEST: 0.9, UNNAMED: 0.9, EXCHANGE: 0.97}
USUAL_LEAST_BOOK, MOST_BOOK = 0.99, 1.3
# Gaps are measured in arcsin √(1 / price), on which bookmakers disagree as much about favourites as about outsiders.
FAR, FAR_OF_TWO = 0.15, 0.12
FAR_RATIO, SWAPPED = 4, 0.07
SURE_BET, FAR_IN_SURE_BET = 0.95, 0.09  # less is enough where the price would make a sure profit of 5%
SKEWED = 0.03  # of the usable prices' mean
# In the chance of covering, which a quarter of a goal moves by about 0.07. Long lines are harder to infer.
OFF_LINE, OFF_LINE_PER_GOAL = 0.065, 0.025


class Fault(NamedTuple):
    row: int
    column: int
    prices: Bools  # which of the set go
    reason: str


class QuoteBoard:
    """One market's quotes of one moment side by side, as `odds[match and line, bookmaker, selection]`."""

    def __init__(self, market: Market, quotes: Mapping[str, Quotes]) -> None:
        self.market, self.names = market, np.array(list(quotes))
        # The exchange is not among them: its prices are before commission.
        self.real = np.flatnonzero(~np.isin(self.names, [AVERAGE, BEST, EXCHANGE]))
        whole = Quotes.concatenate(list(quotes.values()))
        lines, line = np.unique(whole.line, return_inverse=True)
        keys, row = np.unique(whole.match * np.int64(len(lines)) + line, return_inverse=True)
        self.match, self.line = (keys // len(lines)).astype(np.int32), lines[keys % len(lines)]
        # Each bookmaker's quotes lie together in memory, which makes comparing bookmakers quick.
        self.odds = np.full((len(quotes), len(keys), len(market.selections)), np.nan).swapaxes(0, 1)
        self.odds[row, np.arange(len(quotes)).repeat(list(map(len, quotes.values())))] = whole.odds
        # At a line such as over 0, some selection cannot lose.
        self._lineless = (np.isnan(lines) | (market.payoffs(lines).min(axis=1) >= 0).any(axis=1))[keys % len(lines)]
        self._far = FAR_OF_TWO if len(market.selections) == 2 else FAR

    def by_bookmaker(self) -> dict[str, Floats]:
        return dict(zip(self.names.tolist(), self.odds.swapaxes(0, 1), strict=True))

    def screen(self, cover: Floats) -> Iterator[tuple[int, str, str]]:
        """Blank what is wrong, and give the match, bookmaker and reason of each. Handicaps must agree with `cover`."""
        yield from self._set_aside(self._without_lines())
        written = self.odds.copy()
        yield from self._set_aside(self._unreal(cover))
        if AVERAGE in self.names:
            yield from self._set_aside(self._tainted_averages(written))
            yield from self._set_aside(self._skewed_averages(written))

    def _set_aside(self, faults: Iterable[Fault]) -> Iterator[tuple[int, str, str]]:
        for row, column, prices, reason in list(faults):
            odds = self.odds[row, column]
            written = "/".join("-" if np.isnan(price) else f"{price:g}" for price in odds)
            line = f" at {self.line[row]:g}" if self.market.has_line and not np.isnan(self.line[row]) else ""
            part = f"{odds[prices][0]:g} in " if prices.sum() == 1 < np.isfinite(odds).sum() else ""
            yield int(self.match[row]), str(self.names[column]), f"{part}{written}{line}: {reason}"
            odds[prices] = np.nan

    def _without_lines(self) -> Iterator[Fault]:
        for row in np.flatnonzero(self._lineless).tolist():
            for column in np.flatnonzero(~np.isnan(self.odds[row]).all(axis=1)).tolist():
                yield Fault(row, column, ~np.isnan(self.odds[row, column]), "there is no line")

    def _unreal(self, cover: Floats) -> Iterator[Fault]:
        odds, most = self.odds, max(MOST_BOOK, 1 + 0.05 * len(self.market.selections))
        book, present = across(np.add, 1 / odds) / self.market.winners, ~np.isnan(across(np.fmax, odds))
        impossible = (book < [LEAST_BOOK.get(name, USUAL_LEAST_BOOK) for name in self.names]) | (book > most)
        miss = abs(1 / odds[..., 0] / book - cover[:, None])
        misfit = np.where(impossible, np.nan, miss / (OFF_LINE + OFF_LINE_PER_GOAL * abs(self.line[:, None])))
        # Nearly every row passes at a glance, which spares it the medians.
        doubtful = (impossible | (misfit > 1) | (book < SURE_BET) | (present & np.isnan(book))).any(axis=1)
        lowest, highest = np.fmin.reduce(odds, axis=1), np.fmax.reduce(odds, axis=1)
        spread = _size(lowest) - _size(highest)
        doubtful |= across(np.logical_or, (spread > self._far) | (highest > FAR_RATIO * lowest))
        doubtful |= np.minimum(spread[:, 0], spread[:, -1]) > SWAPPED
        rows = np.flatnonzero(doubtful)
        for fault in self._examine(odds[rows], book[rows], impossible[rows], misfit[rows]):
            yield fault._replace(row=int(rows[fault.row]))

    def _examine(self, odds: Floats, book: Floats, impossible: Bools, misfit: Floats) -> Iterator[Fault]:
        """`misfit` is above 1 where the line is wrong."""
        quoted, names = ~np.isnan(odds), self.names
        present, whole = across(np.logical_or, quoted), across(np.logical_and, quoted)
        # A line that is wrong for half of those who quote it is wrong for all.
        wrong, judged = (misfit > 1).sum(axis=1, keepdims=True), np.isfinite(misfit).sum(axis=1, keepdims=True)
        off_line = (misfit > 1) | (present & (wrong > 0) & (2 * wrong >= judged))
        voters = present & ~impossible & ~off_line & (names != BEST) & (names != EXCHANGE)
        unchecked = present & ~whole & ~(voters & whole).any(axis=1, keepdims=True)
        # With an even number of voters a price must be near both middle ones, so two that disagree both go.
        low, high = middle(np.where(voters[..., None], odds, np.nan))
        size = _size(odds)
        gap = np.maximum(size - _size(high), _size(low) - size)
        far = (gap > self._far) | (odds > FAR_RATIO * low)
        far |= (book < SURE_BET)[..., None] & (_size(low) - size > FAR_IN_SURE_BET)
        apart = np.minimum(gap[..., 0], gap[..., -1])
        mirrored = np.minimum(*(across(np.maximum, abs(size - _size(usual[..., ::-1]))) for usual in (low, high)))
        swapped = (apart > SWAPPED) & (mirrored < apart / 3)

        for row, column in np.argwhere(impossible | off_line | swapped | unchecked | far.any(axis=2)).tolist():
            at, usual = (row, column), "/".join(f"{price:g}" for price in low[row, 0])
            if off_line[at]:
                yield Fault(row, column, quoted[at], "the line does not fit the prices of the match's result")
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

    def _tainted_averages(self, written: Floats) -> Iterator[Fault]:
        """Averages above every bookmaker's price, when the best price is lower still or was lost to a typo in both."""
        if BEST not in self.names:
            return
        average, best = (self.names.tolist().index(name) for name in (AVERAGE, BEST))
        odds, highest = self.odds, np.fmax.reduce(self.odds[:, self.real], axis=1, initial=1)
        lost = ~np.isnan(written[:, best]) & np.isnan(odds[:, best])
        tainted = (odds[:, average] > 1.02 * highest) & (lost | (odds[:, average] > 1.01 * odds[:, best]))
        for row in np.flatnonzero(tainted.any(axis=1)).tolist():
            yield Fault(row, average, tainted[row], "above every usable price that it could be an average of")

    def _skewed_averages(self, written: Floats) -> Iterator[Fault]:
        """Averages that lie off the usable prices' mean, toward a price that was `written` and has been set aside."""
        average, written = self.names.tolist().index(AVERAGE), written[:, self.real]
        # A hole in a set may have been a 0 or a 1, which is no price but would pull an average down.
        lost = ~np.isnan(across(np.fmax, written))[..., None] & np.isnan(self.odds[:, self.real])
        rows = np.flatnonzero(lost.any(axis=(1, 2)))
        mean = mean_price(self.odds[rows][:, self.real])
        pull = np.where(lost[rows], np.nan_to_num(written[rows]) - mean[:, None], 0).sum(axis=1)
        # A price can move a mean that it shares with others by at most half of its distance from them.
        skewed = ((self.odds[rows, average] - mean) * np.sign(pull) > SKEWED * mean) & (abs(pull) > 2 * SKEWED * mean)
        for at in np.flatnonzero(skewed.any(axis=1)):
            yield Fault(int(rows[at]), average, skewed[at], "it seems to include a price that was set aside")


def _size(odds: Floats) -> Floats:
    return np.arcsin(1 / np.sqrt(odds))


def mean_price(odds: Floats) -> Floats:
    """Over bookmakers, ignoring NaN."""
    count = (~np.isnan(odds)).sum(axis=1)
    return np.asarray(np.nansum(odds, axis=1) / np.where(count, count, np.nan))


def middle(values: Floats) -> tuple[Floats, Floats]:
    """The lower and upper median over bookmakers, ignoring NaN."""
    ordered, count = np.sort(values, axis=1), (~np.isnan(values)).sum(axis=1, keepdims=True)
    both = np.take_along_axis(ordered, np.concatenate([count - 1, count], axis=1) // 2, axis=1)
    return both[:, :1], both[:, 1:]
