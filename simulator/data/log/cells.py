"""Odds, money and outcomes, as a log's cells have them. NaN is a blank, and infinity what cannot be read."""

import math
import re

import numpy as np

from ...core.arrays import Floats
from ...core.errors import SimulatorError
from ...core.markets import SHARES
from ...core.table import Column, Table
from ..read import numbers

MOST_COMMISSION = 0.2
_UNIT = re.compile(
    r"[€£$¥₹₽₺₦]|(?<![a-z])(?:r\$|a\$|us\$|gbp|eur|usd|aud|cad|chf|sek|nok|dkk|pln|kr\.?|zł|u|units?|pts?|points?)(?![a-z])"
)
_OUTCOMES = (
    r"w|won|win|winner|green|[✅✔✓]\S?",
    r"hw|(half|1/2|½)\W*w(on|in)?|w(on|in)\W*half",
    r"p|push(ed)?",
    r"hl|(half|1/2|½)\W*l(ost|oss|ose)?|l(ost|oss|ose)\W*half",
    r"l|lost|loss|lose|loser|red|[❌✗✘]\S?",
)


def share_won(cell: str) -> float:
    """Of the risk, from a word such as `won` or `L`."""
    text = cell.strip().lower()
    return next((share for share, words in zip(SHARES, _OUTCOMES, strict=True) if re.fullmatch(words, text)), math.nan)


def read_money(table: Table, column: Column) -> Floats:
    number = numbers.any_number(table)

    def amount(cell: str) -> float:
        text = _UNIT.sub("", cell.lower()).strip().lstrip("'").replace("–", "-").replace("−", "-")
        value = number(re.sub(r"^\((.*)\)$|^(\d.*)-$", r"-\1\2", text).removeprefix("+"))  # as accountants write a loss
        return numbers.JUNK if "%" in text else value

    return column.parse(amount)


def currencies(column: Column) -> set[str]:
    return set(re.findall("[€£$¥₹₽₺₦]", "".join(set(column.cells))))


def read_odds(table: Table, column: Column, form: str | None) -> Floats:
    """Without a `form`, each cell shows its own. A whole number has that of the cells around it."""
    column = column.map(lambda cell: cell.strip().lstrip("'@ ").replace("−", "-").replace("–", "-"))
    if form:
        return column.parse({"decimal": _decimal, "fractional": numbers.fractional, "american": numbers.american}[form])
    cells = set(column.cells)
    whole = {cell for cell in cells if re.fullmatch(r"\d+(\.0)?", cell)}
    fractions = {cell for cell in cells - whole if math.isfinite(numbers.fractional(cell))}
    signed = {cell for cell in cells if cell.startswith(("+", "-")) and math.isfinite(numbers.american(cell))}
    decimals = {cell for cell in cells - whole - signed if math.isfinite(_decimal(cell))}
    small = {cell for cell in whole if float(cell) < 100}
    if not decimals and not small:
        signed |= whole  # a spreadsheet drops the plus of +150
    unclear = whole - small - signed if signed else small if fractions and not decimals else set()
    if unclear:
        row = np.isin(column.cells, list(unclear)).argmax()
        raise SimulatorError(
            f"{table.place(row)}: the odds '{column.cells[row]}' can be read in two ways, since the log also has "
            f"'{min(signed or fractions)}'. Write them as 3.00, 2/1 or +200, or set --odds-format."
        )
    return column.parse(
        lambda cell: (numbers.american if cell in signed else numbers.fractional if cell in fractions else _decimal)(
            cell
        )
    )


def _decimal(cell: str) -> float:
    """An accumulator can be longer than any single price."""
    odds = numbers.number(cell) if cell else math.nan
    return numbers.JUNK if odds <= 1 or odds > 1e6 else odds


def read_commission(table: Table, column: Column) -> tuple[Floats, Floats]:
    """Each row's rate, and else the amount that it paid."""
    none = np.zeros(len(table))
    is_amount = currencies(column) or re.search(r"paid|amount|[€£$]", column.heading.lower())
    values = read_money(table, column if is_amount else column.map(lambda cell: cell.replace("%", "")))
    values = np.abs(np.nan_to_num(values, posinf=numbers.JUNK))
    if is_amount and np.isfinite(values).all():
        return none, values
    per_cent = column.parse(lambda cell: "%" in cell, bool)
    bare = values[~per_cent]
    if (bare > MOST_COMMISSION).any() and ("%" in column.heading or (2 * bare == np.round(2 * bare)).all()):
        per_cent[:] = True
    rates = np.where(per_cent, values / 100, values)
    if (rates > MOST_COMMISSION).any():
        row = (rates > MOST_COMMISSION).argmax()
        raise SimulatorError(
            f"{table.place(row)}: the commission '{column.cells[row]}' is no usual rate. Write a rate as 5%, or call "
            "the column 'commission paid' if it holds amounts."
        )
    return rates, none
