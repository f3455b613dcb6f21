"""On neutral ground, it must not matter which side is listed first."""

from fnmatch import fnmatchcase
from functools import cache

import numpy as np

from simulator import Bools, Floats

# Features of the match as a whole.
SIDELESS = ("*_total", "league_*", "home_edge", "mismatch", "round")
PRIOR_MATCHES = 30


@cache
def mirror(names: tuple[str, ...]) -> Floats | None:
    """The matrix that turns a match's features into those with the sides swapped. None if the names do not tell."""
    swap = np.zeros((len(names), len(names)))
    for column, name in enumerate(names):
        side, _, stem = name.partition("_")
        other = {"home": f"away_{stem}", "away": f"home_{stem}"}.get(side)
        if name.endswith("_diff") or name == "expected_margin":
            swap[column, column] = -1
        elif other in names:
            swap[names.index(other), column] = 1
        elif any(fnmatchcase(name, pattern) for pattern in SIDELESS):
            swap[column, column] = 1
        else:
            return None
    return swap


def home_advantage(x: Floats, y: Floats, neutral: Bools) -> float:
    """How much of a signed target is owed to the venue, given the inputs `x`.

    In a league it is the target's mean. Matches on neutral ground, where there are any, correct that by least squares.
    """
    usual = float(y[~neutral].sum() / max((~neutral).sum(), 1))
    if not neutral.any():
        return usual
    terms = np.column_stack([-1.0 * neutral, np.ones(len(y)), x])
    penalty = np.diag([PRIOR_MATCHES] + [1e-3] * (terms.shape[1] - 1))
    return usual + float(np.linalg.solve(terms.T @ terms + penalty, terms.T @ (y + usual * neutral))[0])
