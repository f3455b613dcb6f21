"""Each strategy's bets summed by matchday, from which every figure about money follows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..core.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Account:
    """The terms that a strategy bet on."""

    forecast: str | None
    odds: str
    at: str
    matchday: str
    commission: float
    haircut: float
    starting_bankroll: float
    reset: str
    min_stake: float
    priced: float  # the share of the matches that its bookmaker quoted
    until: str  # the date of the last match that it could bet on
    partial: bool = False  # in a comparison: its bankroll also moved on matches that are left out

    @property
    def stale_prices(self) -> bool:
        """Early prices are recorded once a round, so betting date by date may use results that came after them."""
        return self.matchday == "date" and self.at == "early"


class Daily:
    """Arrays are [matchday, strategy]; money is in cents. Void bets count toward nothing."""

    def __init__(self, bets: pd.DataFrame, matches: pd.DataFrame, accounts: Sequence[Account]) -> None:
        self._bets = bets
        matchday = matches["matchday"].to_numpy()
        last = np.flatnonzero(np.diff(matchday, append=matchday[-1] + 1))
        self.dates = matches["date"].to_numpy()[last]
        self.seasons = np.maximum.accumulate(matches["season"].to_numpy())[last]
        self.spans = np.split(np.arange(len(last)), np.flatnonzero(np.diff(self.seasons)) + 1)  # one for each season
        self._shape = (len(last), len(accounts))
        self._cell = matchday[bets["match"].to_numpy()] * len(accounts) + bets["strategy"].cat.codes.to_numpy()
        self._counted = (bets["result"] != "void").to_numpy()
        self._stake = np.rint(bets["stake"].to_numpy() * 100) * self._counted
        self.start = np.floor(np.round(np.array([each.starting_bankroll for each in accounts]) * 100, 3))
        self.resets = np.array([each.reset == "season" for each in accounts], bool)
        self.partial = np.array([each.partial for each in accounts], bool)
        self._until = np.array([each.until for each in accounts], "datetime64[D]")
        # A few cents shared among a matchday's bets round down to nothing, and would never be lost.
        self.bust_below = np.maximum(np.round([each.min_stake * 100 for each in accounts], 3), self.start / 1000)
        self.bets, self.staked = self.total(self._counted), self.total(self._stake)
        self.profit = self.total(np.rint(bets["profit"].to_numpy() * 100))

    def total(self, values: Floats | Bools) -> Floats:
        """Sum a value that each bet has."""
        return np.bincount(self._cell, values, self._shape[0] * self._shape[1]).astype(float).reshape(self._shape)

    @cached_property
    def rows(self) -> Sequence[Ints]:
        """Where each strategy's bets are in the table of bets."""
        counted = np.flatnonzero(self._counted)
        order = np.argsort(self._bets["strategy"].cat.codes.to_numpy()[counted], kind="stable")
        return np.split(counted[order], self.bets.sum(axis=0).astype(int).cumsum())[:-1]

    @cached_property
    def wanted(self) -> Floats:
        """The stakes before any limit."""
        return self.total(np.rint(self._bets["wanted"].to_numpy() * 100) * self._counted)

    @cached_property
    def level_profit(self) -> Floats:
        """In units, had every stake been 1."""
        return self.total(self._bets["level_profit"].to_numpy())

    @cached_property
    def closing(self) -> tuple[Floats, Floats]:
        """The profit that the closing line expected, and the stakes that have a closing line."""
        clv = self._bets["clv"].to_numpy()
        known = ~np.isnan(clv)
        return self.total(np.where(known, clv, 0) * self._stake), self.total(known * self._stake)

    @cached_property
    def covered_profit(self) -> Floats:
        """The profit on the bets that have a closing line."""
        return self.total(np.rint(self._bets["profit"].to_numpy() * 100) * self._bets["clv"].notna().to_numpy())

    @cached_property
    def path(self) -> tuple[Floats, Floats]:
        """The bankroll after each matchday, and its fall from its peak as a share of the peak."""
        balance, drawdown = np.empty(self._shape), np.empty(self._shape)
        for strategies, spans in ((~self.resets, [np.arange(len(self.dates))]), (self.resets, self.spans)):
            for span in spans:
                cells, start = np.ix_(span, strategies), self.start[strategies]
                # Only a comparison on part of a run's matches could go below 0.
                balance[cells] = running = np.maximum(start + self.profit[cells].cumsum(axis=0), 0)
                drawdown[cells] = 1 - running / np.maximum(np.maximum.accumulate(running), start)
        # In a sweep over seasons, a bankroll is not reset for a season that its variant does not play.
        last = np.minimum(self.dates.searchsorted(self._until), len(self.dates) - 1)
        held = np.minimum(np.arange(len(self.dates))[:, None], last)
        return np.take_along_axis(balance, held, axis=0), drawdown

    @cached_property
    def opening(self) -> Floats:
        """The bankroll before each matchday."""
        opening = np.vstack([self.start, self.path[0][:-1]])
        opening[np.ix_([span[0] for span in self.spans], self.resets)] = self.start[self.resets]
        return opening

    def bust(self) -> list[str | None]:
        """When each strategy was first left with less than the least stake, or than a thousandth of its start."""
        broke = (self.path[0] < self.bust_below) & ~self.partial
        return [str(self.dates[days.argmax()])[:10] if days.any() else None for days in broke.T]
