"""Other ways that the same matchdays could have fallen, and how often they end in ruin."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints
from .bootstrap import MIN_MATCHDAYS, Bootstrap
from .daily import Daily
from .staking import Staking, staking

PATHS = 1000
RUIN = 0.1  # of the starting bankroll: stakes that shrink with the bankroll never quite reach 0
SPENT = 0.01  # below this share, stakes are cut or refused, and a matchday says nothing about the strategy
LARGEST_GROWTH = 50  # as a logarithm


@dataclass(frozen=True)
class Risk:
    """Chances over a history as long as the real one; where the bankroll resets, of it happening in any season."""

    staking: Staking
    bands: Floats  # [5th, 50th and 95th percentile, matchday]: the bankroll as a multiple of the start
    loss: float
    halved: float
    ruin: float
    ruin_without_edge: float  # with any profit taken off the returns in proportion to the stakes


def risk(daily: Daily, strategy: int) -> Risk | None:
    """None with too few matchdays, or for stakes that chase losses: those depend on the order of the results."""
    kind, start, opening = staking(daily, strategy), daily.start[strategy], daily.opening[:, strategy]
    spans = daily.spans if daily.resets[strategy] else [np.arange(len(opening))]
    # The idle matchdays after going bust, or of a season without prices, would water down the rest.
    active = np.concatenate([np.full(len(span), daily.bets[span, strategy].any()) for span in spans])
    alive = active & (opening >= max(daily.bust_below[strategy], SPENT * start))
    if kind == "chasing" or np.count_nonzero(daily.bets[alive, strategy]) < MIN_MATCHDAYS:
        return None
    scale = opening[alive] if kind == "proportional" else start
    returns, stakes = daily.profit[alive, strategy] / scale, daily.staked[alive, strategy] / scale
    days = Bootstrap(len(returns), PATHS).paths(len(opening))
    paths = _bankrolls(returns[days] * active, spans, kind)
    edge = returns.sum() / stakes.sum()
    even = _bankrolls((returns - edge * stakes)[days] * active, spans, kind) if edge > 0 else paths
    lowest = paths.min(axis=1)
    return Risk(
        staking=kind,
        bands=np.sort(paths.T)[:, [round(share * PATHS) for share in (0.05, 0.5, 0.95)]].T,
        loss=float((paths[:, [span[-1] for span in spans]].mean(axis=1) < 1).mean()),
        halved=float((lowest <= 0.5).mean()),
        ruin=float((lowest <= RUIN).mean()),
        ruin_without_edge=float((even.min(axis=1) <= RUIN).mean()),
    )


def _bankrolls(returns: Floats, spans: Sequence[Ints], kind: Staking) -> Floats:
    """[path, matchday], from 1 in each span: Π(1 + r) for proportional stakes, and else 1 + Σr until it reaches 0."""
    parts = []
    for span in spans:
        part = returns[:, span[0] : span[-1] + 1]
        if kind == "proportional":
            growth = np.log(np.maximum(1 + part, 1e-300)).cumsum(axis=1)
            parts.append(np.exp(np.minimum(growth, LARGEST_GROWTH)))
        else:
            running = 1 + part.cumsum(axis=1)
            parts.append(running * np.logical_and.accumulate(running > 0, axis=1))
    return np.hstack(parts)
