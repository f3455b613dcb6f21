"""Prices that cannot be real, judged only by the same match's other prices at the same moment."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, across
from ...core.markets import Market
from ...core.quotes import AVERAGE, BEST, EXCHANGES, LAY, UNNAMED, Listing, Quotes

# A set's book is the sum of 1 / price, per winner. Best prices sum to under 1, and an unnamed column may hold them.
LEAST_BOOK = {BEST: 0.9, UNNAMED: 0.9}
EXCHANGE_SLACK = 0.03  # by which its back book may be under 1, and its lay book over
EMPTY_BOOK = (1.01, 1000)  # the ends of an exchange's ladder, where offers wait when nobody wants to trade
NEXT_LINE = 3  # times as long or short, at the most, for each goal between two lines
USUAL_LEAST_BOOK, MOST_BOOK = 0.99, 1.3
# Gaps are measured in arcsin √(1 / price), on which bookmakers disagree as much about favourites as about outsiders.
FAR, FAR_OF_TWO = 0.15, 0.12
FAR_RATIO, LONG_SHOT, SWAPPED = 4, 10, 0.07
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

    def __init__(self, market: Market, quotes: Mapping[Listing, Quotes]) -> None:
        self.market, self.listings = market, list(quotes)
        self.names = np.array([listing.bookmaker for listing in quotes])
        self.lay = np.array([listing.side == LAY for listing in quotes])
        self.exchange = np.isin(self.names, [*EXCHANGES, *self.names[self.lay]])
        # An exchange is not among them: its prices are before commission.
        self.real = np.flatnonzero(~np.isin(self.names, [AVERAGE, BEST]) & ~self.exchange)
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

    def by_listing(self) -> dict[Listing, Floats]:
        return dict(zip(self.listings, self.odds.swapaxes(0, 1), strict=True))

    def screen(self, cover: Floats) -> Iterator[tuple[int, Listing, str]]:
        """Blank what is wrong, and give the match, listing and reason of each. Handicaps must agree with `cover`."""
        traded = self.odds[:, self.exchange]
        self.odds[:, self.exchange] = np.where(np.isin(traded, EMPTY_BOOK), np.nan, traded)
        yield from self._set_aside(self._crossed())
        yield from self._set_aside(self._without_lines())
        written = self.odds.copy()
        yield from self._set_aside(self._unreal(cover))
        if AVERAGE in self.names:
            yield from self._set_aside(self._tainted_averages(written))
            yield from self._set_aside(self._skewed_averages(written))

    def _set_aside(self, faults: Iterable[Fault]) -> Iterator[tuple[int, Listing, str]]:
        for row, column, prices, reason in list(faults):
            odds = self.odds[row, column]
            written = "/".join("-" if np.isnan(price) else f"{price:g}" for price in odds)
            line = f" at {self.line[row]:g}" if self.market.has_line and not np.isnan(self.line[row]) else ""
            part = f"{odds[prices][0]:g} in " if prices.sum() == 1 and np.isfinite(odds).sum() > 1 else ""
            yield int(self.match[row]), self.listings[column], f"{part}{written}{line}: {reason}"
            odds[prices] = np.nan

    def _crossed(self) -> Iterator[Fault]:
        """An offer to back at more than the offer to lay would have been matched at once."""
        for lay in np.flatnonzero(self.lay).tolist():
            for back in np.flatnonzero((self.names == self.names[lay]) & ~self.lay).tolist():
                crossed = self.odds[:, back] > self.odds[:, lay]
                for row, column in itertools.product(np.flatnonzero(crossed.any(axis=1)).tolist(), (back, lay)):
                    yield Fault(row, column, crossed[row], "the back price is above the lay price")

    def _without_lines(self) -> Iterator[Fault]:
        for row in np.flatnonzero(self._lineless).tolist():
            for column in np.flatnonzero(~np.isnan(self.odds[row]).all(axis=1)).tolist():
                yield Fault(row, column, ~np.isnan(self.odds[row, column]), "there is no line")

    def _unreal(self, cover: Floats) -> Iterator[Fault]:
        odds, most = self.odds, max(MOST_BOOK, 1 + 0.05 * len(self.market.selections))
        book, present = across(np.add, 1 / odds) / self.market.winners, ~np.isnan(across(np.fmax, odds))
        least = [LEAST_BOOK.get(name, USUAL_LEAST_BOOK) for name in self.names]
        unusual = (book < np.where(self.exchange, 1 - EXCHANGE_SLACK, least)) | (book > most)
        impossible = unusual.copy()
        # An exchange may price only some selections. With little money in it, its lay book may be any size under 1.
        traded = np.nansum(1 / odds[:, self.exchange], axis=2) / self.market.winners
        lay = self.lay[self.exchange]
        impossible[:, self.exchange] = np.where(
            lay, traded > 1 + EXCHANGE_SLACK, unusual[:, self.exchange] | (traded > most)
        )
        miss = abs(1 / odds[..., 0] / book - cover[:, None])
        misfit = np.where(unusual, np.nan, miss / (OFF_LINE + OFF_LINE_PER_GOAL * abs(self.line[:, None])))
        # Nearly every row passes at a glance, which spares it the medians.
        doubtful = (impossible | (misfit > 1) | (book < SURE_BET) | (present & np.isnan(book))).any(axis=1)
        lowest, highest = np.fmin.reduce(odds, axis=1), np.fmax.reduce(odds, axis=1)
        spread = _price_scale(lowest) - _price_scale(highest)
        doubtful |= across(np.logical_or, (spread > self._far) | (highest > FAR_RATIO * lowest))
        doubtful |= np.minimum(spread[:, 0], spread[:, -1]) > SWAPPED
        rows = np.flatnonzero(doubtful)
        for fault in self._examine(
            odds[rows], book[rows], impossible[rows], misfit[rows], self._may_be_partial()[rows]
        ):
            yield fault._replace(row=int(rows[fault.row]))

    def _may_be_partial(self) -> Bools:
        """An exchange's set, one of many selections, or a price that the same bookmaker's next line bears out."""
        partial = np.tile(self.exchange | (len(self.market.selections) > 3), (len(self.match), 1))
        rows = np.flatnonzero(np.diff(self.match) == 0)
        steps = abs(np.log(self.odds[rows + 1] / self.odds[rows]))
        near = (steps < np.log(NEXT_LINE) * np.diff(self.line)[rows, None, None]).any(axis=2)
        partial[rows] |= near
        partial[rows + 1] |= near
        return partial

    def _examine(
        self, odds: Floats, book: Floats, impossible: Bools, misfit: Floats, partial: Bools
    ) -> Iterator[Fault]:
        """`misfit` is above 1 where the line is wrong."""
        quoted, names = ~np.isnan(odds), self.names
        present, whole = across(np.logical_or, quoted), across(np.logical_and, quoted)
        # A line that is wrong for half of those who quote it is wrong for all.
        wrong, judged = (misfit > 1).sum(axis=1, keepdims=True), np.isfinite(misfit).sum(axis=1, keepdims=True)
        off_line = (misfit > 1) | (present & (wrong > 0) & (2 * wrong >= judged))
        voters = present & ~impossible & ~off_line & (names != BEST) & ~self.exchange
        unchecked = present & ~whole & ~partial & ~(voters & whole).any(axis=1, keepdims=True)
        # With an even number of voters a price must be near both middle ones, so two that disagree both go.
        low, high = middle(np.where(voters[..., None], odds, np.nan))
        size = _price_scale(odds)
        gap = np.maximum(size - _price_scale(high), _price_scale(low) - size)
        # Bookmakers cut their long shots to a fraction of an exchange's price, and a long lay price flatters nobody.
        far = (gap > self._far) | (odds > FAR_RATIO * low) & ~(self.exchange[:, None] & (low > LONG_SHOT))
        far &= ~(self.lay[:, None] & (odds > low))
        far |= ((book < SURE_BET) & ~self.lay)[..., None] & (_price_scale(low) - size > FAR_IN_SURE_BET)
        apart = np.minimum(gap[..., 0], gap[..., -1])
        mirrored = np.minimum(
            *(across(np.maximum, abs(size - _price_scale(usual[..., ::-1]))) for usual in (low, high))
        )
        swapped = (odds.shape[2] <= 3) & (apart > SWAPPED) & (mirrored < apart / 3)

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
                lone = far[at].sum() == 1 and (
                    impossible[at] or not whole[at] or names[column] == BEST or self.exchange[column]
                )
                yield Fault(row, column, far[at] if lone else quoted[at], f"too far from the usual {usual}")
            else:
                total = np.nansum(1 / odds[at]) / self.market.winners
                yield Fault(row, column, quoted[at], f"the implied chances add up to {total:.1%}")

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


def _price_scale(odds: Floats) -> Floats:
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
