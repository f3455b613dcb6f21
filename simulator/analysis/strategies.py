"""How each strategy did, and whether it was luck."""

import numpy as np
import pandas as pd

from ..core.arrays import Bools, Floats
from .bootstrap import TAIL, Bootstrap, ratio
from .daily import Daily
from .fragility import fragility

MIN_BETS = 200
MIN_EACH_WAY = 10  # wins and losses; resampling cannot see a loss that has not happened yet


def figures(daily: Daily) -> pd.DataFrame:
    bets, staked, profit = (values.sum(axis=0) for values in (daily.bets, daily.staked, daily.profit))
    expected, covered = (values.sum(axis=0) for values in daily.closing)
    balance, drawdown = daily.path
    columns = {
        "bets": bets.astype(int),
        "staked": staked / 100,
        "profit": profit / 100,
        "yield": ratio(profit, staked),
        "roi": ratio(profit, daily.start),
        "final_bankroll": balance[-1] / 100,
        "max_drawdown": drawdown.max(axis=0),
        "clv": ratio(expected, covered),
        "clv_coverage": ratio(covered, staked),
        "level_yield": ratio(daily.level_profit.sum(axis=0), bets),
        "bust": pd.Series(daily.bust, daily.names, object),
    }
    for name in ("roi", "final_bankroll", "max_drawdown"):
        columns[name] = np.where(daily.partial, np.nan, columns[name])
    return pd.DataFrame(columns, index=pd.Index(daily.names, name="strategy"))


def doubts(daily: Daily) -> pd.DataFrame:
    """The intervals of the yields and the CLV, and how fragile a profit is."""
    bootstrap, columns = Bootstrap(len(daily.dates)), {}
    ratios = {
        "level_yield": (daily.level_profit, daily.bets),
        "yield": (daily.profit, daily.staked),
        "clv": daily.closing,
    }
    for name, sums in ratios.items():
        columns[f"{name}_low"], columns[f"{name}_high"] = bootstrap.interval(*sums)
    return pd.DataFrame(columns | fragility(daily), index=pd.Index(daily.names, name="strategy"))


def p_values(daily: Daily) -> Floats:
    """For a yield above zero at level stakes, corrected for every strategy tried. NaN for too short a record."""
    level = daily.table["level_profit"].to_numpy()
    wins, losses = daily.total(level > 0).sum(axis=0), daily.total(level < 0).sum(axis=0)
    testable = (daily.bets.sum(axis=0) >= MIN_BETS) & (np.minimum(wins, losses) >= MIN_EACH_WAY)
    found = np.full(len(daily.names), np.nan)
    bootstrap = Bootstrap(len(daily.dates))
    found[testable] = bootstrap.adjusted_p_values(daily.level_profit[:, testable], daily.bets[:, testable])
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


def bankroll_table(daily: Daily) -> pd.DataFrame:
    names = daily.names
    profit, (balance, drawdown) = daily.profit.cumsum(axis=0), daily.path
    columns = {
        "bankroll": balance / 100,
        "yield": ratio(profit, daily.staked.cumsum(axis=0)),
        "roi": ratio(profit, daily.start),
        "drawdown": drawdown,
    }
    strategy = pd.Categorical.from_codes(np.arange(len(names)).repeat(len(daily.dates)), pd.Index(names, dtype=str))
    by_strategy = {name: values.T.ravel() for name, values in columns.items()}
    return pd.DataFrame({"strategy": strategy, "date": np.tile(daily.dates, len(names)), **by_strategy})
