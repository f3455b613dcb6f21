"""Which quotes a strategy's terms give it, and at which lines."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...core.arrays import Floats, starts_of_runs
from ...core.dataset import Dataset
from ...core.devig import devig
from ...core.markets import Market
from ...core.quotes import LAY, SHARPEST, Listing, Quotes
from .strategy import Terms

SPREAD = "lay-spread"  # in place of the bookmaker, for a lay price that was made from `lay_spread`
LONGEST_ODDS = 1000


def quotes_for(data: Dataset, moment: float, market: Market, terms: Terms) -> dict[Listing, Quotes]:
    """Lay prices are made only if the bookmakers have none in the market, so real and made ones are never mixed."""
    listings = [Listing(market.type, bookmaker, side) for side in terms.sides for bookmaker in terms.bookmakers]
    found = {listing: data.quotes[listing].as_of(moment) for listing in listings if listing in data.quotes}
    found = {listing: quotes for listing, quotes in found.items() if len(quotes)}
    if LAY in terms.sides and terms.lay_spread is not None and not any(listing.side == LAY for listing in found):
        found[Listing(market.type, SPREAD, LAY)] = _above_fair(data, moment, market, terms.lay_spread)
    return found


def lines_of(
    market: Market, quotes: Mapping[Listing, Quotes], wanted: str | Sequence[float] | None, matches: int
) -> Floats:
    """[line, match]. Under `all`, each match's own lines in rising order, and then NaN."""
    own = [each for listing, each in quotes.items() if listing.market == market.type]
    if not market.has_line or not own:
        return np.zeros((1, matches))
    if wanted is not None and not isinstance(wanted, str):
        return np.repeat(np.array(wanted)[:, None], matches, axis=1)
    whole = Quotes.concatenate(own)
    if wanted != "all":
        whole = whole.main_line(market)
    whole = whole[np.lexsort((whole.line, whole.match))]
    whole = whole[starts_of_runs(whole.match, whole.line)]
    rank = np.arange(len(whole)) - whole.match.searchsorted(whole.match)
    lines = np.full((rank.max(initial=0) + 1, matches), np.nan)
    lines[rank, whole.match] = whole.line
    return lines


def _above_fair(data: Dataset, moment: float, market: Market, spread: float) -> Quotes:
    lines = {0.0}
    for listing, quotes in data.quotes.items():
        if listing.market == market.type:
            lines.update(np.unique(quotes.line).tolist())
    parts = []
    for line in sorted(lines):
        sharpest = data.reference(moment, SHARPEST, market.type, np.full(len(data), line))
        odds = ((1 + spread) / devig(sharpest[:, : len(market.selections)], winners=market.winners)).round(4)
        odds[odds > LONGEST_ODDS] = np.nan
        rows = np.flatnonzero(~np.isnan(odds).all(axis=1))
        parts.append(Quotes(rows, np.full(len(rows), line), np.full(len(rows), moment), odds[rows]))
    return Quotes.concatenate(parts)
