"""The betting slip: every selection of the coming fixtures, with what each strategy would do about it."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..core.arrays import Floats, Ints
from ..core.betting import Pick
from ..core.blame import blaming
from ..core.matches import NO_INPUTS
from ..core.offers import Offers
from ..core.prices import AVERAGE, BEST, EXCHANGE, Prices
from ..core.settlement import Market
from ..engine.book import Book, shaped
from ..engine.history import History
from ..engine.limits import REASONS
from ..engine.streams import Stream
from .tables import MATCH

COLUMNS = [
    "strategy",
    *MATCH,
    "market",
    "selection",
    "line",
    "probability",
    "fair_odds",
    "odds",
    "bookmaker",
    "least_odds",
    "edge",
    "stake",
    "limit",
]


def slip_table(
    books: Sequence[Book], names: list[str], streams: Mapping[str, Stream], history: History, ids: Ints
) -> pd.DataFrame:
    fixtures = history.fixtures(ids, NO_INPUTS)
    opinions = {name: stream.opinion[ids] for name, stream in streams.items()}
    tables = {}
    for book in books:
        offers, bookmaker = book.offers(fixtures, opinions), book.terms.odds or ""
        row, column = (each.ravel() for each in np.indices(offers.odds.shape))
        stakes, reasons = _stakes(book, ids)
        shared = {name: getattr(fixtures, name)[row] for name in MATCH} | {
            "market": offers.market[column],
            "selection": offers.selection[column],
            "line": offers.line.ravel(),
            "probability": offers.probability.ravel(),
            "fair_odds": 1 / np.where(offers.probability > 0, offers.probability, np.nan).ravel(),
            "odds": np.hstack([fixtures.odds.odds(bookmaker, market) for market in book.board.spans]).ravel(),
            "bookmaker": np.hstack(
                [_who_offers(fixtures.odds, bookmaker, market) for market in book.board.spans]
            ).ravel(),
            "edge": offers.edge.ravel(),
        }
        for owner, (name, strategy) in enumerate(zip(book.names, book.strategies, strict=True)):
            least = 1 + (_least_odds(name, strategy.pick, offers) - 1) / (1 - (book.terms.haircut or 0))
            own = {"strategy": name, "least_odds": np.ceil(least * 100 - 1e-10) / 100}
            own |= {"stake": stakes[owner].ravel(), "limit": np.array(REASONS)[reasons[owner].ravel()]}
            tables[name] = pd.DataFrame(shared | own)[COLUMNS]
    return pd.concat([tables[name] for name in names], ignore_index=True) if names else pd.DataFrame(columns=COLUMNS)


def _least_odds(strategy: str, pick: Pick, offers: Offers) -> Floats:
    who, date = f"Pick rule '{pick.type}' of strategy '{strategy}'", offers.fixtures.date[0]
    least = blaming(who, date, blaming(who, date, pick.fresh).least_odds, offers)
    return np.ravel(shaped(who, least, float, offers.odds[None].shape))


def _stakes(book: Book, ids: Ints) -> tuple[Floats, Ints]:
    shape = (len(book.names), len(ids), len(book.board.market))
    stakes, reasons = np.zeros(shape), np.zeros(shape, int)
    for slip in book.slips:
        if len(slip.match) and slip.match[0] >= ids[0]:
            cells = slip.owner, ids.searchsorted(slip.match), slip.column
            stakes[cells], reasons[cells] = slip.stake / 100, slip.reason
    return stakes, reasons


def _who_offers(prices: Prices, bookmaker: str, market: Market) -> np.ndarray:
    """For the best price, a bookmaker in the list who has it; it stays `best` if none does."""
    odds, line = prices.odds(bookmaker, market), np.nan_to_num(prices.line(bookmaker, market))
    names = np.where(np.isnan(odds), "", bookmaker).astype(object)
    for name in reversed(prices.bookmakers(market)) if bookmaker == BEST else ():
        if name not in (AVERAGE, BEST, EXCHANGE):
            same_line = np.nan_to_num(prices.line(name, market)) == line
            names[(prices.odds(name, market) == odds) & same_line[:, None]] = name
    return names
