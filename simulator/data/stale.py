"""Prices that a publisher went on printing after they had stopped being kept up to date."""

import numpy as np

from ..core.arrays import Dates, Floats
from ..core.prices import PINNACLE
from .bookmakers import CODED, PriceColumn
from .reading import Reading

PINNACLE_STALE_FROM = np.datetime64("2025-07-23")  # as reported for football-data.co.uk's feed
REASON = "Pinnacle's prices from 23 July 2025 are not used: Football-Data's feed of them was out of date"


def set_aside_stale(reading: Reading, odds: dict[PriceColumn, Floats], date: Dates) -> None:
    """Blank Football-Data's own Pinnacle columns from that date. A column that the user has added is left alone."""
    late = date >= PINNACLE_STALE_FROM
    if reading.layout.kind == "own" or not late.any():
        return
    for column, prices in odds.items():
        published = reading.sheet.keys[reading.layout.prices[column]] in CODED
        if column.bookmaker == PINNACLE and published and not np.isnan(prices[late]).all():
            prices[late] = np.nan
            reading.note("stale", None, REASON)  # the same note each time, which is listed once
