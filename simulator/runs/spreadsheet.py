"""Tables as CSV files in which text stays text, even in a spreadsheet."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..core.arrays import Floats

Cells = Callable[[slice], NDArray[np.uint8]]  # [row, byte] for some rows of a column, each ending in a comma

CHUNK = 200_000  # cells
DIGITS = 15  # of a column's largest number, all of which a float holds
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Cells are laid out as bytes padded with zeros, in arrays: many times faster than `to_csv` on a million bets."""
    columns = [_numbers(each.to_numpy()) if each.dtype.kind == "f" else _texts(each) for _, each in table.items()]
    with path.open("wb") as file:
        file.write((",".join(map(_cell, table.columns)) + "\n").encode())
        size = CHUNK // max(len(columns), 1) + 1
        for start in range(0, len(table), size):
            lines = np.hstack([cells(slice(start, start + size)) for cells in columns])
            lines[:, -1] = ord("\n")
            file.write(lines[lines != 0].tobytes())


def read_csv(path: Path, text: Iterable[str]) -> pd.DataFrame:
    """`text` names the columns of text, which become categories."""
    kinds = dict.fromkeys(text, "object")
    numbers = {str(name): [""] for name in pd.read_csv(path, nrows=0) if name not in kinds}
    table = pd.read_csv(path, dtype=kinds, keep_default_na=False, na_values=numbers)
    for name in kinds.keys() & set(table.columns):
        table[name] = table[name].astype(str).astype("category").cat.rename_categories(_unguarded)
    return table.assign(date=table["date"].to_numpy("datetime64[D]")) if "date" in table else table


def _texts(column: "pd.Series[Any]") -> Cells:
    codes, values = pd.factorize(column)
    texts = np.datetime_as_string(np.asarray(values), "D") if column.dtype.kind == "M" else values
    cells = np.array([_cell(text).encode() for text in (*texts.tolist(), "")])
    padded = np.column_stack([cells[:, None].view(np.uint8), np.full(len(cells), ord(","), np.uint8)])
    return lambda rows: padded[codes[rows]]


def _numbers(values: Floats) -> Cells:
    whole = len(str(int(np.abs(values[np.isfinite(values)]).max(initial=0))))
    if whole >= DIGITS - 1:
        return _texts(pd.Series(values))
    return partial(_decimals, values, whole)


def _decimals(values: Floats, whole: int, rows: slice) -> NDArray[np.uint8]:
    """A sign, `whole` digits, a point, the decimals and a comma, without the zeros that say nothing."""
    known = np.isfinite(values[rows])
    rest = np.rint(np.abs(np.where(known, values[rows], 0)) * 10.0 ** (DIGITS - whole)).astype(np.int64)
    cells, significant = np.zeros((DIGITS + 4, len(rest)), np.uint8), np.zeros(len(rest), bool)
    cells[0], cells[whole + 2], cells[-1] = ord("-") * ((values[rows] < 0) & (rest > 0)), ord("."), ord(",")
    for place in range(-(DIGITS - whole), whole + 1):  # the power of ten
        higher = rest // 10
        digit = rest - 10 * higher
        significant = rest > 0 if place > 0 else significant | (digit > 0) | (place >= -1)
        cells[whole + 1 - place + (place < 0)], rest = (digit + ord("0")) * significant, higher
    cells[:-1] *= known
    return cells.T


def _cell(value: object) -> str:
    text = f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else str(value)
    # A semicolon or tab separates cells in some countries' spreadsheets.
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;\t\r\n]', text) else text


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
