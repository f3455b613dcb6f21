"""Which price a column holds: by football-data.co.uk's codes, or in plain words such as `pinnacle_home_close`."""

import re
from typing import NamedTuple

from ..core.prices import AVERAGE, BEST, EXCHANGE, PINNACLE
from ..core.settlement import Market

UNNAMED = "bookmaker"  # whose prices a column such as `home_odds` holds
EVERY = "*"  # a line that all bookmakers share
LINE = 2  # the slot of a totals or handicap quote that holds its line
CODES = {
    "1xb": "1xbet",
    "b365": "bet365",
    "b36": "bet365",  # a misprint in some headers
    "bf": "betfair-sportsbook",
    "bfd": "betfred",
    "bfe": EXCHANGE,
    "bmgm": "betmgm",
    "bs": "blue-square",
    "bv": "betvictor",
    "vc": "betvictor",  # its former name
    "bw": "bwin",
    "cl": "coral",
    "gb": "gamebookers",
    "iw": "interwetten",
    "lb": "ladbrokes",
    "p": PINNACLE,
    "ps": PINNACLE,
    "pp": "paddy-power",
    "sb": "sportingbet",
    "sj": "stan-james",
    "skb": "sky-bet",
    "so": "sporting-odds",
    "sy": "stanleybet",
    "wh": "william-hill",
    "avg": AVERAGE,
    "bbav": AVERAGE,
    "max": BEST,
    "bbmx": BEST,
}


class PriceColumn(NamedTuple):
    closing: bool
    market: Market
    bookmaker: str
    slot: int  # in the quote's three numbers
    line: float | None = None  # where the column's name gives it


_ENDINGS: dict[str, tuple[Market, int, float | None]] = {
    "h": ("1x2", 0, None),
    "d": ("1x2", 1, None),
    "a": ("1x2", 2, None),
    **{f"{sign}{line / 4:g}": ("totals", slot, line / 4) for slot, sign in enumerate("><") for line in range(2, 23)},
    "ahh": ("handicap", 0, None),
    "aha": ("handicap", 1, None),
    "ah": ("handicap", LINE, None),
}
CODED = {
    code + moment + ending: PriceColumn(moment == "c", market, bookmaker, slot, line)
    for code, bookmaker in CODES.items()
    for moment in ("", "c")
    for ending, (market, slot, line) in _ENDINGS.items()
} | {name: PriceColumn(name == "ahch", "handicap", EVERY, LINE) for name in ("ahh", "bbahh", "ahch")}

_SIDES = {"home": 0, "h": 0, "1": 0, "draw": 1, "d": 1, "x": 1, "away": 2, "a": 2, "2": 2, "over": 0, "under": 1}
_CLOSING, _HANDICAP = {"close", "closing"}, {"handicap", "ah"}
_PRICE = {"odds", "odd", "price", "open", "opening", "early", *_CLOSING}
_PLAIN = {*_SIDES, *_PRICE, *_HANDICAP, "win", "line", "totals", "total"}
_KNOWN = {name.replace("-", ""): name for name in CODES.values()} | {"b365": "bet365", "avg": AVERAGE, "max": BEST}
_GOALS = r"\d\.(?:25|75|5|0)"
_WORD = re.compile("|".join([_GOALS, *sorted({*_PLAIN, *_KNOWN}, key=len, reverse=True)]))


def recognised(key: str) -> PriceColumn | None:
    """The price that a header plainly names. Any unknown word in it, as in `odds_corners_over`, rules it out."""
    words = _WORD.findall(key)
    if "".join(words) != key or len(set(words) & set(_KNOWN)) > 1:
        return None
    priced = set(words) & {*_PRICE, *_HANDICAP, "line"} or set(words) & set(_KNOWN) - {"avg", "max", AVERAGE, BEST}
    return _meaning(words) if priced else None


def declared(name: str) -> PriceColumn | None:
    """The price that a key of `data.columns` names. Its unknown words are the bookmaker."""
    words = re.split(r"[\s_]+", name.lower())
    return _meaning(words) if set(words) & {*_PRICE, *_HANDICAP, *_KNOWN, "line"} else None


def _meaning(words: list[str]) -> PriceColumn | None:
    sides, said = [word for word in words if word in _SIDES], set(words)
    goals = [word for word in words if re.fullmatch(_GOALS, word)]
    name = "-".join(word for word in words if word not in _PLAIN and word not in goals)
    bookmaker, closing = _KNOWN.get(name.replace("-", ""), name), bool(said & _CLOSING)
    totals = bool(said & {"over", "under", "totals", "total"})
    if "line" in said or (said & _HANDICAP and not sides):
        if not (totals or said & _HANDICAP) or sides not in ([], ["home"]):
            return None
        return PriceColumn(closing, "totals" if totals else "handicap", bookmaker or EVERY, LINE)
    if len(sides) != 1 or totals != (sides[0] in ("over", "under")) or (goals and not totals):
        return None
    slot = _SIDES[sides[0]]
    if totals:
        return PriceColumn(closing, "totals", bookmaker or UNNAMED, slot, float(goals[0]) if goals else None)
    if said & _HANDICAP:
        return None if slot == 1 else PriceColumn(closing, "handicap", bookmaker or UNNAMED, slot // 2)
    return PriceColumn(closing, "1x2", bookmaker or UNNAMED, slot)
