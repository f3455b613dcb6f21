"""A walk-forward SVR as one would write it with scikit-learn."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd


class Scores(NamedTuple):
    values: np.ndarray  # NaN on the dates that were skipped
    dates: int
    fits: int


def loop(model: Any, table: pd.DataFrame, first_season: int, window: int, every: int = 1) -> Scores:
    x, y = table.drop(columns=["date", "season", "y"]).to_numpy(), table["y"].to_numpy()
    seasons, scores = table["season"].to_numpy(), np.full(len(table), np.nan)
    dates = [rows for rows in table.groupby("date").indices.values() if seasons[rows[0]] >= first_season]
    for rows in dates[::every]:
        opening = int(seasons.searchsorted(seasons[rows[0]]))
        mean, spread = x[opening - window : opening].mean(axis=0), x[opening - window : opening].std(axis=0)
        past = slice(rows[0] - window, rows[0])
        scores[rows] = model.fit((x[past] - mean) / spread, y[past]).predict((x[rows] - mean) / spread)
    return Scores(scores[seasons >= first_season], len(dates), len(dates[::every]))


if __name__ == "__main__":
    from sklearn.svm import SVR

    np.save("scores.npy", loop(SVR(C=1, gamma=0.05, epsilon=0.3), pd.read_csv("features.csv"), 2015, 1900).values)
