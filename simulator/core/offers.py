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
from .grid import RESULT_CELLS, SIZE, with_outcomes
from .markets import Market, as_backed, expected_return, stake_won_and_lost
from .matches import Fixtures
from .quotes import BACK, LAY


class Selections:
    """The columns of a strategy's offers, always in the same order: by market, line, side and selection.

    Attributes:
        books: Each market, once for each of its lines and sides, with the slice of its columns.
        position: Each column's place among its market's selections.
        lay: Whether each column is a lay.
        win_or_lose: Whether no bet can end in a push or a half result.
    """

    def __init__(self, markets: Sequence[Market], sides: Sequence[str] = (BACK,)) -> None:
        books = [market for market in markets for _ in sides]
        edges = np.cumsum([0, *(len(market.selections) for market in books)]).tolist()
        self.books = tuple((market, slice(*ends)) for market, ends in zip(books, pairwise(edges), strict=True))
        self.spans = tuple(slice(*ends) for ends in pairwise(edges[:: len(sides)]))  # both sides of each market
        self.book = read_only(np.repeat(np.arange(len(books)), np.diff(edges)))
        self.span = read_only(self.book // len(sides))
        self.market = read_only(np.array([market.type for market in books], object)[self.book])
        self.name = read_only(np.array([name for market in books for name in market.selections], object))
        self.position = read_only(np.arange(edges[-1]) - np.array(edges)[self.book])  # among its market's selections
        self.side = read_only(np.array(sides, object)[self.book % len(sides)])
        self.lay: Bools = read_only(self.side == LAY)
        self.lays = LAY in sides
        self.only_result = len(books) == 1 and books[0].is_result and not self.lays
        self.need_grid = list(dict.fromkeys(market.type for market in markets if market.depends_on != "result"))
        self.all_need_grid = all(market.depends_on != "result" for market in markets)
        self.win_or_lose = all(market.wins_or_loses for market in markets)

    def __len__(self) -> int:
        return len(self.name)


@dataclass(frozen=True)
class Offers:
    """The bets that a strategy can choose from. Arrays are [match, selection] unless they say otherwise.

    A lay is a bet against its selection. `odds` and `probability` are the selection's on either side, while `chances`,
    `winnings` and `edge` are the bet's own, for each unit that it can lose.

    Attributes:
        fixtures: The matches.
        selections: What each column is.
        odds: After any haircut. NaN where nothing is on offer.
        line: NaN in a market without lines.
        commission: The rate. It is an array only if it differs between the offers.
        forecast: All NaN for a strategy that names no forecast.
        members: Each member's probabilities, if the forecast is a committee's.
    """

    fixtures: Fixtures
    selections: Selections
    odds: Floats
    line: Floats
    commission: Floats | float
    forecast: CheckedForecast
    members: Sequence[Floats]

    @property
    def market(self) -> Names:
        """The market of each column."""
        return self.selections.market

    @property
    def selection(self) -> Names:
        """What each column backs or lays, such as home or over."""
        return self.selections.name

    @property
    def side(self) -> Names:
        """Each column's: back or lay."""
        return self.selections.side

    @cached_property
    def chances(self) -> Floats:
        """[match, selection, 5]: the chances of a win, a half win, a push, a half loss and a loss."""
        probabilities, grid = self.forecast.probabilities, self.forecast.grid
        parts = []
        for market, at in self.selections.books:
            backed = market.chances(self.line[:, at.start], probabilities, grid)
            parts.append(backed[..., ::-1] if self.selections.lay[at.start] else backed)
        return read_only(np.concatenate(parts, axis=1))

    @cached_property
    def winnings(self) -> Floats:
        """The profit on a risk of 1 that wins, after commission."""
        odds = as_backed(self.odds, self.selections.lay) if self.selections.lays else self.odds
        return read_only((odds - 1) * (1 - self.commission))

    @cached_property
    def probability(self) -> Floats:
        """The forecast chance of the selection. Where a push is possible, one over the fair odds."""
        if self.selections.only_result:
            return self.forecast.probabilities
        won, lost = stake_won_and_lost(self.chances)
        return read_only(np.where(self.selections.lay, lost, won) / np.maximum(won + lost, 1e-300))

    @cached_property
    def edge(self) -> Floats:
        """The expected profit on a risk of 1."""
        if self.selections.only_result:  # no half results to weigh
            won = self.forecast.probabilities
            return read_only(won * self.winnings - (1 - won))
        return read_only(expected_return(self.chances, self.winnings))

    @cached_property
    def complete(self) -> Bools:
        """Whether every selection in the same market has a price."""
        return np.asarray(~(np.isnan(self.odds) @ (self.selections.book[:, None] == self.selections.book)))

    def odds_for(self, edge: float) -> Floats:
        """The odds at which the expected return is `edge`: the lowest to back at, and the highest to lay at."""
        won, lost = stake_won_and_lost(self.chances)
        return as_backed(
            1 + (lost + edge) / np.where(won > 0, won * (1 - self.commission), np.nan), self.selections.lay
        )

    def best(self, merit: NDArray[Any], each_side: bool = False) -> Bools:
        """Mark the selection of highest merit in each market of each match. NaN never wins; a tie goes to the first.

        Each line is a market of its own. With `each_side`, one selection is marked to back and one to lay.
        """
        merit = np.fmax(merit, -np.inf)
        marked = np.empty(merit.shape, bool)
        for span in [at for _, at in self.selections.books] if each_side else self.selections.spans:
            marked[..., span] = merit[..., span].argmax(axis=-1)[..., None] == np.arange(span.stop - span.start)
        return np.asarray(marked & (merit > -np.inf))

    def endings(self) -> tuple[Floats, Floats]:
        """The exclusive ways in which each match can end: their chances [match, ending], and the share of each
        stake that wins (+) or loses (−) in them [match, ending, selection]."""
        books, (probabilities, grid) = self.selections.books, (self.forecast.probabilities, self.forecast.grid)
        if grid is None or not self.selections.need_grid:
            cells, chances = RESULT_CELLS, probabilities
        else:
            # A match with no grid has bets on the result alone, for which any grid serves once it is rescaled.
            grid = np.nan_to_num(grid.astype(float), nan=1)
            if not self.selections.all_need_grid:
                grid = with_outcomes(grid, probabilities)
            cells, chances = np.arange(SIZE * SIZE), grid.reshape(-1, SIZE * SIZE)
            chances = chances / chances.sum(axis=1, keepdims=True)
        shares = np.concatenate([market.payoffs(self.line[:, at.start])[:, cells] for market, at in books], axis=2)
        return chances, np.where(self.selections.lay, -shares, shares)
