"""A strategy's picks, staked again by its own rule and limits, at other bankrolls and in another order.

Amounts are in cents. `days` and `bankrolls` have an entry for each of many histories, which are played side by side.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Protocol

import numpy as np

from ...core.arrays import Bools, Floats, Ints, read_only
from ...core.money import in_cents
from ...core.offers import Offers
from ...core.plugin_errors import PluginError, call_plugin
from ...plugin.rules import Stake
from .batch import StrategyBatch, checked_array, in_units
from .limits import LimitChecker

PROBES = np.array([1, 0.1, 0.6, 1.7, 30, 1000])  # multiples of the starting bankroll at which a rule is asked
BANKROLL_STEPS = 10 ** (np.arange(-8, 33) / 8)  # those at which each matchday's profit is worked out


class Picks:
    """What one strategy picked on each matchday, and how it turned out. One more matchday, `idle`, has no picks."""

    def __init__(self, batch: StrategyBatch, strategy_id: int, offers: Sequence[Offers], picked: Bools) -> None:
        """`offers` are each matchday's, and `picked` is [match, selection] for all the matches of the price list."""
        self.strategy, self.offers, self.who = batch.strategies[strategy_id], offers, batch.stake_label
        self.picked = [read_only(picked[each.fixtures.id]) for each in offers]
        self._prices, self._offer = batch.prices, np.flatnonzero(picked)
        self.counts = np.array([*map(np.count_nonzero, self.picked), 0])
        self.starts, self.idle = self.counts.cumsum() - self.counts, len(offers)
        limits = self.strategy.limits
        self.least_stake = float(LimitChecker([limits]).min_stake[0])
        # With less, the limits would refuse any stake.
        self.least_bankroll = self.least_stake / min(limits.max_bet or 1, limits.max_exposure)

    def ask(self, rule: Any, day: int, bankroll: float) -> Floats:
        """The amounts that a rule wants on one matchday's picks, in units."""
        offers, picked, date = self.offers[day], self.picked[day], self.offers[day].fixtures.date[0]
        shown = picked[None] if rule.broadcasts else picked
        amounts = call_plugin(self.who, date, rule.stake, offers, shown, in_units(rule, np.array([bankroll])))
        return np.asarray(checked_array(self.who, amounts, float, (1, *picked.shape))[0][picked])

    def ask_at(self, rule: Stake, day: int, bankrolls: Floats) -> Floats:
        """The same at several bankrolls, [bankroll, pick], for a rule that remembers nothing."""
        if rule.proportional:
            return np.outer(bankrolls / bankrolls[0], self.ask(rule, day, bankrolls[0]))
        if not rule.broadcasts:
            return np.array([self.ask(rule, day, bankroll) for bankroll in bankrolls])
        offers, picked = self.offers[day], np.broadcast_to(self.picked[day], (len(bankrolls), *self.picked[day].shape))
        amounts = call_plugin(
            self.who, offers.fixtures.date[0], rule.stake, offers, picked, bankrolls[:, None, None] / 100
        )
        return np.asarray(checked_array(self.who, amounts, float, picked.shape)[:, picked[0]])

    def listed(self, days: Ints) -> tuple[Ints, Ints]:
        """Every pick of the matchdays: the history that it is in, and its number."""
        counts = self.counts[days]
        history = np.repeat(np.arange(len(days)), counts)
        return history, np.arange(len(history)) + (self.starts[days] - counts.cumsum() + counts)[history]

    def settle(self, days: Ints, bankrolls: Floats, amounts: Floats) -> tuple[Floats, Floats]:
        """Each history's profit and stakes, given the amount wanted on each listed pick."""
        history, pick = self.listed(days)
        limits = LimitChecker([self.strategy.limits], copies=len(days))
        offer, wanted = self._offer[pick], in_cents(np.fmax(amounts, 0))
        allowed = limits.allow(wanted, self._prices.pays.take(offer), history, bankrolls)[0]
        stakes, risks = self._prices.stakes(offer, allowed)
        profit = self._prices.profits(history, offer, stakes)
        return 1.0 * np.bincount(history, profit, len(days)), 1.0 * np.bincount(history, risks, len(days))


class Staking(Protocol):
    histories: int
    least_bankroll: float  # below which every stake would be refused, where that is known

    def restart(self) -> None:
        """Forget everything, as at the start of a bankroll."""

    def play(self, days: Ints, bankrolls: Floats) -> tuple[Floats, Floats]:
        """Each history's profit and stakes on its next matchday."""


def staking(picks: Picks, start: float, histories: int) -> Staking:
    """The quickest way to run this strategy's rule that gives what the rule itself would."""
    if (line := _linear_stakes(picks, start)) is not None:
        return Tabulated(picks, start, *line, histories)
    if picks.strategy.stake.broadcasts:
        with suppress(PluginError):
            trial = AllAtOnce(picks, 2)
            trial.play(np.full(2, picks.counts.argmax()), np.full(2, start))
            return AllAtOnce(picks, histories)
    return OneByOne(picks, histories)


def _linear_stakes(picks: Picks, start: float) -> tuple[Floats, Floats] | None:
    """For each pick, a and b in amount = a + b × bankroll. None if the rule remembers anything, or is not so simple."""
    untouched = picks.strategy.stake
    rule = call_plugin(picks.who, None, untouched.fresh)
    if type(rule).settled is not Stake.settled:
        return None
    asked: list[Floats] = [np.empty((len(PROBES), 0))]
    for day in np.flatnonzero(picks.counts).tolist():
        asked.append(picks.ask_at(rule, day, PROBES * start))
    if repr(rule.__getstate__()) != repr(untouched.__getstate__()):
        return None
    amounts = np.hstack(asked)
    slope = (amounts[-1] - amounts[0]) / (start * (PROBES[-1] - 1))
    fixed = amounts[0] - slope * start
    return (fixed, slope) if np.allclose(fixed + slope * start * PROBES[:, None], amounts, atol=0.011) else None


class Tabulated:
    """Each matchday is settled once at every level of bankroll, and a history's profit is read between two levels."""

    def __init__(self, picks: Picks, start: float, fixed: Floats, slope: Floats, histories: int) -> None:
        self.histories, self._levels = (
            histories,
            np.floor(BANKROLL_STEPS * start) + np.arange(len(BANKROLL_STEPS)) * (start < 100),
        )
        days, growing = np.arange(picks.idle + 1), slope > 1e-12
        needed = (picks.least_stake / 100 - fixed[growing]) / slope[growing]
        self.least_bankroll = picks.least_bankroll
        if growing.any() and (growing | (fixed < picks.strategy.limits.min_stake)).all():
            self.least_bankroll = max(self.least_bankroll, float(needed.min()))
        columns = [picks.settle(days, np.full(len(days), level), fixed + slope * level) for level in self._levels]
        self._table = np.transpose(columns).swapaxes(0, 1).reshape(2, -1)  # [profit and stakes, matchday × level]
        self._slopes = np.diff(self._table, append=0) / np.tile(np.diff(self._levels, append=np.inf), len(days))

    def restart(self) -> None:
        pass

    def play(self, days: Ints, bankrolls: Floats) -> tuple[Floats, Floats]:
        level = self._levels[1:-1].searchsorted(bankrolls)
        cell, above = days * len(BANKROLL_STEPS) + level, bankrolls - self._levels[level]
        profit, stakes = self._table.take(cell, axis=1) + self._slopes.take(cell, axis=1) * above
        return profit, stakes


class AllAtOnce:
    """One call for all the histories. They are on different matchdays, so this suits a rule that reads no offers."""

    def __init__(self, picks: Picks, histories: int) -> None:
        self._picks, self.histories, self.least_bankroll = picks, histories, picks.least_bankroll
        self.restart()

    def restart(self) -> None:
        self._rule: Any = self._picks.strategy.stake.fresh()

    def play(self, days: Ints, bankrolls: Floats) -> tuple[Floats, Floats]:
        picks, counts = self._picks, self._picks.counts[days]
        picked = np.arange(counts.max())[:, None] < counts[:, None, None]
        amounts = call_plugin(picks.who, None, self._rule.stake, None, picked, bankrolls[:, None, None] / 100)
        profit, stakes = picks.settle(days, bankrolls, checked_array(picks.who, amounts, float, picked.shape)[picked])
        call_plugin(picks.who, None, self._rule.settled, profit[:, None, None] / 100)
        return profit, stakes


class OneByOne:
    """Each history has a rule of its own. This is slow, so there are fewer histories."""

    MOST_HISTORIES = 400

    def __init__(self, picks: Picks, histories: int) -> None:
        self._picks, self.histories = picks, min(histories, self.MOST_HISTORIES)
        self.least_bankroll = picks.least_bankroll

    def restart(self) -> None:
        self._rules: list[Any] = [self._picks.strategy.stake.fresh() for _ in range(self.histories)]

    def play(self, days: Ints, bankrolls: Floats) -> tuple[Floats, Floats]:
        picks = self._picks
        asked = [picks.ask(self._rules[at], days[at], bankrolls[at]) for at in np.flatnonzero(picks.counts[days])]
        profit, stakes = picks.settle(days, bankrolls, np.concatenate([[], *asked]))
        for at in np.flatnonzero(days != picks.idle):
            rule = self._rules[at]
            call_plugin(picks.who, None, rule.settled, in_units(rule, profit[at, None]))
        return profit, stakes
