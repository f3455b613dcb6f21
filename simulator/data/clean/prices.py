"""The prices really on offer: those that pass screening, with the average and best filled in."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ...core.arrays import Floats, across
from ...core.dataset import Dataset
from ...core.grid import poisson_grid
from ...core.markets import Market
from ...core.quotes import AVERAGE, BACK, BEST, CLOSE, EARLY, Listing, Quotes
from .screening import QuoteBoard, mean_price, middle

_SUPREMACY = np.linspace(-4.5, 4.5, 361)
_GOALS = 16


def screened(data: Dataset) -> Dataset:
    """Each moment's prices are judged apart, so that none can tell anything about a later one."""
    usable: dict[Listing, list[Quotes]] = defaultdict(list)
    notes = []
    for moment, label in ((EARLY, "early"), (CLOSE, "closing")):
        quotes, chances = data.quotes_at(moment), np.full((len(data), 3), np.nan)
        for market in sorted(data.markets.values(), key=lambda market: not market.is_result):
            own = {
                each.bookmaker: quotes[each] for each in sorted(quotes) if each == (market.type, each.bookmaker, BACK)
            }
            if not own:
                continue
            board = QuoteBoard(market, own)
            for row, bookmaker, reason in board.screen(_cover(board, chances)):
                notes.append(data.note("price", row, f"{bookmaker} {label} {market.type} {reason}"))
            if market.is_result:
                chances[board.match] = _rough_chances(board.odds)
            for bookmaker, odds in (board.by_bookmaker() | _summaries(board)).items():
                rows = ~np.isnan(across(np.fmax, odds))
                if rows.any():
                    kept = Quotes(board.match[rows], board.line[rows], np.full(rows.sum(), moment), odds[rows])
                    usable[Listing(market.type, bookmaker)].append(kept)
    quotes = {listing: Quotes.concatenate(parts) for listing, parts in usable.items()}
    quotes |= {listing: each for listing, each in data.quotes.items() if listing.side != BACK}
    return replace(data, quotes=quotes, notes=(*data.notes, *notes))


def _summaries(board: QuoteBoard) -> dict[str, Floats]:
    """The average and the best, each taken from the bookmakers where the file has none that is usable."""
    real, given = board.odds[:, board.real], board.by_bookmaker()
    if not real.size:
        return {}
    found = {AVERAGE: mean_price(real), BEST: np.fmax.reduce(real, axis=1)}
    return {
        name: np.where(np.isnan(given.get(name, odds)), odds, given.get(name, odds)) for name, odds in found.items()
    }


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
