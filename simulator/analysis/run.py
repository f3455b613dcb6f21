"""The result of a run."""

import warnings
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..core.bets import Bets
from ..core.dataset import Note
from .bankrolls import Account, Bankrolls, last_dates
from .cautions import ALL_BETS, cautions
from .condensed import Condensed
from .forecasts import ForecastScores
from .goal_markets import goal_scores
from .ruin import CHANCES, RuinEstimate
from .strategies import bankroll_table, figures, intervals, ranked
from .totals import MatchdayTotals
from .verdicts import reasons_barred, with_verdicts
from .walk_forward import Candidates, Choosing, WalkForward, select

if TYPE_CHECKING:
    from ..report.notebook import Charts


@dataclass(frozen=True, repr=False, eq=False)
class Run:
    """The result of a backtest, a sweep or a comparison. Print it, or show it in a notebook, for its verdicts.

    Most readers want `summary`, `scores`, `bets` and `bankroll`, which are DataFrames, and `warnings`.

    Attributes:
        name: The scenario's.
        matches: A row for each match of the betting seasons. Other tables point to it by their `match` column.
        forecasts: A row for each forecaster and match.
        all_bets: Every bet that was asked for, the refused ones too, as columns in cents.
        accounts: Each strategy's terms.
        bankrolls: The ledger's balances after each matchday.
        explain: For each forecaster, its dated rules, rankings, settings and weights.
        notes: What was set aside in the data.
        scenario: With every default filled in.
        manifest: The hashes of the data, and the versions of the libraries.
        variants: Of a sweep: each one's strategy, its name as written (`base`), its forecaster and its swept values.
        remarks: Warnings that cannot be worked out from the tables.
        suspicions: Why each suspected forecaster is thought to have seen the future.
        risks: Each strategy's resampled bankrolls.
        condensed: Of a large sweep: totals by matchday, in place of most variants' bets.
    """

    name: str
    matches: pd.DataFrame
    forecasts: pd.DataFrame
    all_bets: Bets
    accounts: dict[str, Account]
    bankrolls: list[Bankrolls]
    explain: dict[str, list[dict[str, Any]]]
    notes: list[Note]
    scenario: dict[str, Any]
    manifest: dict[str, Any]
    variants: pd.DataFrame | None = None
    remarks: list[str] = field(default_factory=list)
    suspicions: dict[str, str] = field(default_factory=dict)
    risks: dict[str, RuinEstimate] = field(default_factory=dict)
    condensed: list[Condensed] = field(default_factory=list)

    @cached_property
    def placed(self) -> Bets:
        """The bets that no limit refused, as columns in cents."""
        return self.all_bets if self.all_bets.risk.all() else self.all_bets[self.all_bets.risk > 0]

    @cached_property
    def bets(self) -> pd.DataFrame:
        """A row for each bet that was placed, except those of the strategies in `left_out`."""
        if self.left_out:
            warnings.warn(f"Only the bets of {len(self.listed):,} strategies are kept. {ALL_BETS}", stacklevel=3)
        return self.placed.to_frame(self.matches)

    @cached_property
    def refused(self) -> pd.DataFrame:
        """A row for each bet that a limit refused."""
        return self.all_bets[self.all_bets.risk == 0].to_frame(self.matches)

    @cached_property
    def totals(self) -> MatchdayTotals:
        """On the matchdays that all the strategies have in common, on which they are set side by side."""
        return MatchdayTotals(
            self.placed, self.matches, last_dates(self.matches), self.accounts, self.bankrolls, self.condensed
        )

    @cached_property
    def left_out(self) -> list[str]:
        """The strategies of a large sweep that have no rows in `bets`, `refused` and `bankroll`."""
        shown = set(self.all_bets.strategy.unique())
        return [name for each in self.condensed for name in each.names if name not in shown]

    @cached_property
    def listed(self) -> list[str]:
        """The other strategies."""
        left_out = set(self.left_out)
        return [name for name in self.accounts if name not in left_out]

    @cached_property
    def forecast_scores(self) -> ForecastScores:
        """Each forecaster's losses match by match, from which `scores` comes."""
        return ForecastScores(self.forecasts, self.matches)

    @cached_property
    def figures(self) -> pd.DataFrame:
        """`summary` without the resampling."""
        return pd.concat(map(self._figures, self.totals.blocks(own_matchdays=True))).loc[list(self.accounts)]

    def _figures(self, totals: MatchdayTotals) -> pd.DataFrame:
        accounts = [self.accounts[name] for name in totals.names]
        suspicious = np.array([bool(each.suspicion) or each.forecast in self.suspicions for each in accounts], bool)
        stale, sealed = (
            np.array([getattr(each, key) for each in accounts], bool) for key in ("stale_prices", "sealed")
        )
        return figures(totals).assign(
            suspicious=suspicious, barred=reasons_barred(totals.level, suspicious, stale, sealed)
        )

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """`summary` without the risks. Only the correction for all that was tried depends on the other strategies."""
        table = self.figures.join(pd.concat(map(intervals, self.totals.blocks(own_matchdays=True))))
        order = [name for each in self.totals.blocks() for name in each.names]
        return with_verdicts(table.loc[order], (each.level for each in self.totals.blocks())).loc[table.index]

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each strategy."""
        risks = pd.DataFrame([each.chances for each in self.risks.values()], list(self.risks), CHANCES, float)
        return self.verdicts.join(risks).assign(prices=[each.prices for each in self.accounts.values()])

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each forecaster."""
        table = self.forecast_scores.table
        return table.assign(suspicious=table.index.isin(self.suspicions))

    @cached_property
    def goal_scores(self) -> pd.DataFrame:
        """A row for each forecaster and market on goals. Empty unless the scenario names such a market."""
        return goal_scores(self.forecasts)

    @cached_property
    def bankroll(self) -> pd.DataFrame:
        """A row for each strategy, except those in `left_out`, after each of its matchdays."""
        strategy = pd.CategoricalDtype(pd.Index(self.accounts, dtype=str))
        totals = self.totals.subset(self.listed) if self.left_out else self.totals
        tables = [bankroll_table(each).astype({"strategy": strategy}) for each in totals.blocks(own_matchdays=True)]
        return pd.concat(tables, ignore_index=True)

    @cached_property
    def sweep(self) -> pd.DataFrame | None:
        """A row for each variant of a sweep, with its values and figures."""
        if self.variants is None or self.variants.empty:
            return self.variants
        table = self.variants.join(self.summary, on="strategy") if self._strategies_vary else self.variants
        return table.join(self.scores[["rps", "log_loss", "rps_gap"]], on="forecaster") if len(self.scores) else table

    def candidates(self, entered: Collection[str], rule: Choosing) -> Candidates | None:
        """Those of some strategies that a choice can fall on. None if there is nothing to choose between."""
        trusted = _trusted(entered, list(self.accounts), self.figures["suspicious"])
        if not self.figures["bets"].iloc[list(trusted.values())].any():
            return None
        return Candidates.of_strategies(self.totals, list(trusted), rule)

    @cached_property
    def selection(self) -> WalkForward | None:
        """What picking the best is worth: among the variants of a sweep, or everything in a comparison."""
        by_strategy = self._strategies_vary
        if "runs" in self.scenario:
            entered = set(self.accounts if by_strategy else self.forecast_scores.names)
        elif self.variants is not None and len(self.variants):
            entered = set(self.variants["strategy" if by_strategy else "forecaster"])
        else:
            return None
        if not by_strategy:
            trusted = _trusted(entered, self.forecast_scores.names, self.scores["suspicious"])
            forecasters = Candidates.of_forecasters(self.forecast_scores, trusted, self.totals)
            return select(forecasters, self.totals) if forecasters.names else None
        if not (candidates := self.candidates(entered, Choosing(**self.scenario.get("choose") or {}))):
            return None
        return select(candidates, self.totals, ranked(self.verdicts.loc[candidates.names].query("bets > 0")).index[0])

    @property
    def _strategies_vary(self) -> bool:
        if self.variants is None or self.variants.empty:
            return bool(self.accounts)
        return bool(self.variants["strategy"].count())

    def leaks(self, strategies: bool = True) -> list[str]:
        """A sentence on each forecaster, and on any other `strategies`, thought to have seen the future."""
        found = list(self.suspicions.items())
        for name, each in self.accounts.items():
            if strategies and each.suspicion and each.forecast not in self.suspicions:
                found.append((name, each.suspicion))
        return [f"'{name}' {reason}." for name, reason in found]

    @cached_property
    def warnings(self) -> list[str]:
        """What a reader must know before trusting the figures."""
        return [*cautions(self), *self.remarks]

    def plot(self, strategy: str | None = None, beside: str | None = None) -> "Charts":
        """The report's charts, which a notebook displays. Elsewhere, `save` them as a page.

        Args:
            strategy: The name of the one to open on. Default: the first in the league table.
            beside: The name of a second, to draw with it.
        """
        from ..report.notebook import Charts

        return Charts(self, strategy, beside)

    def _repr_html_(self) -> str:
        from ..report.notebook import verdict_table

        return verdict_table(self)

    def __repr__(self) -> str:
        strategies = self.summary[
            ["bets", "yield", "roi", "final_bankroll", "max_drawdown", "clv", "expected_yield", "verdict", "prices"]
        ]
        scores = self.scores[["matches", "rps", "log_loss", "market_rps", "rps_gap"]]
        tables = [table.round(4).to_string(max_rows=30) for table in (strategies, scores) if len(table)]
        return "\n\n".join([self.name, *tables, *self.warnings])


def _trusted(entered: Collection[str], names: list[str], suspected: "pd.Series[bool]") -> dict[str, int]:
    """The column of each that is entered and not suspected. One alone is no choice."""
    columns = {name: column for column, name in enumerate(names) if name in entered}
    leaks = set(suspected.index[suspected])
    return {name: column for name, column in columns.items() if len(columns) > 1 and name not in leaks}
