"""The result of a run."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from ..data.dataset import Note
from .cautions import cautions
from .daily import Account, Daily
from .forecasts import Scoreboard
from .fragility import fragility
from .selection import Contest, Selection, select
from .strategies import bankroll_table, figures, judgement

__all__ = ["Account", "Run"]


@dataclass(frozen=True, repr=False, eq=False)
class Run:
    """`summary`, `scores`, `bets`, `bankroll`, `forecasts` and `matches` are DataFrames."""

    name: str
    matches: pd.DataFrame  # those of the betting seasons; other tables point to them by their `match` column
    forecasts: pd.DataFrame
    bets: pd.DataFrame
    refused: pd.DataFrame
    accounts: dict[str, Account]
    explain: dict[str, list[dict[str, Any]]]  # for each forecaster, dated rules, rankings, settings and weights
    notes: list[Note]  # what was set aside in the data
    scenario: dict[str, Any]
    manifest: dict[str, Any]
    variants: pd.DataFrame | None = None  # of a sweep: strategy, base (its name as written), forecaster, each swept key
    remarks: list[str] = field(default_factory=list)  # on how the runs of a comparison were matched

    @cached_property
    def daily(self) -> Daily:
        return Daily(self.bets, self.matches, list(self.accounts.values()))

    @cached_property
    def scoreboard(self) -> Scoreboard:
        return Scoreboard(self.forecasts, self.matches)

    @cached_property
    def figures(self) -> pd.DataFrame:
        """`summary` without the resampling."""
        return figures(self.daily, list(self.accounts))

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each strategy."""
        return self.figures.join(judgement(self.daily, self.bets, self.accounts)).assign(
            **fragility(self.daily, self.bets)
        )

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each forecaster."""
        return self.scoreboard.table

    @cached_property
    def bankroll(self) -> pd.DataFrame:
        """A row for each strategy after each matchday."""
        return bankroll_table(self.daily, list(self.accounts))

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
        contest = (
            Contest.of_strategies(self.daily, columns)
            if by_strategy
            else Contest.of_forecasters(self.scoreboard, columns)
        )
        return select(contest, self.daily) if len(contest.names) > 1 else None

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
        strategies = self.summary[["bets", "yield", "roi", "final_bankroll", "max_drawdown", "clv", "verdict"]]
        scores = self.scores[["matches", "rps", "log_loss", "market_rps", "rps_gap"]]
        tables = [table.round(4).to_string(max_rows=30) for table in (strategies, scores) if len(table)]
        return "\n\n".join([self.name, *tables, *self.warnings])
