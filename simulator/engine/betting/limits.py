"""What stands between the stake that a strategy wants and the stake that it gets."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from ...core.arrays import Floats, Ints
from ...core.money import LARGEST_AMOUNT, round_down, round_up
from ...core.options import Options

REASONS = ("", "max_bet", "max_stake", "max_exposure", "funds", "min_stake", "max_win")
_, MAX_BET, MAX_STAKE, MAX_EXPOSURE, FUNDS, MIN_STAKE, MAX_WIN = range(len(REASONS))


class Limits(Options):
    max_bet: float | None = Field(
        default=None, gt=0, le=1, description="The largest stake, as a share of the bankroll."
    )
    max_exposure: float = Field(default=1.0, gt=0, le=1, description="The share that one matchday may put at risk.")
    min_stake: float = Field(default=0.01, ge=0.01, description="A smaller stake is refused.")
    max_stake: float = Field(default=LARGEST_AMOUNT, gt=0, le=LARGEST_AMOUNT, description="A larger stake is cut.")
    max_win: float | None = Field(
        default=None, gt=0, le=LARGEST_AMOUNT, description="A stake that could win more than this is cut."
    )

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.min_stake > self.max_stake:
            raise ValueError("min_stake is above max_stake, so every bet would be refused")
        return self


class LimitChecker:
    """The limits of several strategies at once. Amounts are in cents; `strategy_id` is each bet's strategy."""

    def __init__(self, limits: Sequence[Limits], copies: int = 1) -> None:
        self._max_bet = np.repeat([each.max_bet or np.inf for each in limits], copies)
        self._max_exposure = np.repeat([each.max_exposure for each in limits], copies)
        self._max_stake = round_down(np.repeat([each.max_stake for each in limits], copies) * 100)
        self._max_win = np.repeat([each.max_win or np.inf for each in limits], copies) * 100
        self._caps_wins = any(each.max_win for each in limits)
        self._caps_shares = any(each.max_bet for each in limits)
        self._caps_exposure = any(each.max_exposure < 1 for each in limits)
        self.min_stake = round_up(np.repeat([each.min_stake for each in limits], copies) * 100)

    def allow(
        self, wanted: Floats, pays: Floats, strategy_id: Ints, bankroll: Floats, open_stakes: Floats | float = 0
    ) -> tuple[Floats, Ints]:
        """The stakes allowed, and for each the last of `REASONS` that changed it. `pays` is a win on a stake of 1."""
        most = self._max_stake
        if self._caps_shares:
            most = np.minimum(round_down(self._max_bet * np.maximum(bankroll, 1)), most)
        stakes, reason = np.minimum(wanted, most[strategy_id]), np.zeros(len(strategy_id), np.int8)
        if len(cut := (stakes < wanted).nonzero()[0]):
            by_share = round_down(self._max_bet * np.maximum(bankroll, 1))
            reason[cut] = np.where(by_share <= self._max_stake, MAX_BET, MAX_STAKE)[strategy_id[cut]]
        if self._caps_wins:
            most = round_down(np.round(self._max_win[strategy_id] / pays, 6))
            reason[stakes > most] = MAX_WIN
            stakes = np.minimum(stakes, most)
        self._refuse_small(stakes, reason, strategy_id)
        room, total = bankroll, np.bincount(strategy_id, stakes, len(bankroll))
        if self._caps_exposure:
            room = round_down(self._max_exposure * (bankroll + open_stakes)) - open_stakes
        if np.count_nonzero(total > room):
            room = np.maximum(round_down(room), 0)
            over = np.flatnonzero((total > room)[strategy_id] & (stakes > 0))
            stakes[over] = np.floor(stakes[over] * room[strategy_id[over]] / total[strategy_id[over]])
            reason[over] = np.where(self._max_exposure[strategy_id[over]] < 1, MAX_EXPOSURE, FUNDS)
            self._refuse_small(stakes, reason, strategy_id)
        return stakes, reason

    def _refuse_small(self, stakes: Floats, reason: Ints, strategy_id: Ints) -> None:
        if len(small := (stakes < self.min_stake[strategy_id]).nonzero()[0]):
            stakes[small], reason[small] = 0, MIN_STAKE
