"""The result of a run."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..core.arrays import Dates
from ..data.dataset import Note
from .bankrolls import Account, Bankrolls
from .cautions import cautions
from .daily import Daily
from .forecasts import Scoreboard
from .ruin import CHANCES, Risk
from .selection import Contest, Selection, select
from .strategies import bankroll_table, doubts, figures, p_values, with_verdicts


@dataclass(frozen=True, repr=False, eq=False)
class Run:
    """`summary`, `scores`, `bets`, `bankroll`, `forecasts` and `matches` are DataFrames."""

    name: str
    matches: pd.DataFrame  # those of the betting seasons; other tables point to them by their `match` column
    forecasts: pd.DataFrame
    bets: pd.DataFrame
    refused: pd.DataFrame
    accounts: dict[str, Account]
    bankrolls: list[Bankrolls]
    explain: dict[str, list[dict[str, Any]]]  # for each forecaster, dated rules, rankings, settings and weights
    notes: list[Note]  # what was set aside in the data
    scenario: dict[str, Any]
    manifest: dict[str, Any]
    variants: pd.DataFrame | None = None  # of a sweep: strategy, base (its name as written), forecaster, each swept key
    remarks: list[str] = field(default_factory=list)  # on how the runs of a comparison were matched
    suspicions: dict[str, str] = field(default_factory=dict)  # why a forecaster is thought to have seen the future
    risks: dict[str, Risk] = field(default_factory=dict)  # by strategy, from its own run

    @cached_property
    def daily(self) -> Daily:
        """On the matchdays that all the strategies have in common, on which they are set side by side."""
        return Daily(self.bets, self.matches, last_dates(self.matches), self.accounts, self.bankrolls)

    @cached_property
    def _own_matchdays(self) -> list[Daily]:
        """A strategy's own figures must not depend on what it is set beside."""
        if all(np.array_equal(each.dates, self.daily.dates) for each in self.bankrolls):
            return [self.daily]
        found = []
        for each in self.bankrolls:
            bets = self.bets[self.bets["strategy"].isin(each.names)]
            bets = bets.assign(strategy=bets["strategy"].cat.set_categories(each.names))
            accounts = {name: self.accounts[name] for name in each.names}
            found.append(Daily(bets, self.matches, each.dates, accounts, [each]))
        return found

    @cached_property
    def scoreboard(self) -> Scoreboard:
        return Scoreboard(self.forecasts, self.matches)

    @cached_property
    def figures(self) -> pd.DataFrame:
        """`summary` without the resampling."""
        table = pd.concat(map(figures, self._own_matchdays)).loc[list(self.accounts)]
        return table.assign(
            suspicious=np.array([each.forecast in self.suspicions for each in self.accounts.values()], bool)
        )

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """`summary` without the risks."""
        table = self.figures.join(pd.concat(map(doubts, self._own_matchdays))).assign(p_value=p_values(self.daily))
        stale = np.array([each.stale_prices for each in self.accounts.values()], bool)
        return with_verdicts(table, trusted=~stale & ~table["suspicious"].to_numpy())

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each strategy."""
        risks = pd.DataFrame([each.chances for each in self.risks.values()], list(self.risks), CHANCES, float)
        return self.verdicts.join(risks).assign(prices=[each.prices for each in self.accounts.values()])

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each forecaster."""
        table = self.scoreboard.table
        return table.assign(suspicious=table.index.isin(self.suspicions))

    @cached_property
    def bankroll(self) -> pd.DataFrame:
        """A row for each strategy after each of its matchdays."""
        strategy = pd.CategoricalDtype(pd.Index(self.accounts, dtype=str))
        tables = [bankroll_table(each).astype({"strategy": strategy}) for each in self._own_matchdays]
        return pd.concat(tables, ignore_index=True)

    @cached_property
    def sweep(self) -> pd.DataFrame | None:
        """A row for each variant of a sweep, with its values and figures."""
        if self.variants is None or self.variants.empty:
            return self.variants
        table = self.variants.join(self.summary, on="strategy") if self._strategies_vary else self.variants
        return table.join(self.scores[["rps", "log_loss", "rps_gap"]], on="forecaster") if len(self.scores) else table

    @cached_property
    def selection(self) -> Selection | None:
        """What picking the best is worth: among the variants of a sweep, or everything in a comparison."""
        by_strategy = self._strategies_vary
        names = list(self.accounts) if by_strategy else self.scoreboard.names
        if "runs" in self.scenario:
            entered = set(names)
        elif self.variants is not None and len(self.variants):
            entered = set(self.variants["strategy" if by_strategy else "forecaster"])
        else:
            return None
        columns = {name: column for column, name in enumerate(names) if name in entered}
        suspected = (self.figures if by_strategy else self.scores)["suspicious"].to_numpy()
        trusted = {name: column for name, column in columns.items() if not suspected[column]}
        if len(columns) < 2 or not trusted:
            return None
        if by_strategy:
            return select(Contest.of_strategies(self.daily, trusted), self.daily)
        contest = Contest.of_forecasters(self.scoreboard, trusted)
        return select(contest, self.daily) if contest.names else None

    @property
    def _strategies_vary(self) -> bool:
        return (
            bool(self.accounts)
            if self.variants is None or self.variants.empty
            else bool(self.variants["strategy"].count())
        )

    @cached_property
    def warnings(self) -> list[str]:
        """What a reader must know before trusting the figures."""
        return [*cautions(self), *self.remarks]

    def __repr__(self) -> str:
        strategies = self.summary[
            ["bets", "yield", "roi", "final_bankroll", "max_drawdown", "clv", "verdict", "prices"]
        ]
        scores = self.scores[["matches", "rps", "log_loss", "market_rps", "rps_gap"]]
        tables = [table.round(4).to_string(max_rows=30) for table in (strategies, scores) if len(table)]
        return "\n\n".join([self.name, *tables, *self.warnings])


def last_dates(matches: pd.DataFrame) -> Dates:
    """Of each matchday."""
    matchday = matches["matchday"].to_numpy()
    return matches["date"].to_numpy("datetime64[D]")[np.diff(matchday, append=matchday[-1] + 1) > 0]
