"""The terms that each strategy bet on, and its bankroll as the ledger recorded it. Money is in cents."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from ..core.arrays import Dates, Floats, Ints, starts_of_runs
from ..core.bets import Bets
from ..core.money import round_down

LOGGED = "logged"  # the `at` of real bets, which were placed whenever they were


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
    bust: str | None = None  # the date
    partial: bool = False  # in a comparison: its bankroll was lost, or also moved, on matches that are left out
    side: str = "back"
    lay_spread: float | None = None  # if its lay prices were made from the sharpest back prices
    frozen: float | None = None  # the bankroll with which it went bust by having every stake refused as too small
    sealed: bool = False  # it bet on invented matches and knew only what the engine showed, so it cannot have cheated
    suspicion: str | None = None  # why its bets are thought to have been picked with hindsight
    coverage: dict[str, float] = field(default_factory=dict)  # `priced` for each of its markets

    @property
    def start(self) -> float:
        """In cents."""
        return float(round_down(np.array(self.starting_bankroll * 100)))

    @property
    def stale_prices(self) -> bool:
        """Early prices are recorded once a round, so betting date by date may use results that came after them."""
        return self.matchday == "date" and self.at == "early"

    @property
    def prices(self) -> str:
        """What it bet at, in a few words."""
        if self.at == LOGGED:
            return LOGGED
        when = {"early": "early", "close": "closing"}.get(self.at, f"{self.at} before")
        if self.lay_spread is None:
            return f"{self.odds}, {when}" + {"back": "", "lay": ", laid", "both": ", backed and laid"}[self.side]
        laid = f"{when}, laid {100 * self.lay_spread:g}% above fair"
        return laid if self.side == "lay" else f"{self.odds}, {laid}"


@dataclass(frozen=True)
class Bankrolls:
    """Those of strategies that had the same matchdays. Arrays are [matchday, strategy]."""

    names: list[str]
    dates: Dates  # the last of each matchday
    balance: Floats
    drawdown: Floats  # the fall from the peak, as a share of the peak

    @classmethod
    def of(cls, bets: Bets, accounts: Mapping[str, Account], matches: pd.DataFrame) -> Self:
        """The ledger's balance after each matchday, for accounts with the same start and reset."""
        dates, first = last_dates(matches), next(iter(accounts.values()))
        cells = bets.matchday * len(accounts) + bets.strategy.codes
        profit = np.bincount(cells, bets.profit, len(dates) * len(accounts)).reshape(len(dates), -1)
        spans = [first.start + span.cumsum(axis=0) for span in np.split(profit, resets(first, matches))]
        peak = np.concatenate([np.maximum.accumulate(span) for span in spans])
        return cls(
            list(accounts), dates, np.concatenate(spans), 1 - np.concatenate(spans) / np.maximum(peak, first.start)
        )

    def on(self, matchdays: Ints, dates: Dates) -> Self:
        return replace(self, dates=dates, balance=self.balance[matchdays], drawdown=self.drawdown[matchdays])


def resets(account: Account, matches: pd.DataFrame) -> list[int]:
    """The matchdays, after the first, on which its bankroll starts afresh."""
    if account.reset != "season":
        return []
    matchday = matches["matchday"].to_numpy()
    return list(matchday[starts_of_runs(matchday_seasons(matchday, matches["season"].to_numpy()))][1:])


def matchday_seasons(matchday: Ints, season: Ints) -> Ints:
    """For each match, its matchday's season. A new one begins at its first matchday in any league."""
    return np.maximum.accumulate(season)[matchday.searchsorted(matchday, "right") - 1]


def last_dates(matches: pd.DataFrame) -> Dates:
    """Of each matchday."""
    matchday = matches["matchday"].to_numpy()
    return matches["date"].to_numpy("datetime64[D]")[np.diff(matchday, append=matchday[-1] + 1) > 0]
