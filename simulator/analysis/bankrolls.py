"""The terms that each strategy bet on, and its bankroll as the ledger recorded it. Money is in cents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..core.arrays import Dates, Floats, Ints


@dataclass(frozen=True)
class Account:
    """A strategy's terms, and what became of its bankroll in its own run."""

    forecast: str | None
    odds: str
    at: str
    matchday: str
    commission: float
    haircut: float
    starting_bankroll: float
    reset: str
    min_stake: float
    priced: float  # the share of the matches that its bookmaker quoted
    bust: str | None  # the date
    partial: bool = False  # in a comparison: its bankroll was lost, or also moved, on matches that are left out

    @property
    def stale_prices(self) -> bool:
        """Early prices are recorded once a round, so betting date by date may use results that came after them."""
        return self.matchday == "date" and self.at == "early"

    @property
    def prices(self) -> str:
        """What it bet at, in a few words."""
        return f"{self.odds}, {'closing' if self.at == 'close' else self.at}"


@dataclass(frozen=True)
class Bankrolls:
    """Those of strategies that had the same matchdays. Arrays are [matchday, strategy]."""

    names: list[str]
    dates: Dates  # the last of each matchday
    balance: Floats
    drawdown: Floats  # the fall from the peak, as a share of the peak

    @classmethod
    def of(cls, names: list[str], dates: Dates, balance: Floats, start: Floats | float, spans: Sequence[Ints]) -> Self:
        """The bankroll begins at `start` in each span of matchdays."""
        peak = np.concatenate([np.maximum.accumulate(balance[span]) for span in spans])
        return cls(names, dates, balance, 1 - balance / np.maximum(peak, start))

    def bust(self, start: float, min_stakes: Floats) -> list[str | None]:
        """When each strategy was first left with less than the least stake, or than a thousandth of its start."""
        # A few cents shared among a matchday's bets round down to nothing, and would never be lost.
        broke = self.balance < np.maximum(min_stakes, start / 1000)
        return [str(self.dates[days.argmax()]) if days.any() else None for days in broke.T]

    def on(self, matchdays: Ints, dates: Dates) -> Self:
        return replace(self, dates=dates, balance=self.balance[matchdays], drawdown=self.drawdown[matchdays])
