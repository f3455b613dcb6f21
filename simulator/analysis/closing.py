"""What the closing market made of each bet."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from ..core.arrays import Bools, Floats, Ints, across, slice_if_possible
from ..core.bets import SHARP, VOID, WEAK, Bets, labels
from ..core.dataset import Dataset
from ..core.devig import devig
from ..core.grid import outcome_probabilities
from ..core.implied import implied_grid
from ..core.markets import SHARES, Market, as_backed, result_market, stake_won_and_lost
from ..core.prices import TIGHT_BOOK
from ..core.quotes import AVERAGE, BEST, CLOSE, EARLY, EXCHANGE, LAY, PINNACLE, SHARPEST
from .bankrolls import Account

CHUNK = 400  # grids fitted at a time
OLDEST_CLOSE = 3 * 3600  # seconds before kick-off, of a close that is sharp
NEAR_LINE = 0.5  # goals from the close's line, within which a fitted grid is as good as a quote
SURELY = 2.5  # standard errors
_NONE, _WEAK, _SHARP = range(3)


def valued(bets: Bets, data: Dataset, accounts: Mapping[str, Account], closing: str, old: Bools | bool = False) -> Bets:
    """With `clv`, `expected` and `reference`. `old` marks the matches whose close was quoted long before kick-off."""
    value = expected_returns(bets, data, CLOSE, closing)
    at_close = np.array([each.at == "close" for each in accounts.values()], bool)[bets.strategy.codes]
    judges = np.zeros((len(bets.market.categories), len(data)), np.int8)
    for row, name in zip(judges, bets.market.categories, strict=True):
        if name in data.markets:  # a log has other bets too
            row[:] = np.minimum(_close_quality(data, closing, data.markets[name]), np.where(old, _WEAK, _SHARP))
    judge = np.where(np.isnan(value), _NONE, judges[bets.market.codes, bets.match])
    # A bet that was picked with the close in view is picked where the close errs.
    outdone = np.array([_beats_the_close(name, data, closing) for name in bets.bookmaker.categories], bool)
    judge = np.where(
        at_close | outdone[bets.bookmaker.codes] | _far_from_the_line(bets, data, closing),
        np.minimum(judge, _WEAK),
        judge,
    )
    return replace(
        bets,
        clv=np.where(at_close, np.nan, value),
        expected=np.where(judge > _NONE, value, np.nan),
        reference=labels(judge, ["", WEAK, SHARP]),
    )


def stale_closes(data: Dataset, closing: str) -> Bools:
    """Of data with timed quotes: the matches whose last sharp quote came hours before kick-off."""
    last = np.full(len(data), np.inf)
    for listing, quotes in data.quotes.items():
        if listing.bookmaker in _sharp_bookmakers(closing):
            np.minimum.at(last, quotes.match, quotes.moment)
    return np.asarray(last > OLDEST_CLOSE)


def _sharp_bookmakers(closing: str) -> list[str]:
    """Those whose close may be sharp, in the order of preference."""
    return {SHARPEST: [PINNACLE, EXCHANGE], AVERAGE: [], BEST: []}.get(closing, [closing])


def _close_quality(data: Dataset, closing: str, market: Market) -> Ints:
    """How good a judge each match's close is of bets in a market.

    It is sharp if it is Pinnacle's or has a tight book, and is not just the price from before the bet again.
    """
    close = data.reference(CLOSE, closing, market.type)
    judge, unquoted = np.full(len(data), _WEAK), np.isnan(across(np.add, close))
    tight = across(np.add, 1 / close[:, : len(market.selections)]) <= TIGHT_BOOK * market.winners
    for bookmaker in _sharp_bookmakers(closing):
        theirs, early = (
            across(np.logical_and, data.reference(at, bookmaker, market.type) == close) for at in (CLOSE, EARLY)
        )
        judge[theirs & ~early & (tight | (bookmaker == PINNACLE))] = _SHARP
    if closing == EXCHANGE:
        judge[~tight] = _NONE
    if not market.is_result:  # it is then valued by a grid that is fitted to other markets
        by_result = _close_quality(data, closing, result_market(data.markets))
        judge[unquoted] = np.minimum(by_result, _SHARP if market.depends_on == "result" else _WEAK)[unquoted]
    return judge


def _far_from_the_line(bets: Bets, data: Dataset, closing: str) -> Bools:
    """The bets at a line that the close does not quote, and that only the tail of a fitted grid can value."""
    far = np.zeros(len(bets), bool)
    for code, name in enumerate(bets.market.categories):
        if name in data.markets and data.markets[name].has_line:
            main = data.reference(CLOSE, closing, name)[:, -1]
            away = (bets.market.codes == code) & (np.abs(bets.line - main[bets.match]) > NEAR_LINE)
            for line in np.unique(bets.line[away]):
                unquoted = np.isnan(data.reference(CLOSE, closing, name, np.full(len(data), line)).sum(axis=1))
                far |= away & (bets.line == line) & unquoted[bets.match]
    return far


def _beats_the_close(bookmaker: str, data: Dataset, closing: str) -> bool:
    """Whether the results have sided with a bookmaker's early prices where the close differs from them.

    Regressing the outcomes on the difference gives a slope of 1 if the close is right, and 0 if it only adds noise.
    """
    offered, close = data.fair(EARLY, bookmaker), data.fair(CLOSE, closing)
    rows = np.flatnonzero(data.played & np.isfinite(offered[:, 0] + close[:, 0]))
    offered, close = offered.take(rows, axis=0), close.take(rows, axis=0)
    happened = np.eye(3)[data.outcome[rows]]
    move = (close - offered) / np.maximum(close + offered, 1e-6)
    size, surprise = (move * (close - offered)).sum(), across(np.add, move * (happened - close))
    # The slope is 1 + Σ surprise / size.
    return bool(-surprise.sum() > max(size / 2, SURELY * np.linalg.norm(surprise).item()))


def expected_returns(bets: Bets, data: Dataset, moment: float, bookmaker: str) -> Floats:
    """On each bet's risk, by a bookmaker's margin-free prices of a moment. NaN for a void bet."""
    played, returns = data.played[bets.match] & np.asarray(bets.result != VOID), np.full(len(bets), np.nan)
    for code, name in enumerate(bets.market.categories):
        if not (own := played & (bets.market.codes == code)).any():
            continue
        market, rows = data.markets[name], slice_if_possible(np.flatnonzero(own))
        # Many bets share a match and line, which are valued once.
        line_of, lines = pd.factorize(np.nan_to_num(bets.line[rows]))
        which, keys = pd.factorize(bets.match[rows] * len(lines) + line_of)
        won, lost = stake_won_and_lost(
            _chances(data, moment, bookmaker, market, keys // len(lines), lines[keys % len(lines)])
        )
        selection = pd.Index(market.selections).get_indexer(bets.selection.categories)[bets.selection.codes[rows]]
        cells, lay = which * len(market.selections) + selection, np.asarray(bets.side[rows] == LAY)
        won, lost = won.take(cells), lost.take(cells)
        winnings = (as_backed(bets.odds[rows], lay) - 1) * (1 - bets.commission[rows])
        returns[rows] = np.where(lay, lost * winnings - won, won * winnings - lost)
    return returns


def _chances(data: Dataset, moment: float, bookmaker: str, market: Market, matches: Ints, lines: Floats) -> Floats:
    """As `Market.chances`: from the market's own prices if they say all, else from a grid fitted to the prices."""
    found = np.full((len(matches), len(market.selections), len(SHARES)), np.nan)
    if market.is_result:
        return _won_or_lost(data.fair(moment, bookmaker)[matches])
    if market.wins_or_loses and not market.has_line and not math.isnan(market.winners):
        found = _won_or_lost(devig(data.reference(moment, bookmaker, market.type)[matches], winners=market.winners))
    anchors = [each for each in data.markets.values() if each.is_result or each is market or _is_anchor(each)]
    quotes = [(each, data.reference(moment, bookmaker, each.type)[matches]) for each in anchors]
    if market.has_line:
        quotes = [
            (each, _at_own_lines(data, moment, bookmaker, each, matches, lines, main) if each is market else main)
            for each, main in quotes
        ]
    # With no line on the goals, a grid from the result's prices alone would show its own error as value.
    pinned = np.any([~np.isnan(quote.sum(axis=1)) for each, quote in quotes if _can_value(each, market)], axis=0)
    needed = np.flatnonzero(np.isnan(found[:, 0, 0]) & pinned)
    for start in range(0, len(needed), CHUNK):
        rows = needed[start : start + CHUNK]
        grid = implied_grid([(each, quote[rows]) for each, quote in quotes])
        found[rows] = market.chances(lines[rows], outcome_probabilities(grid), grid)
    return found


def _won_or_lost(chance: Floats) -> Floats:
    never = np.where(np.isnan(chance), np.nan, 0)
    return np.stack([chance, never, never, never, 1 - chance], axis=-1)


def _at_own_lines(
    data: Dataset, moment: float, bookmaker: str, market: Market, matches: Ints, lines: Floats, main: Floats
) -> Floats:
    """The quote at each bet's own line where there is one, and otherwise that at the main line."""
    found = main.copy()
    for line in np.unique(lines[lines != main[:, -1]]):
        rows = np.flatnonzero(lines == line)
        own = data.reference(moment, bookmaker, market.type, np.full(len(data), line))[matches[rows]]
        there = ~np.isnan(own.sum(axis=1))
        found[rows[there]] = own[there]
    return found


def _is_anchor(market: Market) -> bool:
    return market.has_line and market.depends_on in ("margin", "total")


def _can_value(quoted: Market, valued: Market) -> bool:
    """Whether a closing price in one market says enough to value a bet in another."""
    if valued.depends_on == "result" or quoted is valued:
        return quoted.is_result or len(quoted.selections) == 2
    return quoted.has_line and quoted.depends_on == "total"
