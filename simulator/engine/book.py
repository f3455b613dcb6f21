"""A group of like strategies at work: picking, sizing, being held to limits, and being paid."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Bools, Floats, Ints, read_only
from ..core.blame import PluginError, blaming
from ..core.forecast import Opinion
from ..core.matches import Fixtures, Results
from ..core.offers import Board, Offers
from ..core.settlement import settle
from .ledger import Ledger, commission, payouts
from .limits import Enforcer
from .money import in_cents
from .opinions import silence
from .strategy import Strategy, stacked


class Slip(NamedTuple):
    """A column for each fact about some bets. Amounts are in cents; a refused bet has a stake of 0."""

    owner: Ints
    match: Ints
    column: Ints
    odds: Floats
    line: Floats
    probability: Floats
    wanted: Floats
    stake: Floats
    reason: Ints
    share: Floats  # 0 until settled, and for a void bet
    profit: Floats


class Book:
    def __init__(
        self, strategies: Mapping[str, Strategy], members: Sequence[str], bankroll: float, reset: bool
    ) -> None:
        self.names, self.strategies = list(strategies), list(strategies.values())
        self.terms = first = self.strategies[0]
        self.board = Board(tuple(first.markets or ()))
        self.members, self._reset = sorted(members), reset
        self._bankroll: Floats = np.full(len(strategies), bankroll)
        self._picker = f"Pick rule '{first.pick.type}' of strategy '{self.names[0]}'"
        self.staker = f"Stake rule '{first.stake.type}' of strategy '{self.names[0]}'"
        self._pick = blaming(self._picker, None, stacked, [each.pick for each in self.strategies])
        self.market = np.unique(self.board.market, return_inverse=True)[1]
        self.limits = Enforcer([each.limits for each in self.strategies])
        self._season = -1
        self._begin()
        self.slips: list[Slip] = []
        self.latest: list[Slip] = []  # of the last matchday that was bet on
        self.picked: list[tuple[Ints, NDArray[np.uint8]]] = []  # each decision's matches, and its picks as bits
        self.balances: list[Floats] = []  # after each matchday
        self._open: list[tuple[Slip, Offers, Ints]] = []
        self._opening: Floats | None = None  # the balance before the open matchday

    def _begin(self) -> None:
        self.ledger = Ledger(self._bankroll)
        self._stake = blaming(self.staker, None, stacked, [each.stake for each in self.strategies])

    def fund(self, bankroll: Floats) -> None:
        """Go on with these bankrolls, whatever has been won or lost."""
        self._bankroll, self.ledger = bankroll, Ledger(bankroll)

    def _turn(self, season: int) -> None:
        """A new season begins at its first matchday in any league."""
        if season > self._season:
            self._season = season
            self._begin()

    def offers(self, fixtures: Fixtures, opinions: Mapping[str, Opinion]) -> Offers:
        prices, terms = fixtures.odds, self.terms
        odds, line = np.empty((2, len(fixtures), len(self.market)))
        for market, span in self.board.spans.items():
            quote = prices.quote(terms.odds or "", market)
            odds[:, span], line[:, span] = (
                quote[:, : span.stop - span.start],
                np.nan if market == "1x2" else quote[:, 2:],
            )
        if terms.haircut:
            odds = np.round(odds - terms.haircut * (odds - 1), 6)
        forecast = opinions[terms.forecast] if terms.forecast else _no_opinion(len(fixtures))
        members = tuple(opinions[name].probabilities for name in self.members)
        return Offers(fixtures, self.board, read_only(odds), read_only(line), terms.commission or 0, forecast, members)

    def place(self, fixtures: Fixtures, opinions: Mapping[str, Opinion]) -> None:
        if self._opening is None:
            if self._reset:
                self._turn(int(fixtures.season.max()))
            self._opening, self.latest = self.ledger.balance, []
        offers, date, balance = self.offers(fixtures, opinions), fixtures.date[0], self.ledger.balance
        usable = (offers.odds > 1) & (offers.probability >= 0) if self.terms.forecast else offers.odds > 1
        shape = (len(balance), *usable.shape)
        picked = shaped(self._picker, blaming(self._picker, date, self._pick.pick, offers), bool, shape)
        picked &= usable
        self.picked.append((fixtures.id, np.packbits(picked.reshape(len(balance), -1), axis=1)))
        picked &= (self._opening >= self.limits.min_stake)[:, None, None]
        if not np.count_nonzero(picked):
            return
        shown = read_only(picked if self._stake.broadcasts else picked[0])
        amounts = blaming(self.staker, date, self._stake.stake, offers, shown, self._as_shown(balance / 100))
        amounts = shaped(self.staker, amounts, float, shape)
        self._strike(offers, amounts, picked & ~(amounts <= 0), self._opening - balance)

    def _strike(self, offers: Offers, amounts: Floats, asked: Bools, open_stakes: Floats) -> None:
        cells = asked.ravel().nonzero()[0]
        owner, offer = np.divmod(cells, offers.odds.size)
        row, column = np.divmod(offer, len(self.market))
        wanted = in_cents(amounts.take(cells))
        if math.isnan(wanted.sum()):
            which = offers.fixtures.describe(row[np.isnan(wanted)][0])
            raise PluginError(f"{self.staker} gave a stake of NaN for {which}. Give 0 for no bet.")
        stakes, reason = self.limits.allow(wanted, owner, self.ledger.balance, open_stakes)
        self.ledger.take(owner, stakes)
        terms = offers.odds.take(offer), offers.line.take(offer), offers.probability.take(offer)
        unsettled = np.zeros(len(row)), np.zeros(len(row))
        slip = Slip(owner, offers.fixtures.id[row], column, *terms, wanted, stakes, reason, *unsettled)
        self.latest.append(slip)
        self._open.append((slip, offers, offer))

    def settle(self, results: Results) -> None:
        assert self._opening is not None
        for slip, offers, offer in self._open:
            slip.share[:] = self.shares(offers, results).take(offer)
            back = payouts(slip.stake, slip.odds, slip.share)
            if rate := self.terms.commission:
                market = (slip.match * len(self.names) + slip.owner) * len(self.board.spans) + self.market[slip.column]
                back -= commission(back - slip.stake, market, rate)
            self.ledger.pay(slip.owner, back)
            slip.profit[:] = back - slip.stake
            self.slips.append(slip)
        profit = (self.ledger.balance - self._opening) / 100
        self._open, self._opening = [], None
        self.balances.append(self.ledger.balance)
        blaming(self.staker, results.date[0], self._stake.settled, self._as_shown(profit))

    def shares(self, offers: Offers, results: Results) -> Floats:
        """The share of a stake that each offer won (+) or lost (−)."""
        if len(results) > len(offers.odds):
            results = results[results.id.searchsorted(offers.fixtures.id)]
        home, away = results.home_goals, results.away_goals
        shares = [settle(market, offers.line[:, span.start], home, away) for market, span in self.board.spans.items()]
        return np.asarray(np.concatenate(shares, axis=1) * results.played[:, None])

    def _as_shown(self, amounts: Floats) -> Any:
        return amounts[:, None, None] if self._stake.broadcasts else float(amounts[0])


@cache
def _no_opinion(matches: int) -> Opinion:
    return silence(matches)[:]


def shaped(who: str, value: Any, kind: type, shape: tuple[int, ...]) -> Any:
    array: np.ndarray = np.empty(shape, kind)
    try:
        if value is None:
            raise TypeError("it returned None")
        if kind is bool and np.asarray(value).dtype.kind not in "bi":
            raise TypeError("it must be true or false for each, as `offers.edge > 0` is")
        array[...] = value
    except (TypeError, ValueError) as error:
        raise PluginError(f"{who} must give an array that fits offers.odds, of shape {shape[1:]}: {error}") from None
    return array
