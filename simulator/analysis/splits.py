"""Bets counted by where they fell, and by what limited them."""

import numpy as np
import pandas as pd

BANDS = {"under 1.5": 1.5, "1.5 to 2": 2, "2 to 3": 3, "3 to 5": 5, "5 to 10": 10, "10 and over": np.inf}


def splits(bets: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """For each way to split: `bets`, `level_yield` and `profit` by group and strategy. No bet may be void."""
    band = pd.cut(bets["odds"], [0, *BANDS.values()], right=False, labels=list(BANDS))
    ways = {"season": bets["season"], "league": bets["league"], "market": bets["market"], "odds": band}
    return {
        way: bets.groupby([groups, "strategy"], observed=True).agg(
            bets=("profit", "size"), level_yield=("level_profit", "mean"), profit=("profit", "sum")
        )
        for way, groups in ways.items()
    }


def limited(bets: pd.DataFrame, refused: pd.DataFrame) -> pd.DataFrame:
    """A row for each strategy, fate (`cut` or `refused`) and limit: how many bets, and their stakes wanted and got."""
    columns = ["strategy", "limit", "wanted", "risk"]
    fates = {"cut": bets.loc[bets["limit"] != "", columns], "refused": refused[columns]}
    tables = {
        fate: table.groupby(["strategy", "limit"], observed=True).agg(
            bets=("risk", "size"), wanted=("wanted", "sum"), staked=("risk", "sum")
        )
        for fate, table in fates.items()
    }
    return pd.concat(tables, names=["fate"]).reset_index()
