"""Total goals as three ordered classes, so that whatever forecasts a result can forecast them too."""

from fnmatch import fnmatchcase

import numpy as np

from simulator import Bools, Floats, Ints, Results, fit_grid, with_outcomes

TOTAL_FEATURES = ["goals_slow_total", "shots_on_target_slow_total", "league_goals", "mismatch"]
LINE = 2.5


def relevant(names: tuple[str, ...], counts_goals: bool) -> Bools:
    """A difference says nothing of the total, and how open a match is says nothing of who wins. Never none of them."""
    others = ("*_diff",) if counts_goals else ("*_total", "league_goals", "mismatch")
    kept = np.array([not any(fnmatchcase(name, pattern) for pattern in others) for name in names])
    return kept if kept.any() else ~kept


def total_class(results: Results) -> Ints:
    """0 for three goals or more, 1 for two and 2 for fewer. These come about as often as home, draw and away."""
    return np.asarray(np.clip(3 - results.home_goals - results.away_goals, 0, 2))


def grid_of(results: Floats, totals: Floats) -> Floats:
    """The score grids with these chances of the three results, and of three goals or more."""
    over = np.clip(totals[:, 0], 0.02, 0.98)
    quote = np.column_stack([1 / over, 1 / (1 - over), np.full(len(over), LINE)])
    return with_outcomes(fit_grid({"1x2": 1 / np.maximum(results, 1e-6), "totals": quote}), results)
