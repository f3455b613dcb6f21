"""Where the prices of finished matches closed."""

import numpy as np

from simulator import Floats, Results, devig, fit_grid, over_and_under

from ..features.past_prices import sharpest_leanings

HOME, AWAY = np.indices((11, 11)).reshape(2, -1)
# For each two-way market, the goals by which its first selection wins: [score] and the line's sign.
TWO_WAY = {"totals": (HOME + AWAY, -1), "handicap": (HOME - AWAY, 1)}


def closed_at(results: Results) -> Floats:
    """The two 1X2 leanings, and the log odds of the over and of home's handicap at the lines that were on offer.

    Where a line has moved, a score grid fitted to the close gives the chance at the old one. NaN without a price.
    """
    quotes = {market: results.closing.reference("sharpest", market) for market in ("1x2", *TWO_WAY)}
    columns = [*sharpest_leanings(results.closing).T]
    for market, (goals, sign) in TWO_WAY.items():
        quote, line = quotes[market], results.odds.line("average", market)
        won, lost = np.where(quote[:, 2] == line, devig(quote[:, :2]).T, np.nan)
        moved = np.abs(quote[:, 2] - line) > 0
        if moved.any():
            cells = fit_grid({name: each[moved] for name, each in quotes.items()}).reshape(moved.sum(), -1)
            shares = over_and_under(goals + sign * line[moved, None])
            won[moved], lost[moved] = ((cells * np.maximum(share, 0)).sum(axis=1) for share in shares)
        columns.append(np.log(np.maximum(won, 1e-4) / np.maximum(lost, 1e-4)))
    return np.column_stack(columns)
