"""What the closing market made of a bet."""

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.devig import devig
from ..core.grid import chances, fit_grid
from ..core.settlement import SELECTIONS, Market
from ..data.dataset import Dataset

CHUNK = 2000  # grids fitted at a time


def closing_chances(data: Dataset, reference: str, market: Market, matches: Ints, line: Floats) -> Floats:
    """As `grid.chances`, for bets at `line`. The line often moves, so goal markets use a grid fitted to the close.

    NaN where the market itself has no closing price: a grid from 1X2 alone would show its own error as value.
    """
    if market == "1x2":
        return chances(market, line, devig(data.closing.reference(reference, market)[matches]), None)
    quotes = {each: data.closing.reference(reference, each)[matches] for each in SELECTIONS}
    found = np.full((len(matches), 2, 5), np.nan)
    closed = np.flatnonzero(~np.isnan(quotes[market].sum(axis=1)))
    for rows in np.array_split(closed, range(CHUNK, len(closed), CHUNK)) if len(closed) else ():
        grid = fit_grid({each: quote[rows] for each, quote in quotes.items()})
        found[rows] = chances(market, line[rows], quotes["1x2"][rows], grid)
    return found
