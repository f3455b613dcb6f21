"""Invented bookmakers. They borrow real names so that a scenario for real data also runs on the synthetic league."""

import numpy as np

from ..core.arrays import Floats
from ..core.prices import AVERAGE, BEST, PINNACLE, Prices
from ..core.settlement import SELECTIONS, Market, settle

TRUTH = "truth"
# The margin, and the standard deviation of the bookmaker's own error in log expected goals.
BOOKMAKERS = {PINNACLE: (0.025, 0.015), "bet365": (0.05, 0.035), "bwin": (0.06, 0.04), "william-hill": (0.065, 0.04)}
EARLY_ERROR, CLOSING_ERROR = 0.05, 0.03  # shared by all: each is what the market has yet to learn, and never learns
GOALS = np.arange(22)
MARGINS = np.arange(-21, 22)
LINES = np.arange(-4, 4.25, 0.25)
TOTAL = 2.5


def bookmakers(
    means: Floats, margin: float, error: float, edge: float, random: np.random.Generator
) -> tuple[Prices, Prices]:
    """Early and closing prices for matches with the given true expected goals, [match, side]."""

    def blurred(values: Floats, deviation: float) -> Floats:
        return values * np.exp(error * deviation * random.normal(size=values.shape))

    closing = blurred(means, CLOSING_ERROR)
    boards = []
    for view, bonus in ((blurred(closing, EARLY_ERROR), edge), (closing, 0)):
        line = _level_line(view)
        quotes = {}
        for name, (own_margin, own_error) in BOOKMAKERS.items():
            for market, fair in _fair(blurred(view, own_error), line).items():
                odds = _with_margin(fair, margin * own_margin)
                odds[:, 0] *= 1 + bonus * (market == "1x2")
                quotes[market, name] = np.maximum(odds.round(2), 1.01) if margin else odds
        for market, fair in _fair(means, line).items():
            field = np.array([quotes[market, name] for name in BOOKMAKERS])
            quotes[market, AVERAGE] = field.mean(axis=0).round(2 if margin else 12)
            quotes[market, BEST], quotes[market, TRUTH] = field.max(axis=0), 1 / fair
        lines = {"1x2": np.empty((len(line), 0)), "totals": np.full(len(line), TOTAL), "handicap": line}
        boards.append(Prices.of({book: np.c_[odds, lines[book[0]]] for book, odds in quotes.items()}, len(line)))
    return boards[0], boards[1]


def without_truth(prices: Prices) -> Prices:
    quotes = {book: prices.table[:, column] for book, column in prices.books.items() if book[1] != TRUTH}
    return Prices.of(quotes, len(prices.table))


def _poisson(mean: Floats) -> Floats:
    return np.asarray(np.exp(-mean[:, None]) * np.c_[np.ones(len(mean)), np.cumprod(mean[:, None] / GOALS[1:], axis=1)])


def _margins(means: Floats) -> Floats:
    """The chance of each goal difference in `MARGINS`."""
    home, away, chances = _poisson(means[:, 0]), _poisson(means[:, 1]), np.zeros((len(means), len(MARGINS)))
    for goals in GOALS:
        chances[:, GOALS[-1] - goals : len(MARGINS) - goals] += home * away[:, goals, None]
    return chances


def _level_line(means: Floats) -> Floats:
    shares = settle("handicap", LINES, MARGINS[:, None], np.zeros(1))[..., 0]
    return np.asarray(LINES[np.abs(_margins(means) @ shares).argmin(axis=1)])


def _fair(means: Floats, line: Floats) -> dict[Market, Floats]:
    """One over the odds at which each selection returns nothing on average."""
    margins, zero = _margins(means), np.zeros(1)
    cases: dict[Market, tuple[Floats, Floats]] = {
        "1x2": (margins, settle("1x2", zero, MARGINS, zero)),
        "totals": (_poisson(means.sum(axis=1)), settle("totals", zero + TOTAL, GOALS, zero)),
        "handicap": (margins, settle("handicap", line[:, None], MARGINS, zero)),
    }
    fair = {}
    for market in SELECTIONS:
        chances, shares = cases[market]
        won = (chances[:, None] @ np.maximum(shares, 0))[:, 0]
        fair[market] = won / won.sum(axis=1, keepdims=True)
    return fair


def _with_margin(fair: Floats, margin: float) -> Floats:
    """Raised to a power below 1, so that long shots carry more of the margin, as they really do."""
    entropy = -(fair * np.log(fair)).sum(axis=1, keepdims=True)
    return np.asarray(fair ** (np.log1p(margin) / entropy - 1))
