"""Bets counted by where they fell, and by what limited them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from ..core.arrays import Floats
from ..core.bets import VOID, Bets, Labels, labels
from ..engine.clock import HOUR, RESULT_AFTER

ODDS = (1.5, 2, 3, 5, 10)
HOURS = (1, 6, 24, 48, 72)
EDGES = (0, 1, 2, 3, 5, 7.5, 10, 15, 25)  # in per cent


class Splits:
    """Each bet's group in each way of splitting. A bet counts for both clubs of its match.

    Attributes:
        groups: The group of each bet, by way. Clubs are under `home` and `away`, with the same categories.
    """

    def __init__(self, bets: Bets, matches: pd.DataFrame) -> None:
        claimed = bets.edge
        clubs = sorted({*matches["home"], *matches["away"]})
        hours = ((bets.settled_at - bets.placed_at) / np.timedelta64(1, "s") - RESULT_AFTER) / HOUR
        self.groups: dict[str, Labels] = {
            "season": pd.Categorical(matches["season"]).take(bets.match),
            "league": pd.Categorical(matches["league"].astype(str)).take(bets.match),
            "market": in_order(bets.market),
            "selection": in_order(_selections(bets)),
            "side": in_order(bets.side),
            "bookmaker": in_order(bets.bookmaker),
            "odds": _bands(bets.odds, ODDS, ""),
            "time": _bands(hours, HOURS, " h"),
            "edge": _bands(100 * claimed, EDGES, "%"),
            "home": pd.Categorical(matches["home"].astype(str), clubs).take(bets.match),
            "away": pd.Categorical(matches["away"].astype(str), clubs).take(bets.match),
        }
        counted = np.asarray(bets.result != VOID, float)
        covered = bets.risk * np.isfinite(bets.clv)
        self._values = {
            "bets": counted,
            "staked": bets.risk * counted,
            "profit": bets.profit,
            "covered": covered,
            "expected": np.nan_to_num(bets.clv) * covered,
            "claimed": np.nan_to_num(claimed) * covered,
        }
        self._codes = [each.codes for each in self.groups.values()]
        self._sizes = [len(each.categories) for each in self.groups.values()]

    def sums(self, rows: slice) -> dict[str, Floats]:
        """For each `way` and `group` with bets among the rows, by their positions: `bets`, `staked` and `profit`; the
        stakes that are `covered` by a closing price; and on those, the profit `expected` by it and `claimed` by the
        forecast. Money is in cents. Both clubs' sums are under the way `home`."""
        sums = []
        for codes, size in zip(self._codes, self._sizes, strict=True):
            groups = codes[rows].astype(np.intp)
            sums.append(np.array([np.bincount(groups, values[rows], size) for values in self._values.values()], float))
        away = sums.pop()
        sums[-1] += away
        way = np.repeat(np.arange(len(sums)), self._sizes[:-1])
        table = np.vstack([way, np.arange(len(way)) - way.searchsorted(way), np.hstack(sums)])
        return dict(zip(["way", "group", *self._values], table[:, table[2] > 0], strict=True))


def in_order(values: Labels) -> Labels:
    """With only the names that occur, in alphabetical order, as they are when read from a file."""
    used = np.bincount(values.codes, minlength=len(values.categories)) > 0
    return values.set_categories(values.categories[used].sort_values())


def _selections(bets: Bets) -> Labels:
    names = [f"{market}: {each}" for market in bets.market.categories for each in bets.selection.categories]
    return labels(bets.market.codes.astype(int) * len(bets.selection.categories) + bets.selection.codes, names)


def _bands(values: Floats, edges: Sequence[float], unit: str) -> Labels:
    between = [f"{low} to {high}{unit}" for low, high in pairwise(edges)]
    names = [f"under {edges[0]}{unit}", *between, f"{edges[-1]}{unit} and over", "not known"]
    return labels(np.where(np.isnan(values), len(edges) + 1, np.searchsorted(edges, values, "right")), names)


def limited(bets: Bets) -> pd.DataFrame:
    """A row for each strategy, fate (`cut` or `refused`) and limit: how many bets, and their stakes wanted and got."""
    rows = np.flatnonzero(np.asarray(bets.limit != ""))
    table = pd.DataFrame(
        {
            "strategy": bets.strategy[rows],
            "fate": labels(bets.risk[rows] == 0, ["cut", "refused"]),
            "limit": in_order(bets.limit[rows]),
            "bets": 1,
            "wanted": bets.wanted[rows] / 100,
            "staked": bets.risk[rows] / 100,
        }
    )
    return table.groupby(["strategy", "fate", "limit"], observed=True).sum().reset_index()
