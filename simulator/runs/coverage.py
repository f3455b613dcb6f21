"""Whether the data has the prices that a strategy asks for. None is ever substituted for another."""

import numpy as np

from ..core.errors import SimulatorError, suggest
from ..core.markets import Market
from ..core.quotes import AVERAGE, BACK, CLOSE, EARLY, LAY
from ..engine.betting.lines import quotes_for
from ..engine.betting.strategy import Terms
from .scope import BacktestScope, quoted


def check_prices(strategy: str, terms: Terms, scope: BacktestScope) -> None:
    """Each market needs prices on each side and at each listed line, and each bookmaker must have some."""
    data, used = scope.data, set()
    for market in map(data.markets.__getitem__, terms.markets or ()):
        found = quotes_for(data, scope.price_moment, market, terms)
        lines = {listing: set(np.unique(each.line[scope.bet[each.match]]).tolist()) for listing, each in found.items()}
        used |= {listing.bookmaker for listing in found if lines[listing]}
        for side in terms.sides:
            there = set().union(*(lines[listing] for listing in found if listing.side == side))
            if not there:
                raise _no_prices(strategy, terms.bookmakers[0], market, side, terms, scope)
            if market.has_line and isinstance(terms.lines, list) and there.isdisjoint(terms.lines):
                raise SimulatorError(
                    f"Strategy '{strategy}': the data has no {market.type} prices at {_listed(terms.lines)}. "
                    f"It has the lines {_listed(sorted(there))}. Change `lines`."
                )
    if len(terms.bookmakers) > 1 and BACK in terms.sides and (idle := [b for b in terms.bookmakers if b not in used]):
        raise _no_prices(strategy, idle[0], market, BACK, terms, scope)


def _no_prices(
    strategy: str, bookmaker: str, market: Market, side: str, terms: Terms, scope: BacktestScope
) -> SimulatorError:
    when = {"early": "early ", "close": "closing "}.get(scope.betting.at, "")
    what = f"{when}{market.type}{' lay' if side == LAY else ''} prices from '{bookmaker}'"
    if not when:
        what += f" {scope.betting.at} before kick-off"
    remedy = _remedy_for_lay(market, terms, scope) if side == LAY else _remedy(bookmaker, market, scope)
    return SimulatorError(f"Strategy '{strategy}': the data has no {what} in the betting seasons. {remedy}")


def _remedy_for_lay(market: Market, terms: Terms, scope: BacktestScope) -> str:
    if terms.lay_spread is not None:
        return "`lay_spread` needs Pinnacle's, a tight exchange's or the average prices of every selection."
    others = quoted(scope.data, scope.price_moment, market.type, scope.bet, LAY)
    choice = f"Set `odds: {others.most_common(1)[0][0]}`, which has them, or set" if others else "Set"
    return (
        f"A lay price is never taken from a back price. {choice} `lay_spread: 0.02`, say, "
        "to lay at 2% above the sharpest margin-free price."
    )


def _remedy(bookmaker: str, market: Market, scope: BacktestScope) -> str:
    data, others = scope.data, quoted(scope.data, scope.price_moment, market.type, scope.bet)
    wanted = bookmaker if others else AVERAGE
    if stale := [note for note in data.notes if note.kind == "stale" and bookmaker in note.reason.lower()]:
        return f"In {stale[0].file}, {stale[0].reason}. Choose other `odds`, or earlier seasons."
    times = [
        each.moment[each.timed & scope.bet[each.match]]
        for listing, each in scope.timed_data.quotes.items()
        if listing.market == market.type and listing.bookmaker == bookmaker
    ]
    if len(moments := np.concatenate([[], *times])):
        span = f"from {_time(moments.max())} to {_time(moments.min())} before kick-off"
        return f"Its timed prices run {span}, and each stands for at most `max_age`. Set `at` to a time among them."
    unread = [note for note in data.notes if note.kind == "quotes"]
    remedy = (
        "`simulator data` lists the prices that were not read." if unread else "Use data with odds, or only `models`."
    )
    if others:
        remedy = f"For `odds`: {suggest(bookmaker, others)}"
    for moment, name, at in ((CLOSE, "closing", "close"), (EARLY, "early", "early")):
        if scope.betting.at != at and wanted in quoted(scope.timed_data, moment, market.type, scope.bet):
            remedy = f"It has {name} prices only: set `at: {at}` under `betting` to bet at them."
    if unread:
        remedy += f" In {unread[0].file}, line {unread[0].line}, {unread[0].reason}."
    if any(note.kind == "price" for note in data.notes):
        remedy += " `simulator data` lists the prices that were set aside."
    return remedy


def _time(seconds: float) -> str:
    return f"{seconds / 60:.0f}m" if seconds < 7200 else f"{seconds / 3600:.0f}h"


def _listed(lines: list[float]) -> str:
    return ", ".join(f"{line:g}" for line in lines)
