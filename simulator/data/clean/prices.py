"""The prices really on offer: those that pass screening, with the average and best filled in."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ...core.arrays import Floats, across
from ...core.dataset import Dataset, Note
from ...core.grid import poisson_grid
from ...core.markets import Market
from ...core.quotes import AVERAGE, BEST, CLOSE, EARLY, LAY, Listing, Quotes, in_batches
from .screening import QuoteBoard, mean_price, middle

_SUPREMACY = np.linspace(-4.5, 4.5, 361)
_GOALS = 16
BATCH = 10_000  # matches: a few years' at a time, since bookmakers come and go


def screened(data: Dataset) -> Dataset:
    """Each moment's prices are judged apart, so that none can tell anything about a later one.

    Timed quotes pass through: they are judged when those that stand at one moment are taken as early or closing.
    """
    usable: dict[Listing, list[Quotes]] = defaultdict(list)
    notes: list[Note] = []
    for moment, label in ((EARLY, "early"), (CLOSE, "closing")):
        chances = np.full((len(data), 3), np.nan)
        for market in sorted(data.markets.values(), key=lambda market: not market.is_result):
            own = {key: each.exactly_at(moment) for key, each in data.quotes.items() if key.market == market.type}
            for batch in in_batches(own, BATCH).values():
                board = QuoteBoard(market, batch)
                for row, listing, reason in board.screen(_cover(board, chances)):
                    kind = f"{market.type} lay" if listing.side == LAY else market.type
                    notes.append(data.note("price", row, f"{listing.bookmaker} {label} {kind} {reason}"))
                if market.is_result:
                    chances[board.match] = _rough_chances(board.odds)
                for listing, odds in (board.by_listing() | _summaries(board)).items():
                    whole = Quotes(board.match, board.line, np.full(len(odds), moment), odds)
                    if len(priced := whole[~np.isnan(across(np.fmax, odds))]):
                        usable[listing].append(priced)
    for listing, quotes in data.quotes.items():
        if (timed := quotes.timed).any():
            usable[listing].append(quotes if timed.all() else quotes[timed])
    joined = {listing: Quotes.concatenate(usable.pop(listing)) for listing in sorted(usable)}
    return replace(data, quotes=joined, notes=(*data.notes, *notes))


def _summaries(board: QuoteBoard) -> dict[Listing, Floats]:
    """The average and the best, each taken from the bookmakers where the file has none that is usable."""
    real, given = board.odds[:, board.real], board.by_listing()
    if not real.size:
        return {}
    found = {AVERAGE: mean_price(real), BEST: np.fmax.reduce(real, axis=1)}
    listed = {Listing(board.market.type, name): odds for name, odds in found.items()}
    return {key: np.where(np.isnan(given.get(key, odds)), odds, given.get(key, odds)) for key, odds in listed.items()}


def _rough_chances(odds: Floats) -> Floats:
    """Outsiders carry more than their share of the margin: half comes off evenly, and half in proportion."""
    implied = 1 / middle(odds)[0][:, 0]
    book = implied.sum(axis=1, keepdims=True)
    return np.asarray((implied - (book - 1) / 3 + implied / book) / 2)


def _cover(board: QuoteBoard, chances: Floats) -> Floats:
    """For a handicap, 1 / the first selection's fair price at each line, by the match's chances. Otherwise NaN."""
    market = board.market
    if not (market.has_line and market.depends_on == "margin" and len(market.selections) == 2):
        return np.full(len(board.match), np.nan)
    return covering_chance(market, chances[board.match], board.line)


def covering_chance(market: Market, chances: Floats, lines: Floats) -> Floats:
    """Goals are independent Poisson counts with a usual total, and with the supremacy that gives P(home) − P(away)."""
    total = np.hypot(2.5, _SUPREMACY)  # one-sided matches have more goals
    grids = poisson_grid(np.stack([total + _SUPREMACY, total - _SUPREMACY]) / 2, _GOALS).reshape(len(total), -1)
    home, away = np.indices((_GOALS, _GOALS)).reshape(2, -1)
    distinct, which = np.unique(np.nan_to_num(lines), return_inverse=True)
    share = np.column_stack([market.settle(home, away, line)[:, 0] for line in distinct])
    cover = (grids @ share.clip(min=0)) / (grids @ np.abs(share))
    supremacy = np.searchsorted(grids @ np.sign(home - away), chances[:, 0] - chances[:, 2]).clip(max=len(total) - 1)
    return np.where(np.isnan(lines + chances.sum(axis=1)), np.nan, cover[supremacy, which])
