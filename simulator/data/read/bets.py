"""Which bet a row of a long table prices, from its market, selection, line, side and bookmaker."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from ...core.markets import Market, Markets
from ...core.quotes import BACK, LAY, UNNAMED, Listing
from ...core.table import Column, heading_key
from ...plugin.sources import Price
from ..clean.teams import name_key
from . import numbers
from .price_names import PriceNames, bookmaker_named

CLUB = "@"  # before `home` or `away`, where the file had the club's name
FULL_TIME = ("", "0", "90", "ft", "fulltime", "match", "fullmatch", "game", "fullgame", "regular", "regulartime")


class PricedSelection(NamedTuple):
    """A `selection` of −1 is none: the row says that the bookmaker no longer prices the market."""

    listing: Listing
    selection: int
    line: float
    by_club: bool = False


def by_side(selection: Column, home: Column, away: Column, aliases: Mapping[str, str]) -> Column:
    """With `@home` and `@away` for the names of the clubs."""
    renamed = {name_key(old): name_key(new) for old, new in aliases.items()}

    def spelt(*cells: str) -> str:
        text, ours, theirs = (renamed.get(key, key) for key in map(name_key, cells))
        for club, side in sorted(((ours, "home"), (theirs, "away")), key=lambda each: -len(each[0])):
            text = f" {text} ".replace(f" {club} ", f" {CLUB}{side} ").strip() if club and text else text
        return text

    return selection.map(spelt, home, away)


def bet_named(price: Price, cells: Mapping[str, str], names: PriceNames, markets: Markets) -> PricedSelection | str:
    """What a column of odds holds in a row with these cells, or else why it cannot be told."""
    if numbers.truth(cells["in_play"]) == 1:
        return "they were quoted in play"
    if heading_key(cells["period"]) not in FULL_TIME:
        return f"the period '{cells['period']}' is not the whole match"
    written = cells["selection"] if not price.selection else price.selection
    market: Market | None = markets.get(price.market) or names.implied_by(written)
    lines = [price.line]
    if cells["market"]:
        market, line = names.market(cells["market"])
        lines.append(line)
        if market is None:
            return f"'{cells['market']}' is no market that the simulator offers"
    if market is None:
        return f"'{written}' names neither club, nor any other selection"
    selection, line = names.selection(market, written)
    if written and selection is None:
        remedy = ". Map its column in data.columns" if price.selection else ""
        return f"'{written.replace(CLUB, '')}' names neither club, nor any other selection of {market.type}{remedy}"
    side = cells["side"].lower() or price.side
    if side not in (BACK, LAY):
        return f"the side '{cells['side']}' is neither back nor lay"
    line = next((each for each in (*lines, line) if each is not None), numbers.line(cells["line"]))
    if not selection or not market.has_line:
        if selection and not price.selection and abs(line) > 0:
            return f"{market.type} has no lines. Name the market of a price at {cells['line']}"
        line = 0
    if not math.isfinite(line) or line % 0.25:
        return f"a {market.type} price has no line in quarter goals"
    bookmaker = bookmaker_named(cells["bookmaker"]) if price.bookmaker == UNNAMED else ""
    listing = Listing(market.type, bookmaker or price.bookmaker, side)
    return PricedSelection(listing, market.selections.index(selection) if selection else -1, line, CLUB in written)
