"""When a strategy could bet no more: it had nothing left, or too little for its rule to reach the least stake."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from ..core.arrays import Floats, Ints
from ..core.bets import Bets
from ..core.money import round_up
from .bankrolls import Account, Bankrolls, resets

FEWEST_MATCHDAYS, MOST_REFUSED = 3, 100  # of picks that are refused in a row


def with_ends(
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
