"""What the page holds of each forecaster. The most wanted go in first, for as long as there is room."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..analysis.forecasts import ForecastScores, accuracy, brier, log_loss, rps
from ..analysis.run import Run
from ..core.arrays import Floats
from .archive import Archive, Json
from .explanations import explanations
from .strategy_data import days

ROOM = 1_000_000  # in compressed bytes
SCORES = (rps, log_loss, brier, accuracy)


def add_forecasters(archive: Archive, run: Run, names: Sequence[str]) -> list[Json]:
    scores, limit = run.forecast_scores, archive.size + ROOM
    column_of = {name: column for column, name in enumerate(scores.names)}
    dates, found = days(run.totals.dates), []
    ahead = -scores.by_matchday(scores.gaps(rps))[0].cumsum(axis=0)
    for name in names:
        parts: Json = {}
        if archive.size < limit:
            parts["skill"] = archive.table({"date": dates, "ahead": ahead[:, column_of[name]]}, ahead=3)
            parts["calibration"] = _calibration(archive, scores, scores.said[:, column_of[name]])
            parts["fits"] = archive.json(explanations(run.explain.get(name, [])))
        found.append(parts)
    return found


def market(archive: Archive, scores: ForecastScores) -> Json | None:
    """The market as a forecaster, on the played matches that it priced."""
    each = pd.DataFrame({score.__name__: score(scores.market, scores.happened)[:, 0] for score in SCORES}).dropna()
    if each.empty:
        return None
    calibration = _calibration(archive, scores, scores.market[:, 0])
    return {"name": "the market", "matches": len(each), **each.mean().round(6), "calibration": calibration}


def _calibration(archive: Archive, scores: ForecastScores, probabilities: Floats) -> Json:
    """For the probabilities in each tenth: their mean, how often those outcomes came, and how many there are."""
    said, came = probabilities.ravel(), scores.happened.ravel()
    known = np.isfinite(said + came)
    tenth = np.minimum(said[known] * 10, 9).astype(int)
    count = np.bincount(tenth)
    means = {
        name: np.bincount(tenth, values[known]) / count.clip(1) for name, values in (("said", said), ("came", came))
    }
    return archive.table(means | {"count": count}, said=3, came=3)
