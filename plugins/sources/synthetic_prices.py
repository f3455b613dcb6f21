"""Invented bookmakers. They borrow real names so that a scenario for real data also runs on the synthetic league."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from simulator import Floats, Market, Price, poisson_grid

if TYPE_CHECKING:
    from .synthetic import Synthetic

# The margin, and the standard deviation of the bookmaker's own error in log expected goals.
BOOKMAKERS = {"pinnacle": (0.025, 0.015), "bet365": (0.05, 0.035), "bwin": (0.06, 0.04), "william-hill": (0.065, 0.04)}
EARLY_ERROR, CLOSING_ERROR = 0.05, 0.03  # shared by all: each is what the market has yet to learn, and never learns
GOALS = 22
HOME, AWAY = np.indices((GOALS, GOALS)).reshape(2, -1)
LINES = np.arange(-4, 4.25, 0.25)
CHUNK = 2000  # matches at a time


def invented_prices(
    league: "Synthetic", markets: Sequence[Market], means: Floats, random: np.random.Generator
) -> dict[Price, Floats]:
    """Early and closing prices for matches with the given true expected goals, [match, side]."""

    def blurred(values: Floats, deviation: float) -> Floats:
        return values * np.exp(league.error * deviation * random.normal(size=values.shape))

    closing, columns = blurred(means, CLOSING_ERROR), {}
    for at, view in (("early", blurred(closing, EARLY_ERROR)), ("close", closing)):
        views = {name: blurred(view, error) for name, (_, error) in BOOKMAKERS.items()}
        for market in markets:
            line = _main_line(market, view)
            odds = {name: _quoted(league, market, at, name, _fair(market, own, line)) for name, own in views.items()}
            field = np.array(list(odds.values()))
            odds |= {"average": field.mean(axis=0).round(2 if league.margin else 12), "best": field.max(axis=0)}
            if league.truth:
                odds["truth"] = 1 / _fair(market, means, line)
            if market.has_line:
                columns[Price(market.type, "line", "*", at=at)] = line
            for name, prices in odds.items():
                for selection, column in zip(market.selections, prices.T, strict=True):
                    columns[Price(market.type, selection, name, at=at)] = column
    return columns


def _expected(means: Floats, values: Floats) -> Floats:
    """The mean of values[score, column] in each match."""
    chunks = np.split(means, range(CHUNK, len(means), CHUNK))
    return np.concatenate([poisson_grid(each.T, GOALS).reshape(len(each), -1) @ values for each in chunks])


def _main_line(market: Market, means: Floats) -> Floats:
    if not market.has_line or market.usual_line is not None:
        return np.full(len(means), market.usual_line or 0.0)
    shares = np.column_stack([market.settle(HOME, AWAY, line)[:, 0] for line in LINES])
    return np.asarray(LINES[np.abs(_expected(means, shares)).argmin(axis=1)])


def _fair(market: Market, means: Floats, lines: Floats) -> Floats:
    """One over the odds at which each selection returns nothing on average."""
    fair = np.empty((len(means), len(market.selections)))
    for line in np.unique(lines):
        shares = market.settle(HOME, AWAY, line)
        won, decided = np.hsplit(_expected(means[lines == line], np.c_[np.maximum(shares, 0), np.abs(shares)]), 2)
        fair[lines == line] = np.maximum(won / decided, 1e-9)
    return fair


def _quoted(league: "Synthetic", market: Market, at: str, bookmaker: str, fair: Floats) -> Floats:
    """Chances are raised to a power below 1, so that long shots carry more of the margin, as they really do."""
    entropy = -(fair * np.log(fair)).sum(axis=1, keepdims=True) / fair.sum(axis=1, keepdims=True)
    odds = fair ** (np.log1p(league.margin * BOOKMAKERS[bookmaker][0]) / entropy - 1)
    if market.is_result and at == "early":
        odds[:, 0] *= 1 + league.edge
    return np.asarray(odds.round(2).clip(1.01, 1000) if league.margin else odds)
