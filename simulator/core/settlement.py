"""The one rule by which every bet is settled, valued and sized."""

from typing import Literal, TypeAlias

import numpy as np

from .arrays import Floats, Ints

Market: TypeAlias = Literal["1x2", "totals", "handicap"]
SELECTIONS: dict[Market, tuple[str, ...]] = {
    "1x2": ("home", "draw", "away"),
    "totals": ("over", "under"),
    "handicap": ("home", "away"),
}
SHARES = np.array([1, 0.5, 0, -0.5, -1])
RESULTS = ("won", "half-won", "push", "half-lost", "lost")
_SIDES = np.array([2.0, -2.0])
_MARGINS = np.array([[-1.0, -1, 1], [-1, 1, -1], [1, -1, -1]])


def settle(market: Market, line: Floats, home_goals: Floats | Ints, away_goals: Floats | Ints) -> Floats:
    """The share of the stake that wins (+) or loses (−), for each of the market's selections on a new last axis.

    A quarter line is two half stakes on the neighbouring lines, so clearing it by a quarter goal wins half.
    """
    if market == "1x2":
        return _MARGINS[np.sign(home_goals - away_goals).astype(np.intp) + 1]
    margin = home_goals + away_goals - line if market == "totals" else home_goals - away_goals + line
    return np.asarray(np.minimum(np.maximum(margin[..., None] * _SIDES, -1), 1))


def unit_return(share: Floats, odds: Floats, commission: float = 0) -> Floats:
    """The profit on a stake of 1 that stands alone in its market."""
    return np.where(share > 0, share * (odds - 1) * (1 - commission), share)


def expected_return(chances: Floats, odds: Floats, commission: float = 0) -> Floats:
    """The mean of `unit_return`, given the chance of each of `SHARES` on the last axis."""
    won, lost = stake_won_and_lost(chances)
    return won * (odds - 1) * (1 - commission) - lost


def stake_won_and_lost(chances: Floats) -> tuple[Floats, Floats]:
    return chances[..., 0] + chances[..., 1] / 2, chances[..., 4] + chances[..., 3] / 2
