"""The terms that each strategy bet on, and its bankroll as the ledger recorded it. Money is in cents."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd

from ..core.arrays import Dates, Floats, Ints, starts_of_runs
from ..core.bets import Bets
from ..core.money import round_down, round_up

LOGGED = "logged"  # the `at` of real bets, which were placed whenever they were
FEWEST_MATCHDAYS, MOST_REFUSED = 3, 100  # of picks that are refused in a row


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

    def on_matchdays(self, matchdays: Ints, dates: Dates) -> Self:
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


def with_busts(
    accounts: Mapping[str, Account], bankrolls: Bankrolls, bets: Bets, matches: pd.DataFrame
) -> dict[str, Account]:
    """With `bust` and `frozen`. The accounts have the same reset, and are in the order of the bankrolls and bets."""
    never, found = len(bankrolls.dates), {}
    spans = list(pairwise([0, *resets(next(iter(accounts.values())), matches), never]))
    least = round_up(np.array([each.min_stake for each in accounts.values()]) * 100)
    # A few cents shared among a matchday's bets round down to nothing, and would never be lost.
    broke = bankrolls.balance < np.maximum(least, [each.start / 1000 for each in accounts.values()])
    ends = np.where(broke.any(axis=0), broke.argmax(axis=0), never)
    too_small = np.bincount(bets.strategy.codes[bets.limit == "min_stake"], minlength=len(accounts))
    edges = bets.strategy.codes.searchsorted(np.arange(len(accounts) + 1))
    for column, (name, account) in enumerate(accounts.items()):
        balance, end, frozen = bankrolls.balance[:, column], ends[column], None
        if too_small[column] >= FEWEST_MATCHDAYS:
            own = slice(edges[column], edges[column + 1])
            matchday, risk = bets.matchday[own], bets.risk[own]
            for first, stop in spans:
                rows = (first <= matchday) & (matchday < stop)
                path = np.append(account.start, balance[first:stop])
                if first < end and _is_frozen(matchday[rows] - first, risk[rows], path, least[column]):
                    last = matchday[rows & (risk > 0)].max()
                    if last < end:
                        end, frozen = last, float(path[-1] / 100)
        found[name] = replace(account, bust=str(bankrolls.dates[end]) if end < never else None, frozen=frozen)
    return found


def _is_frozen(matchday: Ints, risk: Floats, path: Floats, least: float) -> bool:
    """Whether a bankroll has shrunk so far that all its picks are refused. `path` is what it held before each matchday.

    A rule may often ask for too little and yet bet again. So the largest share that it ever staked must now be too
    little, or the refusals must have gone on for long.
    """
    placed = risk > 0
    if not placed.any() or path[-1] >= path[0]:
        return False
    since = matchday[matchday > matchday[placed].max()]
    boldest = (risk / np.maximum(path[matchday], 1)).max()
    too_poor = boldest * path[-1] < least or len(since) >= MOST_REFUSED
    return len(set(since)) >= FEWEST_MATCHDAYS and bool(too_poor)
