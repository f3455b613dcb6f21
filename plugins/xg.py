"""Expected goals as a target."""

import numpy as np

from simulator import Floats, Results, SimulatorError

from .features.sides import goals_of


def target_goals(results: Results, target: str, xg_share: float) -> Floats:
    """[side, match]. For `xg`, NaN where there is none. For `blend`, the goals where there is none."""
    goals, stats = goals_of(results), results.stats
    if "home_xg" not in stats or "away_xg" not in stats:
        if target == "xg":
            raise SimulatorError(
                "target: xg needs the columns home_xg and away_xg, and the data has none. Add a source of xG under "
                "data.join, or use `target: blend`, which takes the goals where there is no xG."
            )
        return goals
    xg = np.array([stats["home_xg"], stats["away_xg"]])
    known = np.isfinite(xg[0] + xg[1])
    return np.where(known, xg, np.nan) if target == "xg" else np.where(known, goals + xg_share * (xg - goals), goals)
