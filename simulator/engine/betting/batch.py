"""A group of like strategies at work: picking, sizing, being held to limits, and being paid."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Bools, Floats, Ints, read_only
from ...core.forecasts import CheckedForecast
from ...core.matches import FeatureColumns, Fixtures
from ...core.money import in_cents
from ...core.offers import Offers
from ...core.plugin_errors import PluginError, call_plugin
from ...plugin.rules import Pick, Stake
from ..clock import Decision, Settlement
from ..forecasting.checking import no_forecast
from .ledger import Entries, Ledger
from .limits import MIN_STAKE, LimitChecker
from .price_list import PriceList
from .strategy import Strategy, stacked
from .where import Where


class RuleFeatures(NamedTuple):
    """What each part of a strategy reads."""

    pick: FeatureColumns
    stake: FeatureColumns
    where: FeatureColumns


@dataclass
class Bankroll:
    """The strategies' money, and the stake rule that looks after it. Both start afresh at a reset."""

    ledger: Ledger
    stake: Stake


class StrategyBatch:
    """Strategies that differ only in numbers. Arrays have an axis for them, and `strategy_id` is a position on it."""

    def __init__(
        self,
        strategies: Mapping[str, Strategy],
        prices: PriceList,
        members: Sequence[str],
        features: RuleFeatures,
        bankroll: float,
        matchday: Ints,
        season: Ints,
    ) -> None:
        """`season` says which bankroll stakes each match."""
        self.names, self.strategies = list(strategies), list(strategies.values())
        self.first = first = self.strategies[0]  # it stands for all, except in its numbers
        self.prices, self.members, self.features = prices, sorted(members), features
        self._start: tuple[Floats | float, Floats | float] = bankroll, 0
        self._matchday, self._season = matchday, season
        self._pick_label = f"Pick rule '{first.pick.type}' of strategy '{self.names[0]}'"
        self.stake_label = f"Stake rule '{first.stake.type}' of strategy '{self.names[0]}'"
        self._pick = call_plugin(self._pick_label, None, stacked, [each.pick for each in self.strategies])
        params = [each.params for each in self.strategies]
        self._where: Where | None = None
        if first.where:
            self._where = Where(first.where, params, features.where, prices.selections, first.bookmakers)
        self.limits = LimitChecker([each.limits for each in self.strategies])
        self.ledger = Ledger(bankroll, len(self.names))  # the latest
        self.entries: dict[int, Entries] = {}  # by decision
        self.picked: list[tuple[Ints, NDArray[np.uint8]]] = []  # each decision's matches, and its picks as bits
        self._bankrolls: dict[int, Bankroll] = {}  # by season
        self._open: dict[int, tuple[Ledger, int, Floats]] = {}  # each open decision's ledger, matchday and risks
        self._profit: dict[int, tuple[Stake, object, Floats]] = {}  # each open matchday's rule, date and profit so far

    def fund(self, bankroll: Floats, at_risk: Floats | float = 0) -> None:
        """Go on with this bankroll for each strategy, whatever has been won or lost, and open bets that risk more."""
        self._start = bankroll, at_risk
        for each in self._bankrolls.values():
            each.ledger = Ledger(bankroll, len(self.names), at_risk)

    def offers(self, fixtures: Fixtures, forecasts: Mapping[str, CheckedForecast], features: FeatureColumns) -> Offers:
        forecast = forecasts[self.first.forecast] if self.first.forecast else _nobodys_forecast(len(fixtures))
        members = tuple([forecasts[name].probabilities for name in self.members])
        return self.prices.offers(fixtures.with_features(features), forecast, members)

    def place(self, decision: Decision, fixtures: Fixtures, forecasts: Mapping[str, CheckedForecast]) -> None:
        ids, date = fixtures.id, fixtures.date[0]
        bankroll, matchday = self._bankroll(int(self._season[ids[0]])), int(self._matchday[ids[0]])
        ledger, rule = bankroll.ledger, bankroll.stake
        self.ledger = ledger
        if matchday not in self._profit:
            self._profit[matchday] = rule, date, np.zeros(len(self.names))
        offers = self.offers(fixtures, forecasts, self.features.pick)
        picked = self._picked(offers, date)
        self.picked.append((ids, np.packbits(picked.reshape(len(self.names), -1), axis=1)))
        if np.count_nonzero(broke := ledger.balance + ledger.at_risk < self.limits.min_stake):
            picked[broke] = False
        if not np.count_nonzero(picked):
            return
        if self.features.stake.names != self.features.pick.names:
            offers = self.offers(fixtures, forecasts, self.features.stake)
        shown = read_only(picked if rule.broadcasts else picked[0])
        amounts = call_plugin(self.stake_label, date, rule.stake, offers, shown, in_units(rule, ledger.balance))
        amounts = checked_array(self.stake_label, amounts, float, picked.shape)
        entries = self.entries[decision.number] = self._entries(offers, ids, amounts, picked, ledger)
        self._open[decision.number] = ledger, matchday, ledger.take(entries)

    def settle(self, step: Settlement) -> None:
        for decision in step.decisions:
            if decision in self._open:
                (ledger, matchday, risked), entries = self._open.pop(decision), self.entries[decision]
                entries.profit[:] = self.prices.profits(entries.strategy_id, entries.offer, entries.stake)
                _, _, profit = self._profit[matchday]
                profit += ledger.pay(entries, risked)
        for matchday in step.matchdays:
            if matchday in self._profit:
                rule, date, profit = self._profit.pop(matchday)
                if type(rule).settled is not Stake.settled:
                    call_plugin(self.stake_label, date, rule.settled, in_units(rule, profit))

    def _picked(self, offers: Offers, date: object) -> Bools:
        """[strategy, match, selection]."""
        answer = call_plugin(self._pick_label, date, self._pick.pick, offers)
        picked: Bools = checked_array(self._pick_label, answer, bool, (len(self.names), *offers.odds.shape))
        picked &= Pick.in_range(self._pick, offers)
        if self.first.forecast:
            picked &= ~np.isnan(offers.probability)
        if self._where:
            picked &= self._where.holds(offers)
        return picked

    def _bankroll(self, season: int) -> Bankroll:
        if season not in self._bankrolls:
            rule = call_plugin(self.stake_label, None, stacked, [each.stake for each in self.strategies])
            bankroll, at_risk = self._start
            self._bankrolls[season] = Bankroll(Ledger(bankroll, len(self.names), at_risk), rule)
        return self._bankrolls[season]

    def _entries(self, offers: Offers, ids: Ints, amounts: Floats, picked: Bools, ledger: Ledger) -> Entries:
        cells = picked.ravel().nonzero()[0]
        asked = amounts.take(cells)
        if np.count_nonzero(asked > 0) < len(cells):
            if np.isnan(asked).any():
                which = offers.fixtures.describe(np.argwhere(picked & np.isnan(amounts))[0, 1])
                raise PluginError(f"{self.stake_label} gave a stake of NaN for {which}. Give 0 for no bet.")
            cells, asked = cells[asked > 0], asked[asked > 0]
        strategy_id, cell = np.divmod(cells, offers.odds.size)
        offer, wanted = self.prices.offer_ids.take(ids, axis=0).take(cell), in_cents(asked)
        allowed, limit = self.limits.allow(
            wanted, self.prices.pays.take(offer), strategy_id, ledger.balance, ledger.at_risk
        )
        stake, risk = self.prices.stakes(offer, allowed)
        if self.prices.selections.lays:
            limit[(risk == 0) & (allowed > 0)] = MIN_STAKE  # too little to lay a cent
        if self.first.forecast:
            probability, edge = offers.probability.take(cell), offers.edge.take(cell)
        else:
            probability = edge = wanted * np.nan  # quicker than np.full
        return Entries(strategy_id, offer, probability, edge, wanted, stake, risk, limit, np.zeros(len(cell)))


def in_units(rule: Stake, cents: Floats) -> Any:
    """An amount for each strategy, as a stake rule is given it."""
    return cents[:, None, None] / 100 if rule.broadcasts else float(cents[0] / 100)


@cache
def _nobodys_forecast(matches: int) -> CheckedForecast:
    return no_forecast(matches)[:]  # indexing makes it read-only


def checked_array(who: str, value: Any, kind: type, shape: tuple[int, ...]) -> Any:
    array: np.ndarray = np.empty(shape, kind)
    try:
        if value is None:
            raise TypeError("it returned None")
        if kind is bool and np.asarray(value).dtype.kind not in "bi":
            raise TypeError("it must be true or false for each, as `offers.edge > 0` is")
        array[...] = value
    except (TypeError, ValueError, OverflowError) as error:
        raise PluginError(f"{who} must give an array that fits offers.odds, of shape {shape[1:]}: {error}") from None
    return array
