"""Tables as CSV files in which text stays text, even in a spreadsheet."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

CHUNK = 200_000  # rows
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Each distinct value is formatted once, which is several times faster than `to_csv` on tables like ours."""
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(map(_cell, table.columns)) + "\n")
        rows = CHUNK * 10 // max(10, table.shape[1])
        for start in range(0, len(table), rows):
            columns = [_cells(column) for _, column in table.iloc[start : start + rows].items()]
            file.write("\n".join(map(",".join, zip(*columns, strict=True))) + "\n")


def read_csv(path: Path, text: Iterable[str]) -> pd.DataFrame:
    """`text` names the columns of text, which become categories."""
    kinds = dict.fromkeys(text, "object")
    numbers = {str(name): [""] for name in pd.read_csv(path, nrows=0) if name not in kinds}
    table = pd.read_csv(path, dtype=kinds, keep_default_na=False, na_values=numbers)
    for name in kinds.keys() & set(table.columns):
        table[name] = table[name].astype(str).astype("category").cat.rename_categories(_unguarded)
    return table.assign(date=table["date"].to_numpy("datetime64[D]")) if "date" in table else table


def _cells(column: "pd.Series[float]") -> list[str]:
    codes, values = pd.factorize(column)
    if column.dtype.kind == "M":
        texts = np.datetime_as_string(np.asarray(values), "D").tolist()
    else:
        texts = list(map(repr if column.dtype.kind in "fi" else _cell, values.tolist()))
    return np.array([*texts, ""], object)[codes].tolist()  # type: ignore[no-any-return]


def _cell(value: object) -> str:
    text = f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else str(value)
    # A semicolon or tab separates cells in some countries' spreadsheets.
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;\t\r\n]', text) else text


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
