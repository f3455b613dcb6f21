"""Invented bookmakers. They borrow real names so that a scenario for real data also runs on the synthetic league."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

import numpy as np

from simulator import Floats, Market, Markets, Price, poisson_grid

if TYPE_CHECKING:
    from .synthetic import Synthetic

ALWAYS_QUOTED = ("1x2", "totals", "handicap")
# The margin, and the standard deviation of the bookmaker's own error in log expected goals.
BOOKMAKERS = {"pinnacle": (0.025, 0.015), "bet365": (0.05, 0.035), "bwin": (0.06, 0.04), "william-hill": (0.065, 0.04)}
EXCHANGE, EXCHANGE_MARGIN, EXCHANGE_ERROR = "betfair-exchange", 0.008, 0.01
EARLY_ERROR, CLOSING_ERROR = 0.05, 0.03  # shared by all: each is what the market has yet to learn, and never learns
HOURS = (72, 48, 24, 12, 6, 3, 1, 0.25)  # before kick-off, at which prices move
GOALS = 22
HOME, AWAY = np.indices((GOALS, GOALS)).reshape(2, -1)
LINES = np.arange(-4, 4.25, 0.25)
CHUNK = 2000  # matches at a time


class InventedPrices:
    """The prices of matches with the given true expected goals, [match, side].

    Other markets, more lines, the exchange and timed prices are made only if they are `wanted`. Each has random numbers
    of its own, so that asking for it changes no other price.
    """

    def __init__(self, league: "Synthetic", markets: Markets, wanted: Collection[str], means: Floats) -> None:
        self._league, self._wanted, self._means = league, wanted, means
        self._markets = [market for name, market in markets.items() if name in (*ALWAYS_QUOTED, *wanted)]

    def columns(self, random: np.random.Generator) -> dict[Price, Floats]:
        closing = self._blurred(self._means, CLOSING_ERROR, random)
        early = self._blurred(closing, EARLY_ERROR, random)
        columns = dict(self._at("early", early, early, random)) | dict(self._at("close", closing, closing, random))
        if "times" in self._wanted:
            random = np.random.default_rng([self._league.seed, *b"times"])
            for hours, view in self._path(early, closing, random):
                columns |= dict(self._at(f"{hours}h", view, early, random))
        return columns

    def _path(self, early: Floats, closing: Floats, random: np.random.Generator) -> Iterator[tuple[float, Floats]]:
        """The market's view, on a Brownian bridge from the early one to the closing one."""
        view, before = early, float(HOURS[0])
        for hours in HOURS:
            left = hours / before
            deviation = EARLY_ERROR * np.sqrt(left * (before - hours) / HOURS[0])
            view, before = self._blurred(view**left * closing ** (1 - left), deviation, random), hours
            yield hours, view

    def _at(
        self, at: str, view: Floats, line_view: Floats, random: np.random.Generator
    ) -> Iterator[tuple[Price, Floats]]:
        views = {name: self._blurred(view, error, random) for name, (_, error) in BOOKMAKERS.items()}
        if EXCHANGE in self._wanted or "lay" in self._wanted:
            own = np.random.default_rng([self._league.seed, *at.encode()])
            views[EXCHANGE] = self._blurred(view, EXCHANGE_ERROR, own)
        if self._league.truth:
            views["truth"] = self._means
        offered = [(market, *each) for market in self._markets for each in self._lines(market, line_view).items()]
        fair = {name: _fair([(market, line) for market, _, line in offered], own) for name, own in views.items()}
        for number, (market, named, line) in enumerate(offered):
            if market.has_line and named is None:
                yield Price(market.type, "line", "*", at=at), line
            for (bookmaker, side), odds in self._odds(market, at, {name: fair[name][number] for name in fair}).items():
                for selection, column in zip(market.selections, odds.T, strict=True):
                    yield Price(market.type, selection, bookmaker, named, at, side), column

    def _lines(self, market: Market, means: Floats) -> dict[float | None, Floats]:
        """Each match's main line, and any others."""
        if market.has_line and market.usual_line is None:
            shares = np.column_stack([market.settle(HOME, AWAY, line)[:, 0] for line in LINES])
            return {None: np.concatenate([LINES[np.abs(grid @ shares).argmin(axis=1)] for _, grid in _grids(means)])}
        main = market.usual_line or 0.0
        others = [
            main + step for step in (-2, -1, 1, 2) if main + step > 0 and market.has_line and "lines" in self._wanted
        ]
        return {None: np.full(len(means), main), **{line: np.full(len(means), line) for line in others}}

    def _odds(self, market: Market, at: str, fair: dict[str, Floats]) -> dict[tuple[str, str], Floats]:
        """By bookmaker and side."""
        odds = {(name, "back"): self._quoted(market, at, fair[name], each[0]) for name, each in BOOKMAKERS.items()}
        field = np.array(list(odds.values()))
        odds["average", "back"] = field.mean(axis=0).round(2 if self._league.margin else 12)
        odds["best", "back"] = np.fmax.reduce(field)
        if EXCHANGE in fair:
            for side, margin in (("back", EXCHANGE_MARGIN), ("lay", -EXCHANGE_MARGIN)):
                odds[EXCHANGE, side] = self._quoted(market, at, fair[EXCHANGE], margin)
        if "truth" in fair:
            odds["truth", "back"] = 1 / fair["truth"]
        return odds

    def _quoted(self, market: Market, at: str, fair: Floats, margin: float) -> Floats:
        """Chances are raised to a power below 1, so that long shots carry more of the margin, as they really do."""
        entropy = -(fair * np.log(fair)).sum(axis=1, keepdims=True) / fair.sum(axis=1, keepdims=True)
        entropy = np.maximum(entropy, 0.3)  # or else the long shot beside a near certainty would bear it all
        odds = fair ** (np.log1p(self._league.margin * margin) / entropy - 1)
        if market.is_result and at == "early":
            odds[:, 0] *= 1 + self._league.edge
        if not self._league.margin:
            return np.asarray(odds)
        odds = odds.round(2)
        return np.where((odds < 1.01) | (odds > 1000) & (margin < 0), np.nan, np.minimum(odds, 1000))

    def _blurred(self, values: Floats, deviation: float, random: np.random.Generator) -> Floats:
        return values * np.exp(self._league.error * deviation * random.normal(size=values.shape))


def _grids(means: Floats) -> Iterator[tuple[slice, Floats]]:
    for start in range(0, len(means), CHUNK):
        rows = slice(start, start + CHUNK)
        yield rows, poisson_grid(means[rows].T, GOALS).reshape(-1, GOALS * GOALS)


def _fair(offered: list[tuple[Market, Floats]], means: Floats) -> list[Floats]:
    """For each market at its lines, one over the odds at which each selection returns nothing on average."""
    found: list[Floats] = [np.empty((len(means), len(market.selections))) for market, _ in offered]
    for rows, grid in _grids(means):
        for fair, (market, lines) in zip(found, offered, strict=True):
            for line in np.unique(lines[rows]):
                shares, there = market.settle(HOME, AWAY, line), lines[rows] == line
                both = (grid if there.all() else grid[there]) @ np.hstack([np.maximum(shares, 0), np.abs(shares)])
                fair[rows][there] = np.maximum(np.divide(*np.hsplit(both, 2)), 1e-9)
    return found
