"""How much each feature matters to a model, for the report."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simulator import Floats

SLOPES = "The size of each feature's coefficient, per standard deviation"


def importances(names: Sequence[str], sizes: Floats, meaning: str) -> dict[str, Any]:
    """Each feature's share of `sizes[..., feature]`, largest first. Nothing if all are 0."""
    totals = np.abs(sizes).reshape(-1, len(names)).sum(axis=0)
    if not totals.any():
        return {}
    shares = {names[j]: float(totals[j] / totals.sum()) for j in np.argsort(-totals, kind="stable")}
    return {"importances": shares, "importance": meaning}
