"""Tables as CSV files in which text stays text, even in a spreadsheet."""

import re
from collections.abc import Collection, Iterable
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')  # a semicolon or tab separates cells in some countries' spreadsheets


def write_csv(table: pd.DataFrame, path: Path) -> None:
    with path.open("wb") as file:
        append_csv(table, file)


def append_csv(table: pd.DataFrame, file: BinaryIO, decimals: int | None = None, to_come: Iterable[str] = ()) -> None:
    """With the header, if the file is empty. `to_come` is the text of any rows that will be added later."""
    columns = [_column(values, decimals) for _, values in table.items()]
    texts = [text for each in columns if isinstance(each, pa.DictionaryArray) for text in each.dictionary.to_pylist()]
    # pyarrow quotes either all the text or none of it.
    quoting = "needed" if any(map(_NEEDS_QUOTES.search, texts)) else "none"
    header = [guarded(name) for name in table.columns]
    header = ['"' + name.replace('"', '""') + '"' if _NEEDS_QUOTES.search(name) else name for name in header]
    if not file.tell():
        # Excel reads UTF-8 only after a byte-order mark. Plain ASCII needs none, and suits more programs without.
        plain = all(map(str.isascii, chain(header, texts, to_come)))
        file.write((",".join(header) + "\n").encode("utf-8" if plain else "utf-8-sig"))
    options = pyarrow.csv.WriteOptions(include_header=False, quoting_style=quoting)
    pyarrow.csv.write_csv(pa.table(columns, names=header), file, options)


def read_csv(path: Path, text: Collection[str]) -> pd.DataFrame:
    """`text` names the columns of text, which become categories."""
    options = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys([*text, "date"], pa.string()), null_values=[""])
    cells = pyarrow.csv.read_csv(path, None, pyarrow.csv.ParseOptions(newlines_in_values=True), options)
    kinds = [each.with_type(pa.float64()) if pa.types.is_null(each.type) else each for each in cells.schema]
    table: pd.DataFrame = cells.cast(pa.schema(kinds)).to_pandas()
    for name in set(text) & set(table.columns):
        table[name] = table[name].astype("category").cat.rename_categories(_unguarded)
    return table.assign(date=table["date"].to_numpy("datetime64[D]")) if "date" in table else table


def _column(values: "pd.Series[Any]", decimals: int | None) -> Any:
    if values.dtype.kind == "f" and decimals is not None:
        return pa.array(values.to_numpy().round(decimals), from_pandas=True)
    if values.dtype.kind in "fi":
        return pa.array(values, from_pandas=True)
    codes, distinct = pd.factorize(values)
    if values.dtype.kind != "M":
        texts = [guarded(value) for value in distinct.tolist()]
    elif values.name == "date":
        texts = np.datetime_as_string(np.asarray(distinct), "D").tolist()
    else:
        texts = np.datetime_as_string(np.asarray(distinct), "s", "UTC").tolist()
    return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), pa.array(texts, pa.string()))


def guarded(value: object) -> str:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else str(value)


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
