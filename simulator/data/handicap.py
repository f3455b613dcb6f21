"""The chance of covering a handicap that a match's 1x2 prices imply."""

from functools import cache

import numpy as np

from ..core.arrays import Floats
from ..core.settlement import settle
from .numbers import MAX_LINE

_GOALS = np.arange(16)
_SUPREMACY = np.linspace(-4.5, 4.5, 361)
_LINES = np.arange(-4 * MAX_LINE, 4 * MAX_LINE + 1) / 4


def home_cover(chances: Floats, lines: Floats) -> Floats:
    """1 / the fair home price at each of a match's `lines`, given its home, draw and away `chances`.

    Goals are independent Poisson counts with a usual total, and with the supremacy that gives P(home) − P(away).
    """
    lead, cover = _table()
    supremacy = np.searchsorted(lead, chances[:, 0] - chances[:, 2]).clip(max=len(lead) - 1)
    found = cover[supremacy[:, None], (4 * (np.nan_to_num(lines) + MAX_LINE)).astype(int)]
    return np.where(np.isnan(lines + chances.sum(axis=1, keepdims=True)), np.nan, found)


@cache
def _table() -> tuple[Floats, Floats]:
    total = np.hypot(2.5, _SUPREMACY)  # one-sided matches have more goals
    means = np.stack([total + _SUPREMACY, total - _SUPREMACY])[..., None] / 2
    home, away = np.exp(-means) * means**_GOALS / np.cumprod(np.maximum(_GOALS, 1))
    margins = np.arange(-_GOALS[-1], _GOALS[-1] + 1)
    chance = np.array([np.convolve(scored, conceded[::-1]) for scored, conceded in zip(home, away, strict=True)])
    share = settle("handicap", _LINES, margins[:, None], np.zeros(1))[..., 0]
    return chance @ np.sign(margins), (chance @ share.clip(min=0)) / (chance @ abs(share))
