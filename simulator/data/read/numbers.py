"""Numbers, prices, handicap lines and scores, as people and spreadsheets write them."""

import math
import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from ...core.arrays import Floats
from ...core.table import Column, Table

# What a parser gives for a cell that it cannot accept.
JUNK = math.inf
MAX_ODDS, MAX_GOALS, MAX_LINE, MAX_XG = 1001, 40, 12, 20
NO_VALUE = {"", "-", "--", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none", "<na>"}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?")
_DECIMAL_COMMA = re.compile(r"\s*-?(\d+,(\d\d?|\d{4,})|0,\d+)\s*")
KICK_OFF = re.compile(r"\s*(\d\d:\d\d|\d:0\d)\s*")  # 15:00 is no score, though 0:10 is
_TRUTH = dict.fromkeys(("true", "t", "yes", "y", "wahr", "vrai"), 1.0) | dict.fromkeys(
    ("false", "f", "no", "n", "falsch", "faux"), 0.0
)


def cell_parser(parser: Callable[[str], float]) -> Callable[[str], float]:
    """NaN for a blank. Files share most of their texts, so answers are remembered."""
    return lru_cache(maxsize=2**16)(lambda cell: parser(cell) if cell.strip() else math.nan)


def parsed(table: Table, column: Column, parser: Callable[[str], float], kind: str, expected: str) -> Floats:
    """With NaN and a note for each cell that is junk."""
    values = column.parse(parser)
    for row in np.isinf(values).nonzero()[0]:
        table.note(kind, row, f"{column.heading} is '{column[row].strip()}', not {expected}")
        values[row] = np.nan
    return values


def number(cell: str) -> float:
    text = unicodedata.normalize("NFKC", cell).strip().lstrip("'").replace("−", "-").replace(",", ".").lower()
    return float(text) if _NUMBER.fullmatch(text) and len(text) < 40 else JUNK


@cell_parser
def count(cell: str) -> float:
    return value if 0 <= (value := number(cell)) < JUNK else JUNK


@cell_parser
def goals(cell: str) -> float:
    return value if (value := count(cell)) <= MAX_GOALS and value.is_integer() else JUNK


@cell_parser
def xg(cell: str) -> float:
    return value if (value := count(cell)) <= MAX_XG else JUNK


@cell_parser
def truth(cell: str) -> float:
    value = _TRUTH.get(cell.strip().lower(), number(cell))
    return value if value in (0, 1) else JUNK


def winner(cell: str) -> float:
    """The sign of the home team's margin. Only a check on the score, so nothing is junk."""
    return {"H": 1, "D": 0, "A": -1}.get(cell.strip().upper(), math.nan)


@cell_parser
def line(cell: str) -> float:
    """A multiple of a quarter goal. A split line such as `-0.5,-1` or `0/0.5` is its midpoint."""
    value = number(cell)
    halves = re.split("[,/]", cell)
    if value == JUNK and len(halves) == 2:
        first, second = map(number, halves)
        if halves[0].strip().startswith("-"):
            second = -abs(second)
        value = (first + second) / 2 if abs(first - second) == 0.5 else JUNK
    return value + 0.0 if abs(value) <= MAX_LINE and (4 * value).is_integer() else JUNK


@cell_parser
def decimal(cell: str) -> float:
    return _price(number(cell))


@cell_parser
def fractional(cell: str) -> float:
    if cell.strip().lower() in ("evens", "even", "evs", "ev"):
        return 2.0
    fraction = re.fullmatch(r"\s*(\d{1,5})(?:\s*[-/]\s*([1-9]\d{0,4}))?\s*", cell)
    return _price(1 + int(fraction[1]) / int(fraction[2] or 1)) if fraction else JUNK


@cell_parser
def american(cell: str) -> float:
    value = 100 if cell.strip().lower() in ("even", "ev") else number(cell)
    return _price(1 + (value / 100 if value > 0 else -100 / value)) if abs(value) >= 100 else JUNK


def _price(odds: float) -> float:
    return odds if 1 < odds <= MAX_ODDS else JUNK


def any_number(table: Table) -> Callable[[str], float]:
    """A parser for numbers of any size, so with per cent signs and thousands separators."""

    @cache
    def decimal_comma() -> bool:
        """The table's other cells tell whether 1,234 is a thousand or a little over one."""
        return any(_DECIMAL_COMMA.fullmatch(text) for column in table.columns for text in column.texts[column.used])

    def parse(cell: str) -> float:
        text = re.sub(r"[\s€£$]", "", cell)
        if text.lower() in NO_VALUE:
            return math.nan
        if text.lower() in ("true", "false"):
            return truth(text)
        if text.endswith("%"):
            return number(text[:-1]) / 100
        grouped = re.fullmatch(r"-?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*([.,]\d+)?", text)
        if grouped and (grouped[2] or grouped[3] or (grouped[1] == ".") == decimal_comma()):
            text = text.replace(grouped[1], "")
        return number(text)

    return parse
