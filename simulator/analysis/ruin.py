"""Other ways that the same matchdays could have fallen, and how often they end in ruin."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Dates, Floats, Ints
from ..engine.betting.restaking import Picks, Staking, staking
from .bootstrap import MIN_MATCHDAYS

RUIN = 0.1  # of the starting bankroll: stakes that shrink with the bankroll never quite reach 0
# It is ruin too, if that comes sooner, when the bankroll is too small for the least stake.
LARGEST_BANKROLL = 1e15  # in cents
CHANCES = ("risk_of_ruin", "risk_of_ruin_without_edge", "risk_of_halving", "risk_of_loss")


@dataclass(frozen=True)
class Risk:
    """Over a history as long as the real one; where the bankroll resets, of it happening in any season."""

    chances: dict[str, float]  # by the names in CHANCES
    dates: Dates
    bands: Floats  # [5th, 50th and 95th percentile, matchday] of the bankroll


def risk(picks: Picks, start: float, spans: Sequence[Ints], dates: Dates, histories: int) -> Risk | None:
    """`start` is the bankroll, in cents, at the first matchday of each span. None with too few matchdays."""
    if np.count_nonzero(picks.counts) < MIN_MATCHDAYS:
        return None
    # The idle matchdays of a season without prices would water down the others.
    drawn = np.concatenate([span for span in spans if picks.counts[span].any()])
    rule = staking(picks, start, histories)
    ruin = max(RUIN * start, min(max(100 * picks.strategy.limits.min_stake, rule.least_bankroll), start) - 1)
    days = np.full((len(dates), rule.histories), picks.idle)
    days[drawn] = np.random.default_rng(0).choice(drawn, (len(drawn), rule.histories))
    bankrolls, edge = _histories(rule, picks.idle, start, ruin, spans, days, 0)
    without_edge = _histories(rule, picks.idle, start, ruin, spans, days, edge)[0] if edge > 0 else bankrolls
    happened = (
        bankrolls.min(axis=0) <= ruin,
        without_edge.min(axis=0) <= ruin,
        bankrolls.min(axis=0) <= start / 2,
        bankrolls[[span[-1] for span in spans]].mean(axis=0) < start,
    )
    bands = np.sort(bankrolls)[:, [int(share * rule.histories) for share in (0.05, 0.5, 0.95)]].T
    return Risk(
        {name: float(each.mean()) for name, each in zip(CHANCES, happened, strict=True)}, dates, bands.round() / 100
    )


def _histories(
    rule: Staking, idle: int, start: float, ruin: float, spans: Sequence[Ints], days: Ints, charge: float
) -> tuple[Floats, float]:
    """The bankrolls [matchday, history], with `charge` taken off for each unit staked, and the yield over them all.

    A ruined history bets no more until its bankroll is reset.
    """
    bankrolls, won, staked = np.empty(days.shape), 0.0, 0.0
    for span in spans:
        rule.restart()
        bankroll = np.full(rule.histories, start)
        for step in span:
            profit, stakes = rule.play(np.where(bankroll > ruin, days[step], idle), bankroll)
            weight = 1 / np.maximum(bankroll, 1)  # so that a few rich histories do not decide the yield
            won, staked = won + profit @ weight, staked + stakes @ weight
            bankroll = bankrolls[step] = np.minimum(
                np.maximum(bankroll + profit - charge * stakes, 0), LARGEST_BANKROLL
            )
    return bankrolls, won / staked if staked else 0.0
