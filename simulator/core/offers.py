"""The bets that a strategy can choose from on one matchday."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Bools, Floats, Names, read_only
from .forecasts import CheckedForecast
from .grid import OUTCOME, SIZE, with_outcomes
from .markets import Market, expected_return, stake_won_and_lost
from .matches import Fixtures


class Selections:
    """The columns of a strategy's offers: the selections of its markets, always in the same order.

    A book is the selections of one market that are quoted together.
    """

    def __init__(self, markets: Sequence[Market]) -> None:
        edges = np.cumsum([0, *(len(market.selections) for market in markets)]).tolist()
        self.books = tuple((market, slice(*ends)) for market, ends in zip(markets, pairwise(edges), strict=True))
        self.book = read_only(np.repeat(np.arange(len(markets)), np.diff(edges)))
        self.market = read_only(np.array([market.type for market in markets], object)[self.book])
        self.name = read_only(np.array([name for market in markets for name in market.selections], object))
        self.only_result = len(markets) == 1 and markets[0].is_result
        self.need_grid = [market.type for market in markets if market.depends_on != "result"]
        self.win_or_lose = all(market.wins_or_loses for market in markets)

    def __len__(self) -> int:
        return len(self.name)


@dataclass(frozen=True)
class Offers:
    """Arrays are [match, selection] unless they say otherwise. `odds` is NaN where nothing is on offer."""

    fixtures: Fixtures
    selections: Selections
    odds: Floats
    line: Floats
    commission: float
    forecast: CheckedForecast  # all NaN for a strategy that names no forecast
    members: Sequence[Floats]  # each member's probabilities, if the forecast is a committee's

    @property
    def market(self) -> Names:
        """The market of each column."""
        return self.selections.market

    @property
    def selection(self) -> Names:
        """What each column backs, such as home or over."""
        return self.selections.name

    @cached_property
    def chances(self) -> Floats:
        """[match, selection, 5]: the chances of a win, a half win, a push, a half loss and a loss."""
        probabilities, grid = self.forecast.probabilities, self.forecast.grid
        parts = [market.chances(self.line[:, at.start], probabilities, grid) for market, at in self.selections.books]
        return read_only(np.concatenate(parts, axis=1))

    @cached_property
    def winnings(self) -> Floats:
        """The profit on a stake of 1 that wins, after commission."""
        return read_only((self.odds - 1) * (1 - self.commission))

    @cached_property
    def probability(self) -> Floats:
        """The forecast chance of winning. Where a push is possible, one over the fair odds."""
        if self.selections.only_result:
            return self.forecast.probabilities
        won, lost = stake_won_and_lost(self.chances)
        return read_only(won / np.maximum(won + lost, 1e-300))

    @cached_property
    def edge(self) -> Floats:
        """The expected profit on a stake of 1."""
        if self.selections.only_result:  # no half results to weigh
            won = self.forecast.probabilities
            return read_only(won * self.winnings - (1 - won))
        return read_only(expected_return(self.chances, self.odds, self.commission))

    @cached_property
    def complete(self) -> Bools:
        """Whether every selection in the same market has a price."""
        return np.asarray(~(np.isnan(self.odds) @ (self.selections.book[:, None] == self.selections.book)))

    def odds_for(self, edge: float) -> Floats:
        """The odds at which the expected return is `edge`."""
        won, lost = stake_won_and_lost(self.chances)
        return np.asarray(1 + (lost + edge) / np.where(won > 0, won * (1 - self.commission), np.nan))

    def best(self, merit: NDArray[Any]) -> Bools:
        """Mark the selection of highest merit in each market of each match. NaN never wins; a tie goes to the first."""
        merit = np.fmax(merit, -np.inf)
        marked = np.empty(merit.shape, bool)
        for _, span in self.selections.books:
            marked[..., span] = merit[..., span].argmax(axis=-1)[..., None] == np.arange(span.stop - span.start)
        return np.asarray(marked & (merit > -np.inf))

    def endings(self) -> tuple[Floats, Floats]:
        """The exclusive ways in which each match can end: their chances [match, ending], and the share of each
        stake that wins (+) or loses (−) in them [match, ending, selection]."""
        books, (probabilities, grid) = self.selections.books, (self.forecast.probabilities, self.forecast.grid)
        if grid is None or not self.selections.need_grid:
            cells, chances = np.unique(OUTCOME, return_index=True)[1], probabilities
        else:
            # A match with no grid has bets on the result alone, for which any grid serves once it is rescaled.
            grid = np.nan_to_num(grid.astype(float), nan=1)
            if len(self.selections.need_grid) < len(books):
                grid = with_outcomes(grid, probabilities)
            cells, chances = np.arange(SIZE * SIZE), grid.reshape(-1, SIZE * SIZE)
            chances = chances / chances.sum(axis=1, keepdims=True)
        return chances, np.concatenate([market.payoffs(self.line[:, at.start])[:, cells] for market, at in books], 2)
