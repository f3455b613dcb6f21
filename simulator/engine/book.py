"""A group of like strategies at work: picking, sizing, being held to limits, and being paid."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints, read_only
from ..core.blame import PluginError, blaming
from ..core.forecast import Opinion
from ..core.matches import Fixtures, Results
from ..core.offers import Board, Offers
from ..core.settlement import settle
from .ledger import Ledger, commission, payouts
from .limits import Enforcer
from .money import LARGEST_AMOUNT, round_down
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
        self._staker = f"Stake rule '{first.stake.type}' of strategy '{self.names[0]}'"
        self._pick = stacked([each.pick for each in self.strategies])
        self._market = np.unique(self.board.market, return_inverse=True)[1]
        self.limits = Enforcer([each.limits for each in self.strategies])
        self._season = -1
        self._begin()
        self.slips: list[Slip] = []
        self.open: Slip | None = None

    def _begin(self) -> None:
        self.ledger = Ledger(self._bankroll)
        self._stake = stacked([each.stake for each in self.strategies])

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
        odds, line = np.empty((2, len(fixtures), len(self._market)))
        for market, span in self.board.spans.items():
            quote = prices.quote(terms.odds or "", market)
            odds[:, span], line[:, span] = (
                quote[:, : span.stop - span.start],
                np.nan if market == "1x2" else quote[:, 2:],
            )
        if terms.haircut:
            odds = np.round(odds - terms.haircut * (odds - 1), 6)
        forecast = opinions[terms.forecast] if terms.forecast else _no_opinion(len(fixtures))
        members = [opinions[name].probabilities for name in self.members]
        return Offers(fixtures, self.board, read_only(odds), read_only(line), terms.commission or 0, forecast, members)

    def place(self, fixtures: Fixtures, opinions: Mapping[str, Opinion]) -> None:
        if self._reset:
            self._turn(int(fixtures.season.max()))
        offers, date, balance = self.offers(fixtures, opinions), fixtures.date[0], self.ledger.balance
        usable = (offers.odds > 1) & (offers.probability >= 0) if self.terms.forecast else offers.odds > 1
        self._date, self._before, self.open = date, balance, None
        shape = (len(balance), *usable.shape)
        picked = _shaped(self._picker, blaming(self._picker, date, self._pick.pick, offers), bool, shape)
        picked &= usable & (balance >= self.limits.min_stake)[:, None, None]
        if not np.count_nonzero(picked):
            return
        shown = read_only(picked if self._stake.broadcasts else picked[0])
        amounts = blaming(self._staker, date, self._stake.stake, offers, shown, self._as_shown(balance / 100))
        amounts = _shaped(self._staker, amounts, float, shape)
        self._strike(offers, amounts, picked & ~(amounts <= 0))

    def _strike(self, offers: Offers, amounts: Floats, asked: Bools) -> None:
        cells = asked.ravel().nonzero()[0]
        owner, offer = np.divmod(cells, offers.odds.size)
        row, column = np.divmod(offer, len(self._market))
        wanted = round_down(np.minimum(amounts.take(cells), 10 * LARGEST_AMOUNT) * 100)
        if math.isnan(wanted.sum()):
            which = offers.fixtures.describe(row[np.isnan(wanted)][0])
            raise PluginError(f"{self._staker} gave a stake of NaN for {which}. Give 0 for no bet.")
        stakes, reason = self.limits.allow(wanted, owner, self.ledger.balance)
        self.ledger.take(owner, stakes)
        terms = offers.odds.take(offer), offers.line.take(offer), offers.probability.take(offer)
        unsettled = np.zeros(len(row)), np.zeros(len(row))
        self.open = Slip(owner, offers.fixtures.id[row], column, *terms, wanted, stakes, reason, *unsettled)
        self._offer, self._line = offer, offers.line

    def settle(self, results: Results) -> None:
        if slip := self.open:
            home, away = results.home_goals, results.away_goals
            shares = [
                settle(market, self._line[:, span.start], home, away) for market, span in self.board.spans.items()
            ]
            slip.share[:] = (np.concatenate(shares, axis=1) * results.played[:, None]).take(self._offer)
            back = payouts(slip.stake, slip.odds, slip.share)
            if rate := self.terms.commission:
                market = (slip.match * len(self.names) + slip.owner) * len(self.board.spans) + self._market[slip.column]
                back -= commission(back - slip.stake, market, rate)
            self.ledger.pay(slip.owner, back)
            slip.profit[:] = back - slip.stake
            self.slips.append(slip)
        profit = (self.ledger.balance - self._before) / 100
        blaming(self._staker, self._date, self._stake.settled, self._as_shown(profit))

    def _as_shown(self, amounts: Floats) -> Any:
        return amounts[:, None, None] if self._stake.broadcasts else float(amounts[0])


@cache
def _no_opinion(matches: int) -> Opinion:
    return silence(matches)[:]


def _shaped(who: str, value: Any, kind: type, shape: tuple[int, ...]) -> Any:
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
