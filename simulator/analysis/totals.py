"""Each strategy's bets summed by matchday, from which every figure about money follows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..core.arrays import Bools, Dates, Floats, Ints, slice_if_possible
from ..core.bets import VOID, Bets
from .bankrolls import LOGGED, Account, Bankrolls
from .condensed import Condensed
from .level import LevelTotals

MONEY = ("staked", "profit", "odds", "open_bets", "closing_profit", "covered", "covered_profit")
TOP_BETS = 5  # bets, without which a yield is also given


class MatchdayTotals:
    """Arrays are [matchday, strategy]; money is in cents. Void bets count toward nothing.

    The totals of a `condensed` strategy are read from there, whether or not its bets are at hand.
    """

    def __init__(
        self,
        bets: Bets,
        matches: pd.DataFrame,
        dates: Dates,
        accounts: Mapping[str, Account],
        bankrolls: Sequence[Bankrolls],
        condensed: Sequence[Condensed] = (),
    ) -> None:
        """`dates` holds the last of each matchday."""
        self.placed, self.dates, self.names, self._bankrolls = bets, dates, list(accounts), bankrolls
        self._matches, self._accounts, self._condensed = matches, accounts, condensed
        self._index = pd.Index(self.names)
        played_on = matches["date"].to_numpy("datetime64[D]")
        self.seasons = np.maximum.accumulate(matches["season"].to_numpy())[played_on.searchsorted(dates, "right") - 1]
        self.spans = np.split(np.arange(len(dates)), np.flatnonzero(np.diff(self.seasons)) + 1)  # one for each season
        self._shape = (len(dates), len(accounts))
        self._cell = bets.strategy.codes * np.intp(len(dates)) + dates.searchsorted(played_on)[bets.match]
        self._counted = np.asarray(bets.result != VOID)
        self.start = np.array([each.start for each in accounts.values()])
        self.resets = np.array([each.reset == "season" for each in accounts.values()], bool)
        self._logged = np.array([each.at == LOGGED for each in accounts.values()], bool)
        self.partial = np.array([each.partial for each in accounts.values()], bool)
        self.bust = np.array([each.bust for each in accounts.values()], object)

    def subset(self, names: list[str], dates: Dates | None = None) -> "MatchdayTotals":
        """Those of some strategies, perhaps on their own matchdays."""
        wanted, bets = set(names), self.placed[self.placed.strategy.isin(names)]
        return MatchdayTotals(
            replace(bets, strategy=bets.strategy.set_categories(pd.Index(names, dtype=str))),
            self._matches,
            self.dates if dates is None else dates,
            {name: self._accounts[name] for name in names},
            [each for each in self._bankrolls if not wanted.isdisjoint(each.names)],
            [each for each in self._condensed if not wanted.isdisjoint(each.names)],
        )

    def blocks(self, own_matchdays: bool = False) -> Iterator["MatchdayTotals"]:
        """All the strategies, in any order, and no more at a time than fit in memory."""
        alike = not own_matchdays or all(np.array_equal(each.dates, self.dates) for each in self._bankrolls)
        if alike and not self._condensed:
            yield self
        else:
            for each in self._bankrolls:
                names = [name for name in each.names if name in self._accounts]
                yield self.subset(names, each.dates if own_matchdays else None)

    def condensed(self) -> Condensed:
        sums = {name: getattr(self, name) for name in MONEY}
        sums |= {f"level.{name}": each for name, each in vars(self.level).items()}
        return Condensed.of(self.names, self.dates, sums, self.bet_by_bet)

    def _columns(self, names: Sequence[str]) -> tuple[Ints, Ints]:
        """Of the strategies that are both here and among the names: their positions in each."""
        ours = self._index.get_indexer(pd.Index(names))
        return ours[ours >= 0], np.flatnonzero(ours >= 0)

    @cached_property
    def _in_condensed(self) -> list[tuple[Condensed, tuple[Ints, Ints]]]:
        return [(each, self._columns(each.names)) for each in self._condensed]

    def _with_condensed(self, name: str, sums: Floats) -> Floats:
        for each, (ours, theirs) in self._in_condensed:
            if each.names == self.names:
                return each.regrouped(name, self.dates, theirs)
            sums[:, ours] = each.regrouped(name, self.dates, theirs)
        return sums

    def _sum(self, name: str, values: Floats | Bools) -> Floats:
        return self._with_condensed(name, self.total(values if self._counted.all() else values * self._counted))

    def total(self, values: Floats | Bools) -> Floats:
        """Sum a value that each bet has."""
        if not values.any():
            return np.zeros(self._shape, order="F")
        sums = np.bincount(self._cell, values, self._shape[0] * self._shape[1])
        return np.asarray(sums, float).reshape(self._shape, order="F")

    @cached_property
    def rows(self) -> Sequence[Ints]:
        """Where each strategy's bets are among the placed ones."""
        counted = np.flatnonzero(self._counted)
        order = np.argsort(self.placed.strategy.codes[counted], kind="stable")
        return np.split(
            counted[order], np.bincount(self.placed.strategy.codes[counted], minlength=len(self.names)).cumsum()
        )[:-1]

    @cached_property
    def level(self) -> LevelTotals:
        sealed = np.array([each.sealed for each in self._accounts.values()], bool)[self.placed.strategy.codes]
        # A void bet on a match that has a result needed more of the score than is known.
        unscored = _without_score(self._matches)[0] | (self._matches["result"] != VOID).to_numpy()
        own = LevelTotals.of(self.placed, unscored, self.total, sealed)
        return LevelTotals(**{name: self._with_condensed(f"level.{name}", each) for name, each in vars(own).items()})

    @cached_property
    def bets(self) -> Floats:
        return self._with_condensed("level.bets", self.total(self._counted))

    @cached_property
    def staked(self) -> Floats:
        return self._sum("staked", self.placed.risk)

    @cached_property
    def profit(self) -> Floats:
        return self._sum("profit", self.placed.profit)

    @property
    def odds(self) -> Floats:
        return self._sum("odds", self.placed.odds)

    @property
    def open_bets(self) -> Floats:
        """Those on matches that are still to be played."""
        coming = _without_score(self._matches)[1][self.placed.match] & ~self._counted
        unsettled = np.where(self._logged[self.placed.strategy.codes], np.isnat(self.placed.settled_at), coming)
        return self._with_condensed("open_bets", self.total(unsettled))

    @cached_property
    def closing_profit(self) -> Floats:
        """The profit that the closing line expected."""
        return self._sum("closing_profit", np.where(np.isnan(self.placed.clv), 0, self.placed.clv) * self.placed.risk)

    @cached_property
    def covered(self) -> Floats:
        """The stakes that have a closing line."""
        return self._sum("covered", self.placed.risk * ~np.isnan(self.placed.clv))

    @property
    def clv_sums(self) -> tuple[Floats, Floats]:
        """The two sums whose ratio is the CLV."""
        return self.closing_profit, self.covered

    @cached_property
    def covered_profit(self) -> Floats:
        """The profit on the bets that have a closing line."""
        return self._sum("covered_profit", self.placed.profit * ~np.isnan(self.placed.clv))

    @cached_property
    def bet_by_bet(self) -> dict[str, Floats]:
        """For each strategy, the figures that its totals do not give. `won` is the profit of its winning bets."""
        found = {
            "won": self.total(np.maximum(self.placed.profit, 0)).sum(axis=0),
            "longest_losing_run": np.array([_longest_run(self.placed.level_profit[rows]) for rows in self.rows], float),
            "yield_without_best": np.array(
                [_without_best(self.placed.profit[rows], self.placed.risk[rows]) for rows in self.rows]
            ),
        }
        for each, (ours, theirs) in self._in_condensed:
            for name, values in found.items():
                values[ours] = each.figures[name][theirs]
        return found

    @cached_property
    def balance_and_drawdown(self) -> tuple[Floats, Floats]:
        """The bankroll after each matchday, and its fall from its peak as a share of the peak."""
        balance, drawdown = np.empty(self._shape), np.zeros(self._shape)
        balance[:] = self.start
        for each in self._bankrolls:
            latest, (ours, theirs) = each.dates.searchsorted(self.dates, "right") - 1, self._columns(each.names)
            begun, here = latest.searchsorted(0), slice_if_possible(ours) if (np.diff(ours) > 0).all() else ours
            for table, own in ((balance, each.balance), (drawdown, each.drawdown)):
                table[begun:, here] = own[latest[begun:]].take(theirs, axis=1)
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


def _longest_run(profit: Floats) -> int:
    """Of losses. A push neither adds to a run nor ends it."""
    decided = profit[profit != 0]
    return int(np.diff(np.flatnonzero(decided > 0), prepend=-1, append=len(decided)).max()) - 1


def _without_best(profit: Floats, risk: Floats) -> float:
    """The yield. Of equal bets the earliest are left out, so that it does not depend on the sorting routine."""
    if len(profit) <= TOP_BETS:
        return np.nan
    near = np.flatnonzero(profit >= np.partition(profit, -TOP_BETS)[-TOP_BETS])
    best = near[np.argsort(-profit[near], kind="stable")[:TOP_BETS]]
    return float((profit.sum() - profit[best].sum()) / (risk.sum() - risk[best].sum()))
