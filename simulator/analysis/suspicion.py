"""Forecasts that are too good to have been made before the match."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from ..core.arrays import Floats, Ints
from .forecasts import OUTCOMES, ForecastScores

SUSPICIOUS_Z = 3
# Of the variance of the move to the close, in home against away and in the draw. The best honest model that we know
# explains 14% and 34%, and a copy of any bookmaker's closing prices over 75% of the first.
MOST_EXPLAINED = np.array([0.4, 0.6])
FEWEST_MATCHES = 30
_LEANS = np.array([[1, -0.5], [0, 1], [-1, -0.5]])  # ln(home / away), and ln(draw / √(home · away))


def suspicions(scores: ForecastScores, matches: pd.DataFrame, before_close: bool) -> dict[str, str]:
    """Why each suspected forecaster is suspected, as words to follow its name."""
    found = dict(_copies_of_the_close(scores, matches)) if before_close else {}
    for name, z in scores.table["market_z"].items():
        if z > SUSPICIOUS_Z:
            found[str(name)] = (
                f"beats the market's log loss with z = {z:.1f}, which honest forecasts almost never do. "
                "Look for look-ahead: a file, a plugin or a column under data.known_before that knows the results"
            )
    return found


def with_committees(suspected: Mapping[str, str], committees: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """A committee shares the suspicion of any member. Each must be listed after those that sit in it."""
    found = dict(suspected)
    for name, members in committees.items():
        if tainted := [member for member in members if member in found]:
            found[name] = f"has the suspected '{tainted[0]}' among its members"
    return found


def _copies_of_the_close(scores: ForecastScores, matches: pd.DataFrame) -> Iterator[tuple[str, str]]:
    close, early = (_leans(matches[[f"{at}_{each}" for each in OUTCOMES]].to_numpy()) for at in ("close", "early"))
    # A file may have hindsight in only some of its seasons or leagues.
    parts = [np.arange(len(matches))]
    for keys in ("season", "league", ["league", "season"]):
        parts += [np.asarray(rows) for rows in matches.groupby(keys, observed=True).indices.values()]
    for column, name in enumerate(scores.names):
        said = _leans(scores.said[:, column])
        known = np.isfinite(said + close + early)[:, 0]
        for rows in parts:
            if share := _suspicious_share(said, close, early, rows[known[rows]]):
                reason = (
                    f"foresees {share:.0%} of the move from the early prices to the close, on {known[rows].sum():,} "
                )
                yield name, reason + "matches. That takes hindsight: look for closing prices among its inputs"
                break


def _suspicious_share(said: Floats, close: Floats, early: Floats, rows: Ints) -> float:
    """The squared partial correlation of forecast and close, given the early prices; 0 unless it is surely too high.

    Surely means by three standard errors of Fisher's z.
    """
    if len(rows) < FEWEST_MATCHES:
        return 0
    given, both = np.column_stack([np.ones(len(rows)), early[rows]]), np.hstack([said[rows], close[rows]])
    foreseen, moved = np.hsplit(both - given @ np.linalg.lstsq(given, both)[0], 2)
    spread = np.sqrt(((foreseen**2).sum(axis=0) + 1e-6) * ((moved**2).sum(axis=0) + 1e-6))
    correlation = np.clip((foreseen * moved).sum(axis=0) / spread, 0, 1 - 1e-9)
    lowest = np.tanh(np.arctanh(correlation) - 3 / np.sqrt(len(rows) - 5))
    return float(np.max(correlation**2 * (lowest > np.sqrt(MOST_EXPLAINED))))


def _leans(probabilities: Floats) -> Floats:
    return np.asarray(np.log(np.maximum(probabilities, 1e-4)) @ _LEANS)
