"""Taking the bookmaker's margin out of a set of odds.

With r = 1/odds, each method is a family p(r, k) that falls as k grows; k is solved so that the p sum to 1.
"""

from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats

Devig: TypeAlias = Literal["multiplicative", "additive", "power", "shin", "odds-ratio"]
Family: TypeAlias = Callable[[Floats, Floats], tuple[Floats, Floats]]  # p and dp/dk


def devig(odds: ArrayLike, method: Devig = "power", winners: float = 1) -> Floats:
    """Margin-free probabilities. A set with a missing price gives NaN.

    Args:
        odds: Decimal odds, with a market's selections on the last axis.
        method: How the margin is shared among the selections.
        winners: What the probabilities add up to: 2 for double chance.

    Examples:
        >>> devig([1.9, 1.9]).round(3).tolist()
        [0.5, 0.5]
    """
    odds = np.asarray(odds, dtype=float)
    implied = 1 / odds.reshape(-1, odds.shape[-1]).T.copy()  # selections first: sums over a short last axis are slow
    complete = np.flatnonzero(~np.isnan(implied.sum(axis=0)))
    fair = np.full(implied.shape[::-1], np.nan)
    fair[complete] = _solve(_FAMILIES[method], implied.take(complete, axis=1), winners).T
    return fair.reshape(odds.shape)


def _solve(family: Family, implied: Floats, winners: float) -> Floats:
    """Newton's method. A set stops on its own error, so its answer never depends on the other sets."""
    k = np.zeros(implied.shape[1])
    for _ in range(50):
        fair, slope = family(implied, k)
        excess = fair.sum(axis=0) - winners
        unsolved = np.abs(excess) > 1e-12
        if not unsolved.any():
            break
        k -= unsolved * np.clip(excess / slope.sum(axis=0), -0.4, 0.4)
    return np.asarray(fair / (excess + winners) * winners)


def _multiplicative(r: Floats, k: Floats) -> tuple[Floats, Floats]:
    return r / r.sum(axis=0), -r


def _additive(r: Floats, k: Floats) -> tuple[Floats, Floats]:
    """p = r − k. A long shot that would go negative keeps a hundredth of its implied chance."""
    return np.maximum(r - k, r / 100), np.where(r - k > r / 100, -1.0, 0.0)


def _power(r: Floats, k: Floats) -> tuple[Floats, Floats]:
    """p = r^(e^k)."""
    log_fair = np.log(r) * np.exp(k)
    fair = np.exp(log_fair)
    return fair, fair * log_fair


def _shin(r: Floats, k: Floats) -> tuple[Floats, Floats]:
    """p solves (1 − k)p² + kp = r²/Σr, where k is the share of insiders' money."""
    q = r**2 / r.sum(axis=0)
    root = np.sqrt(k**2 + 4 * (1 - k) * q)
    fair = 2 * q / (root + k)
    return fair, fair * (fair - 1) / root


def _odds_ratio(r: Floats, k: Floats) -> tuple[Floats, Floats]:
    """logit p = logit r − k."""
    fair = r / (r + np.exp(k) * (1 - r))
    return fair, fair * (fair - 1)


_FAMILIES: dict[Devig, Family] = {
    "multiplicative": _multiplicative,
    "additive": _additive,
    "power": _power,
    "shin": _shin,
    "odds-ratio": _odds_ratio,
}
