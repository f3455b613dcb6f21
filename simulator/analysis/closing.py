"""What the closing market made of each bet."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..core.arrays import Floats, Ints
from ..core.bets import Bets
from ..core.dataset import Dataset
from ..core.devig import devig
from ..core.grid import outcome_probabilities
from ..core.implied import implied_grid
from ..core.markets import SHARES, Market, as_backed, stake_won_and_lost
from ..core.quotes import CLOSE, LAY
from .bankrolls import Account

CHUNK = 2000  # grids fitted at a time


def closing_line_value(bets: Bets, data: Dataset, accounts: Mapping[str, Account], closing: str) -> Floats:
    """The return that the margin-free closing prices expected. NaN for a void bet, and one struck at the close."""
    before_close = np.array([each.at != "close" for each in accounts.values()], bool)[bets.strategy.codes]
    valued, clv = before_close & data.played[bets.match], np.full(len(bets), np.nan)
    for code, name in enumerate(bets.market.categories):
        market, rows = data.markets[name], np.flatnonzero(valued & (bets.market.codes == code))
        if not len(rows):
            continue
        # Many bets share a match and line, which are valued once.
        line_of, lines = pd.factorize(np.nan_to_num(bets.line[rows]))
        which, keys = pd.factorize(bets.match[rows] * len(lines) + line_of)
        won, lost = stake_won_and_lost(
            closing_chances(data, closing, market, keys // len(lines), lines[keys % len(lines)])
        )
        selection = pd.Index(market.selections).get_indexer(bets.selection.categories)[bets.selection.codes[rows]]
        won, lost, lay = won[which, selection], lost[which, selection], np.asarray(bets.side[rows] == LAY)
        winnings = (as_backed(bets.odds[rows], lay) - 1) * (1 - bets.commission[rows])
        clv[rows] = np.where(lay, lost * winnings - won, won * winnings - lost)
    return clv


def closing_chances(data: Dataset, closing: str, market: Market, matches: Ints, lines: Floats) -> Floats:
    """As `Market.chances`: from the market's own close if that says all, else from a grid fitted to the close."""
    found = np.full((len(matches), len(market.selections), len(SHARES)), np.nan)
    own = data.reference(CLOSE, closing, market.type)[matches]
    if market.wins_or_loses and not market.has_line and not math.isnan(market.winners):
        fair = devig(own, winners=market.winners)[..., None]
        found = fair * (SHARES == 1) + (1 - fair) * (SHARES == -1)
    if market.is_result:
        return found
    anchors = [each for each in data.markets.values() if each.is_result or each is market or _is_anchor(each)]
    quotes = [(each, data.reference(CLOSE, closing, each.type)[matches]) for each in anchors]
    if market.has_line:
        quotes = [
            (each, _at_own_lines(data, closing, each, matches, lines, main) if each is market else main)
            for each, main in quotes
        ]
    # With no line on the goals, a grid from the result's prices alone would show its own error as value.
    pinned = np.any([~np.isnan(quote.sum(axis=1)) for each, quote in quotes if _pins(each, market)], axis=0)
    needed = np.flatnonzero(np.isnan(found[:, 0, 0]) & pinned)
    for start in range(0, len(needed), CHUNK):
        rows = needed[start : start + CHUNK]
        grid = implied_grid([(each, quote[rows]) for each, quote in quotes])
        found[rows] = market.chances(lines[rows], outcome_probabilities(grid), grid)
    return found


def _at_own_lines(data: Dataset, closing: str, market: Market, matches: Ints, lines: Floats, main: Floats) -> Floats:
    """The closing quote at each bet's own line where there is one, and otherwise that at the main line."""
    found = main.copy()
    for line in np.unique(lines[lines != main[:, -1]]):
        rows = np.flatnonzero(lines == line)
        own = data.reference(CLOSE, closing, market.type, np.full(len(data), line))[matches[rows]]
        there = ~np.isnan(own.sum(axis=1))
        found[rows[there]] = own[there]
    return found


def _is_anchor(market: Market) -> bool:
    return market.has_line and market.depends_on in ("margin", "total")


def _pins(quoted: Market, valued: Market) -> bool:
    """Whether a closing price in one market says enough to value a bet in another."""
    if valued.depends_on == "result" or quoted is valued:
        return quoted.is_result or len(quoted.selections) == 2
    return quoted.has_line and quoted.depends_on == "total"
