"""How each strategy did, and whether it was luck."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from .bootstrap import TAIL, Bootstrap, ratio
from .daily import Account, Daily

MIN_BETS = 200
MIN_EACH_WAY = 10  # wins and losses; resampling cannot see a loss that has not happened yet


def figures(daily: Daily, names: list[str]) -> pd.DataFrame:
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
        "bust": np.array(daily.bust(), object),
    }
    for name in ("roi", "final_bankroll", "max_drawdown"):
        columns[name] = np.where(daily.partial, np.nan, columns[name])
    return pd.DataFrame(columns, index=pd.Index(names, name="strategy"))


def judgement(daily: Daily, bets: pd.DataFrame, accounts: Mapping[str, Account]) -> pd.DataFrame:
    """Intervals, and the verdict on the yield at level stakes, corrected for every strategy tried."""
    bootstrap, columns = Bootstrap(len(daily.dates)), {}
    ratios = {
        "level_yield": (daily.level_profit, daily.bets),
        "yield": (daily.profit, daily.staked),
        "clv": daily.closing,
    }
    for name, sums in ratios.items():
        columns[f"{name}_low"], columns[f"{name}_high"] = bootstrap.interval(*sums)
    level = bets["level_profit"].to_numpy()
    enough = daily.bets.sum(axis=0) >= MIN_BETS
    testable = enough & (np.minimum(*(daily.total(way).sum(axis=0) for way in (level > 0, level < 0))) >= MIN_EACH_WAY)
    p_value = np.full(len(accounts), np.nan)
    p_value[testable] = bootstrap.adjusted_p_values(daily.level_profit[:, testable], daily.bets[:, testable])
    fair = np.array([not each.stale_prices for each in accounts.values()], bool)
    edge = (p_value <= TAIL) & (columns["level_yield_low"] > 0) & fair
    verdict = np.select([edge, enough & (columns["level_yield_high"] < 0)], ["edge", "losing"], "unclear")
    return pd.DataFrame(
        columns | {"p_value": p_value, "verdict": verdict}, index=pd.Index(list(accounts), name="strategy")
    )


def bankroll_table(daily: Daily, names: list[str]) -> pd.DataFrame:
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
