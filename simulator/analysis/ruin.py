"""Other ways that the same matchdays could have fallen, and how often they end in ruin."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..core.arrays import Dates, Floats, Ints
from ..engine.betting.restaking import Staking
from .bootstrap import MIN_MATCHDAYS

RUIN = 0.1  # of the starting bankroll: stakes that shrink with the bankroll never quite reach 0
# It is ruin too, if that comes sooner, when the bankroll is too small for the least stake.
LARGEST_BANKROLL = 1e15  # in cents
CHANCES = ("risk_of_ruin", "risk_of_ruin_without_edge", "risk_of_halving", "risk_of_loss")


@dataclass(frozen=True)
class RuinEstimate:
    """Over a history as long as the real one; where the bankroll resets, of it happening in any season."""

    chances: dict[str, float]  # by the names in CHANCES
    dates: Dates
    bands: Floats  # [5th, 50th and 95th percentile, matchday] of the bankroll


def risk(
    rule: Staking, counts: Ints, start: float, spans: Sequence[Ints], dates: Dates, yields: Floats, frozen: float = 0
) -> RuinEstimate | None:
    """None with too few matchdays.

    Args:
        counts: The picks of each matchday. The rule is given the matchday after the last for one with no picks.
        start: The bankroll, in cents, at the first matchday of each span.
        yields: The true yield in each history. The real matchdays lend their swings, and not their luck.
        frozen: A bankroll with which the real run could bet no more.
    """
    if np.count_nonzero(counts) < MIN_MATCHDAYS:
        return None
    # The idle matchdays of a season without prices would water down the others.
    drawn, idle = np.concatenate([span for span in spans if counts[span].any()]), len(dates)
    ruin = max(RUIN * start, np.ceil(min(rule.least_bankroll, start) - 1e-6) - 1, frozen)
    days, yields = _drawn(drawn.tobytes(), idle, rule.histories), yields[: rule.histories]
    real = _real_yield(rule, np.flatnonzero(counts), idle, start)
    bankrolls = without_edge = _histories(rule, idle, start, ruin, spans, days, real - yields)
    if (yields > 0).any():
        without_edge = _histories(rule, idle, start, ruin, spans, days, real - np.minimum(yields, 0))
    happened = (
        bankrolls.min(axis=0) <= ruin,
        without_edge.min(axis=0) <= ruin,
        bankrolls.min(axis=0) <= start / 2,
        bankrolls[[span[-1] for span in spans]].mean(axis=0) < start,
    )
    bands = np.sort(bankrolls)[:, [int(share * rule.histories) for share in (0.05, 0.5, 0.95)]].T
    return RuinEstimate(
        {name: float(each.mean()) for name, each in zip(CHANCES, happened, strict=True)}, dates, bands.round() / 100
    )


@lru_cache(1)  # strategies mostly draw from the same matchdays
def _drawn(matchdays: bytes, idle: int, histories: int) -> Ints:
    """[step, history]"""
    drawn, days = np.frombuffer(matchdays, int), np.full((idle, histories), idle, np.int32)
    days[drawn] = np.random.default_rng(0).choice(drawn, (len(drawn), histories))
    return days


def _real_yield(rule: Staking, busy: Ints, idle: int, start: float) -> float:
    """Of all the picks, were each matchday staked from the starting bankroll."""
    sums = np.zeros(2)
    for days in np.pad(busy, (0, -len(busy) % rule.histories), constant_values=idle).reshape(-1, rule.histories):
        rule.restart()
        sums += np.sum(rule.play(days, np.full(rule.histories, start)), axis=1)
    return float(sums[0] / sums[1]) if sums[1] else 0.0


def _histories(
    rule: Staking, idle: int, start: float, ruin: float, spans: Sequence[Ints], days: Ints, charges: Floats
) -> Floats:
    """The bankrolls [matchday, history], with each history's charge taken off for each unit staked.

    A ruined history bets no more until its bankroll is reset.
    """
    bankrolls = np.empty(days.shape)
    for span in spans:
        rule.restart()
        bankroll = np.full(rule.histories, start)
        for step in span:
            profit, stakes = rule.play(np.where(bankroll > ruin, days[step], idle), bankroll)
            bankroll = bankrolls[step] = np.minimum(
                np.maximum(bankroll + profit - charges * stakes, 0), LARGEST_BANKROLL
            )
    return bankrolls
