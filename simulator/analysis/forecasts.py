"""How good each forecaster was, beside the market on the same matches."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd

from ..core.arrays import Floats, Ints, starts_of_runs
from ..engine.clock import periods
from .bootstrap import Bootstrap, ratio

OUTCOMES = ["home", "draw", "away"]
Score = Callable[[Floats, Floats], Floats]  # of probabilities, and the result as a row of 0s and a 1


def rps(probabilities: Floats, happened: Floats) -> Floats:
    errors = probabilities - happened
    return np.asarray((errors[..., 0] ** 2 + (errors[..., 0] + errors[..., 1]) ** 2) / 2)


def log_loss(probabilities: Floats, happened: Floats) -> Floats:
    return np.asarray(-np.log(np.maximum((probabilities * happened).sum(axis=-1), 1e-15)))


def brier(probabilities: Floats, happened: Floats) -> Floats:
    return np.asarray(((probabilities - happened) ** 2).sum(axis=-1))


def accuracy(probabilities: Floats, happened: Floats) -> Floats:
    likeliest = np.eye(3)[np.nan_to_num(probabilities).argmax(axis=-1)]
    return np.asarray((likeliest * happened + 0 * probabilities).sum(axis=-1))


class ForecastScores:
    """Arrays have a row for each match, and NaN where there is no forecast, no market or no result."""

    def __init__(self, forecasts: pd.DataFrame, matches: pd.DataFrame) -> None:
        self.names = list(forecasts["forecaster"].cat.categories)
        self.matchday = matches["matchday"].to_numpy()
        self._round = periods(matches["date"].to_numpy("datetime64[D]"), "round")
        self.said = np.full((len(matches), len(self.names), 3), np.nan)
        rows = forecasts["match"].to_numpy(), forecasts["forecaster"].cat.codes.to_numpy()
        self.said[rows] = forecasts[[f"p_{outcome}" for outcome in OUTCOMES]].to_numpy()
        happened = matches["result"].to_numpy(object)[:, None] == np.array(OUTCOMES, object)
        self.happened = np.where(happened.any(axis=1, keepdims=True), happened, np.nan)[:, None]
        close, early = (matches[[f"{moment}_{each}" for each in OUTCOMES]].to_numpy() for moment in ("close", "early"))
        self.closed = ~np.isnan(close[:, 0])
        self.market = np.where(self.closed[:, None], close, early)[:, None]

    def scores(self, score: Score) -> Floats:
        """[match, forecaster]"""
        return score(self.said, self.happened)

    def gaps(self, score: Score) -> Floats:
        """How much worse than the market: the closing one, or the early one where there is no close."""
        return self.scores(score) - score(self.market, self.happened)

    def by_matchday(self, values: Floats) -> tuple[Floats, Floats]:
        """The sums and counts of values [match, series], as the bootstrap takes them."""
        return _sums_and_counts(values, self.matchday)

    def _intervals(self, values: Floats) -> Floats:
        """Each series is resampled on its own rounds, so that it gets the same interval in any sweep or comparison."""
        sums, counts = _sums_and_counts(values, self._round)
        calendars, calendar = np.unique(counts.T > 0, axis=0, return_inverse=True)
        ends = np.full((2, values.shape[1]), np.nan)
        for number, rounds in enumerate(calendars):
            if rounds.any():
                cells = np.ix_(rounds, calendar == number)
                ends[:, calendar == number] = Bootstrap(int(rounds.sum())).interval(sums[cells], counts[cells])
        return ends

    @cached_property
    def table(self) -> pd.DataFrame:
        columns = {"matches": np.isfinite(self.scores(rps)).sum(axis=0)}
        columns |= {score.__name__: _mean(self.scores(score)) for score in (rps, log_loss, brier, accuracy)}
        compared = np.isfinite(self.gaps(rps))
        columns["market_matches"] = count = compared.sum(axis=0)
        columns["closing_share"] = ratio((compared & self.closed[:, None]).sum(axis=0) * 1.0, count)
        for score in (rps, log_loss):
            columns[f"market_{score.__name__}"] = _mean(np.where(compared, score(self.market, self.happened), np.nan))
            columns[f"{score.__name__}_gap"] = _mean(self.gaps(score))
        columns["rps_gap_low"], columns["rps_gap_high"] = self._intervals(self.gaps(rps))
        gap = columns["log_loss_gap"]
        error = np.sqrt(ratio(_mean((self.gaps(log_loss) - gap) ** 2), count - 1.0))
        columns["market_z"] = -gap / (error + 1e-9)
        return pd.DataFrame(columns, index=pd.Index(self.names, name="forecaster"))


def best_first(scores: pd.DataFrame) -> pd.DataFrame:
    """Of `Run.scores`. A suspected leak goes last."""
    return scores.sort_values(["suspicious", "rps_gap", "rps"])


def _sums_and_counts(values: Floats, group: Ints) -> tuple[Floats, Floats]:
    starts = np.flatnonzero(starts_of_runs(group))
    return np.add.reduceat(np.nan_to_num(values), starts), np.add.reduceat(np.isfinite(values) * 1.0, starts)


def _mean(values: Floats) -> Floats:
    return ratio(np.nansum(values, axis=0), np.isfinite(values).sum(axis=0) * 1.0)
