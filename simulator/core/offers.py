"""The bets that a strategy can choose from on one matchday."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Bools, Floats, Names, read_only
from .forecast import Opinion
from .grid import SIZE, cell_shares, chances, with_outcomes
from .matches import Fixtures
from .settlement import SELECTIONS, SHARES, Market, expected_return, stake_won_and_lost, unit_return


class Board:
    """The columns of a strategy's offers: the selections of its markets, always in the same order."""

    def __init__(self, markets: tuple[Market, ...]) -> None:
        spans: dict[Market, slice] = {}
        pairs: list[tuple[Market, str]] = []
        for market, selections in SELECTIONS.items():
            if market in markets:
                spans[market] = slice(len(pairs), len(pairs) + len(selections))
                pairs += [(market, selection) for selection in selections]
        self.spans = MappingProxyType(spans)
        self.only_1x2 = list(self.spans) == ["1x2"]
        self.market, self.selection = (read_only(np.array(names, dtype=object)) for names in zip(*pairs, strict=True))


@dataclass(frozen=True)
class Offers:
    """Arrays are [match, selection] unless they say otherwise. `odds` is NaN where nothing is on offer."""

    fixtures: Fixtures
    board: Board
    odds: Floats
    line: Floats
    commission: float
    forecast: Opinion  # all NaN for a strategy that names no forecast
    members: Sequence[Floats]  # each member's probabilities, if the forecast is a committee's

    @property
    def market(self) -> Names:
        """The market of each column."""
        return self.board.market

    @property
    def selection(self) -> Names:
        """What each column backs: home, draw, away, over or under."""
        return self.board.selection

    @cached_property
    def chances(self) -> Floats:
        """[match, selection, 5]: the chances of a win, a half win, a push, a half loss and a loss."""
        probabilities, grid = self.forecast.probabilities, self.forecast.grid
        spans = self.board.spans.items()
        parts = [chances(market, self.line[:, span.start], probabilities, grid) for market, span in spans]
        return read_only(np.concatenate(parts, axis=1))

    @cached_property
    def winnings(self) -> Floats:
        """The profit on a stake of 1 that wins, after commission."""
        return read_only(unit_return(SHARES[:1], self.odds, self.commission))

    @cached_property
    def probability(self) -> Floats:
        """The forecast chance of winning. Where a push is possible, one over the fair odds."""
        if self.board.only_1x2:
            return self.forecast.probabilities
        won, lost = stake_won_and_lost(self.chances)
        return read_only(won / np.maximum(won + lost, 1e-300))

    @cached_property
    def edge(self) -> Floats:
        """The expected profit on a stake of 1."""
        if self.board.only_1x2:  # no half results to weigh
            won = self.forecast.probabilities
            return read_only(won * self.winnings - (1 - won))
        return read_only(expected_return(self.chances, self.odds, self.commission))

    @cached_property
    def complete(self) -> Bools:
        """Whether every selection in the same market has a price."""
        return np.asarray(~(np.isnan(self.odds) @ (self.market[:, None] == self.market)))

    def odds_for(self, edge: float) -> Floats:
        """The odds at which the expected return is `edge`."""
        won, lost = stake_won_and_lost(self.chances)
        return np.asarray(1 + (lost + edge) / np.where(won > 0, won * (1 - self.commission), np.nan))

    def best(self, merit: NDArray[Any]) -> Bools:
        """Mark the selection of highest merit in each market of each match. NaN never wins; a tie goes to the first."""
        merit = np.fmax(merit, -np.inf)
        marked = np.empty(merit.shape, bool)
        for span in self.board.spans.values():
            marked[..., span] = merit[..., span].argmax(axis=-1)[..., None] == np.arange(span.stop - span.start)
        return np.asarray(marked & (merit > -np.inf))

    def endings(self) -> tuple[Floats, Floats]:
        """The exclusive ways in which each match can end: their chances [match, ending], and the share of each
        stake that wins (+) or loses (−) in them [match, ending, selection]."""
        if self.board.only_1x2 or self.forecast.grid is None:
            return self.forecast.probabilities, np.broadcast_to(2 * np.eye(3) - 1, (len(self.odds), 3, 3))
        # A match with no grid has bets on 1X2 alone, for which any grid serves once it is rescaled.
        grid = np.nan_to_num(self.forecast.grid.astype(float), nan=1)
        if "1x2" in self.board.spans:
            grid = with_outcomes(grid, self.forecast.probabilities)
        cells = grid.reshape(-1, SIZE * SIZE)
        shares = [cell_shares(market, self.line[:, span.start]) for market, span in self.board.spans.items()]
        return cells / cells.sum(axis=1, keepdims=True), np.concatenate(shares, axis=2)
