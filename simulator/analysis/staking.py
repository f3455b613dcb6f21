"""How a strategy sized its bets, read from the stakes that it asked for, so that it holds for any plugin's rule."""

from typing import Literal

import numpy as np

from ..core.arrays import Floats
from .daily import Daily

Staking = Literal["fixed", "proportional", "chasing"]


def staking(daily: Daily, strategy: int) -> Staking:
    """In doubt it is `fixed`, under which a losing run is the more dangerous."""
    days = daily.bets[:, strategy] > 0
    stake = daily.wanted[days, strategy] / daily.bets[days, strategy]
    if _chases(stake, daily.profit[days, strategy]):
        return "chasing"
    return "proportional" if _follows(stake, daily.opening[days, strategy]) else "fixed"


def _chases(stake: Floats, profit: Floats) -> bool:
    """Nine changes of stake in ten are a rise after a losing matchday or a fall after a winning one."""
    moves = np.sign(np.diff(stake)) * np.sign(profit[:-1])
    return bool(np.count_nonzero(moves) >= 4 and (moves < 0).sum() >= 0.9 * np.count_nonzero(moves))


def _follows(stake: Floats, bankroll: Floats) -> bool:
    """The least-squares slope of log stake on log bankroll is nearer 1 than 0, and three standard errors above 0."""
    if len(stake) < 3 or np.ptp(bankroll) == 0:
        return False
    x, y = (values - values.mean() for values in np.log(np.maximum([bankroll, stake], 1)))
    slope = x @ y / (x @ x)
    error = np.sqrt(((y - slope * x) ** 2).sum() / (len(x) - 2) / (x @ x))
    return bool(slope > max(0.5, 3 * error))
