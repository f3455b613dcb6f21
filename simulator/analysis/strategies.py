"""How each strategy did."""

import numpy as np
import pandas as pd

from ..core.arrays import Floats
from .bootstrap import Bootstrap, ratio
from .totals import MatchdayTotals
from .verdicts import MIN_BETS, expectations


def figures(totals: MatchdayTotals) -> pd.DataFrame:
    bets, staked, profit = (values.sum(axis=0) for values in (totals.bets, totals.staked, totals.profit))
    expected, covered = (values.sum(axis=0) for values in totals.clv_sums)
    balance, drawdown = totals.balance_and_drawdown
    columns = {
        "bets": bets.astype(int),
        "staked": staked / 100,
        "profit": profit / 100,
        "yield": ratio(profit, staked),
        "roi": ratio(profit, totals.start),
        "final_bankroll": balance[-1] / 100,
        "max_drawdown": drawdown.max(axis=0),
        "clv": ratio(expected, covered),
        "clv_coverage": ratio(covered, staked),
        "level_yield": ratio(totals.level.profit.sum(axis=0), bets),
        "strike_rate": ratio(totals.level.wins.sum(axis=0), bets),
        "average_odds": ratio(totals.odds.sum(axis=0), bets),
        "open_bets": totals.open_bets.sum(axis=0).astype(int),
        "bust": pd.Series(totals.bust, totals.names, object),
    }
    for name in ("roi", "final_bankroll", "max_drawdown"):
        columns[name] = np.where(totals.partial, np.nan, columns[name])
    return pd.DataFrame(columns, index=pd.Index(totals.names, name="strategy"))


def intervals(totals: MatchdayTotals) -> pd.DataFrame:
    """The expected yield, the intervals, how fragile a profit is, and the losing runs."""
    bootstrap, columns = Bootstrap(len(totals.dates)), {}
    for name, sums in {"yield": (totals.profit, totals.staked), "clv": totals.clv_sums}.items():
        columns[f"{name}_low"], columns[f"{name}_high"] = bootstrap.interval(*sums)
    table = expectations(totals.level).assign(**columns, **fragility(totals), **losing_runs(totals))
    return table.set_axis(pd.Index(totals.names, name="strategy"))


def losing_runs(totals: MatchdayTotals) -> dict[str, Floats]:
    """The most losses in a row, and what chance alone would give.

    Of n bets that each lose with chance q, the longest run is under k with chance about exp(−n (1 − q) qᵏ).
    """
    wins, losses = totals.level.wins.sum(axis=0), totals.level.losses.sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        usual, rare = (np.log(wins / -np.log(share)) / np.log1p(wins / losses) for share in (0.5, 0.95))
    return {
        "longest_losing_run": totals.bet_by_bet["longest_losing_run"],
        "losing_run_by_chance": np.where(wins > 0, np.minimum(np.floor(usual), losses), np.nan),
        "losing_run_by_chance_high": np.where(wins > 0, np.minimum(np.floor(rare), losses), np.nan),
    }


def ranked(summary: pd.DataFrame) -> pd.DataFrame:
    """Best first. A bust or a short record goes low, however lucky its picks were, and a suspected leak goes last."""
    keys = summary.assign(
        trusted=~summary["suspicious"],
        edge=summary["verdict"] == "edge",
        sound=(summary["bets"] >= MIN_BETS) & summary["bust"].isna(),
        expected=summary["expected_yield"].round(10),  # so that the same bets tie, whatever the order of summing
    )
    return summary.loc[keys.sort_values(["trusted", "edge", "sound", "expected", "profit"], ascending=False).index]


def bankroll_table(totals: MatchdayTotals) -> pd.DataFrame:
    names = totals.names
    profit, (balance, drawdown) = totals.profit.cumsum(axis=0), totals.balance_and_drawdown
    columns = {
        "bankroll": balance / 100,
        "yield": ratio(profit, totals.staked.cumsum(axis=0)),
        "roi": ratio(profit, totals.start),
        "drawdown": drawdown,
    }
    strategy = pd.Categorical.from_codes(np.arange(len(names)).repeat(len(totals.dates)), pd.Index(names, dtype=str))
    by_strategy = {name: values.T.ravel() for name, values in columns.items()}
    return pd.DataFrame({"strategy": strategy, "date": np.tile(totals.dates, len(names)), **by_strategy})


def fragility(totals: MatchdayTotals) -> dict[str, Floats]:
    """For each strategy, the yield without its five most profitable bets, and the haircut at which its profit ends.

    A haircut h takes that share of every win, so with the same bets and stakes the profit P ends at h = P / Σ wins.
    """
    total, own = totals.profit.sum(axis=0), totals.bet_by_bet
    return {
        "yield_without_best": own["yield_without_best"],
        "break_even_haircut": ratio(total, own["won"] * (total > 0)),
    }
