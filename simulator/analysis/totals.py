"""Each strategy's bets summed by matchday, from which every figure about money follows."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from ..core.arrays import Bools, Dates, Floats, Ints
from ..core.bets import VOID, Bets
from .bankrolls import LOGGED, Account, Bankrolls
from .level import LevelTotals


class MatchdayTotals:
    """Arrays are [matchday, strategy]; money is in cents. Void bets count toward nothing."""

    def __init__(
        self,
        bets: Bets,
        matches: pd.DataFrame,
        dates: Dates,
        accounts: Mapping[str, Account],
        bankrolls: Sequence[Bankrolls],
    ) -> None:
        """`dates` holds the last of each matchday."""
        self.placed, self.dates, self.names, self._bankrolls = bets, dates, list(accounts), bankrolls
        played_on = matches["date"].to_numpy("datetime64[D]")
        self.seasons = np.maximum.accumulate(matches["season"].to_numpy())[played_on.searchsorted(dates, "right") - 1]
        self.spans = np.split(np.arange(len(dates)), np.flatnonzero(np.diff(self.seasons)) + 1)  # one for each season
        self._shape = (len(dates), len(accounts))
        matchday = dates.searchsorted(played_on)[bets.match]
        self._cell = matchday * len(accounts) + bets.strategy.codes
        self._counted = np.asarray(bets.result != VOID)
        self._stake, self._matches = bets.risk * self._counted, matches
        self.start = np.array([each.start for each in accounts.values()])
        self.resets = np.array([each.reset == "season" for each in accounts.values()], bool)
        self._logged = np.array([each.at == LOGGED for each in accounts.values()], bool)
        self.partial = np.array([each.partial for each in accounts.values()], bool)
        self.bust = np.array([each.bust for each in accounts.values()], object)
        self.bets, self.staked = self.total(self._counted), self.total(self._stake)
        self.profit = self.total(bets.profit)

    def total(self, values: Floats | Bools) -> Floats:
        """Sum a value that each bet has."""
        return np.asarray(np.bincount(self._cell, values, self._shape[0] * self._shape[1]), float).reshape(self._shape)

    @cached_property
    def rows(self) -> Sequence[Ints]:
        """Where each strategy's bets are among the placed ones."""
        counted = np.flatnonzero(self._counted)
        order = np.argsort(self.placed.strategy.codes[counted], kind="stable")
        return np.split(counted[order], self.bets.sum(axis=0).astype(int).cumsum())[:-1]

    @cached_property
    def level(self) -> LevelTotals:
        return LevelTotals.of(self.placed, _without_score(self._matches)[0], self.total)

    @property
    def odds(self) -> Floats:
        return self.total(self.placed.odds * self._counted)

    @property
    def open_bets(self) -> Floats:
        """Those on matches that are still to be played."""
        coming = _without_score(self._matches)[1][self.placed.match] & ~self._counted
        return self.total(np.where(self._logged[self.placed.strategy.codes], np.isnat(self.placed.settled_at), coming))

    @cached_property
    def closing(self) -> tuple[Floats, Floats]:
        """The profit that the closing line expected, and the stakes that have a closing line."""
        clv = self.placed.clv
        known = ~np.isnan(clv)
        return self.total(np.where(known, clv, 0) * self._stake), self.total(known * self._stake)

    @cached_property
    def covered_profit(self) -> Floats:
        """The profit on the bets that have a closing line."""
        return self.total(self.placed.profit * ~np.isnan(self.placed.clv))

    @cached_property
    def path(self) -> tuple[Floats, Floats]:
        """The bankroll after each matchday, and its fall from its peak as a share of the peak."""
        balance, drawdown = np.tile(self.start, (len(self.dates), 1)), np.zeros(self._shape)
        column = {name: number for number, name in enumerate(self.names)}
        for each in self._bankrolls:
            latest = each.dates.searchsorted(self.dates, "right") - 1
            begun = np.flatnonzero(latest >= 0)
            cells = np.ix_(begun, np.array([column[name] for name in each.names]))
            balance[cells], drawdown[cells] = each.balance[latest[begun]], each.drawdown[latest[begun]]
        return balance, drawdown

    @cached_property
    def solvent(self) -> Bools:
        """[season, strategy]: whether it could begin another season after each."""
        ends = self.dates[[span[-1] for span in self.spans]]
        return np.asarray(self.resets | ~(self.bust.astype("datetime64[D]") <= ends[:, None]))


def _without_score(matches: pd.DataFrame) -> tuple[Bools, Bools]:
    """Of the matches with no score: those before their league's latest result, and those still to be played."""
    blank = matches["home_goals"].isna() | matches["away_goals"].isna()
    past = matches["date"] < matches["date"].mask(blank).groupby(matches["league"], observed=True).transform("max")
    return (blank & past).to_numpy(), (blank & ~past).to_numpy()
