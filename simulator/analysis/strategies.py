"""How each strategy did, and whether it was luck."""

import numpy as np
import pandas as pd

from ..core.arrays import Bools, Floats
from .bootstrap import TAIL, Bootstrap, ratio
from .totals import MatchdayTotals

MIN_BETS = 200
MIN_EACH_WAY = 10  # wins and losses; resampling cannot see a loss that has not happened yet


def figures(totals: MatchdayTotals) -> pd.DataFrame:
    bets, staked, profit = (values.sum(axis=0) for values in (totals.bets, totals.staked, totals.profit))
    expected, covered = (values.sum(axis=0) for values in totals.closing)
    balance, drawdown = totals.path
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
        "level_yield": ratio(totals.level_profit.sum(axis=0), bets),
        "bust": pd.Series(totals.bust, totals.names, object),
    }
    for name in ("roi", "final_bankroll", "max_drawdown"):
        columns[name] = np.where(totals.partial, np.nan, columns[name])
    return pd.DataFrame(columns, index=pd.Index(totals.names, name="strategy"))


def doubts(totals: MatchdayTotals) -> pd.DataFrame:
    """The intervals of the yields and the CLV, and how fragile a profit is."""
    bootstrap, columns = Bootstrap(len(totals.dates)), {}
    ratios = {
        "level_yield": (totals.level_profit, totals.bets),
        "yield": (totals.profit, totals.staked),
        "clv": totals.closing,
    }
    for name, sums in ratios.items():
        columns[f"{name}_low"], columns[f"{name}_high"] = bootstrap.interval(*sums)
    return pd.DataFrame(columns | fragility(totals), index=pd.Index(totals.names, name="strategy"))


def p_values(totals: MatchdayTotals) -> Floats:
    """For a yield above zero at level stakes, corrected for every strategy tried. NaN for too short a record."""
    level = totals.placed.level_profit
    wins, losses = totals.total(level > 0).sum(axis=0), totals.total(level < 0).sum(axis=0)
    testable = (totals.bets.sum(axis=0) >= MIN_BETS) & (np.minimum(wins, losses) >= MIN_EACH_WAY)
    found = np.full(len(totals.names), np.nan)
    bootstrap = Bootstrap(len(totals.dates))
    found[testable] = bootstrap.adjusted_p_values(totals.level_profit[:, testable], totals.bets[:, testable])
    return found


def with_verdicts(table: pd.DataFrame, trusted: Bools) -> pd.DataFrame:
    edge = (table["p_value"] <= TAIL) & (table["level_yield_low"] > 0) & trusted
    losing = (table["bets"] >= MIN_BETS) & (table["level_yield_high"] < 0)
    return table.assign(verdict=np.select([edge, losing], ["edge", "losing"], "unclear"))


def ranked(summary: pd.DataFrame) -> pd.DataFrame:
    """Best first. A bust or a short record goes low, however lucky its picks were, and a suspected leak goes last."""
    keys = summary.assign(
        trusted=~summary["suspicious"],
        edge=summary["verdict"] == "edge",
        sound=(summary["bets"] >= MIN_BETS) & summary["bust"].isna(),
    )
    return summary.loc[keys.sort_values(["trusted", "edge", "sound", "level_yield", "profit"], ascending=False).index]


def bankroll_table(totals: MatchdayTotals) -> pd.DataFrame:
    names = totals.names
    profit, (balance, drawdown) = totals.profit.cumsum(axis=0), totals.path
    columns = {
        "bankroll": balance / 100,
        "yield": ratio(profit, totals.staked.cumsum(axis=0)),
        "roi": ratio(profit, totals.start),
        "drawdown": drawdown,
    }
    strategy = pd.Categorical.from_codes(np.arange(len(names)).repeat(len(totals.dates)), pd.Index(names, dtype=str))
    by_strategy = {name: values.T.ravel() for name, values in columns.items()}
    return pd.DataFrame({"strategy": strategy, "date": np.tile(totals.dates, len(names)), **by_strategy})


BEST = 5


def fragility(totals: MatchdayTotals) -> dict[str, Floats]:
    """For each strategy, the yield without its five most profitable bets, and the haircut at which its profit ends.

    A haircut h takes that share of every win, so with the same bets and stakes the profit P ends at h = P / Σ wins.
    """
    profit, stake = totals.placed.profit, totals.placed.risk
    rest, wins = np.zeros((2, len(totals.rows))), totals.total(np.maximum(profit, 0)).sum(axis=0)
    for strategy, rows in enumerate(totals.rows):
        if len(rows) > BEST:
            kept = rows[~_best(profit[rows])]
            rest[:, strategy] = profit[kept].sum(), stake[kept].sum()
    total = totals.profit.sum(axis=0)
    return {"yield_without_best": ratio(*rest), "break_even_haircut": ratio(total, wins * (total > 0))}


def _best(profit: Floats) -> Bools:
    """A mask. Of equal bets the earliest count, so that the answer does not depend on the sorting routine."""
    near = np.flatnonzero(profit >= np.partition(profit, -BEST)[-BEST])
    mask = np.zeros(len(profit), bool)
    mask[near[np.argsort(-profit[near], kind="stable")[:BEST]]] = True
    return mask
