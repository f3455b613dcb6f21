"""A small table with known columns, such as a file of forecasts, read as tolerantly as match data."""

from collections.abc import Collection, Mapping
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..core.errors import SimulatorError
from .columns import FACTS, only_column
from .dates import read_dates
from .files import MAX_FILE_BYTES, check_size
from .numbers import own_numbers
from .parsing import Needed, read_sheets
from .sheet import Sheet, key
from .source import DateOrder
from .teams import tidy

Kind: TypeAlias = Literal["date", "text", "number"]


def read_table(
    name: str,
    data: bytes,
    columns: Mapping[str, Kind],
    optional: Collection[str] = (),
    date_order: DateOrder | None = None,
) -> dict[str, NDArray[Any]]:
    """The `columns` of a CSV or workbook, and each row's `line`. An `optional` one that is absent is left out.

    Dates come as datetime64[D], and blank numbers as NaN.
    """
    check_size(name, len(data), MAX_FILE_BYTES)
    accepted = {column: (key(column), *FACTS.get(column, ())) for column in columns}
    sheets = read_sheets(name, data, {column: keys for column, keys in accepted.items() if column not in optional})
    tables = [_read(sheet, columns, accepted, optional, date_order) for sheet in sheets]
    present = [
        column for column in columns if any(only_column(sheet, accepted[column]) is not None for sheet in sheets)
    ]
    return {column: np.concatenate([table[column] for table in tables]) for column in ("line", *present)}


def _read(
    sheet: Sheet, columns: Mapping[str, Kind], accepted: Needed, optional: Collection[str], date_order: DateOrder | None
) -> dict[str, NDArray[Any]]:
    for row in sheet.overflowing():
        raise SimulatorError(
            f"{sheet.place(row)} has more cells than the header. Put quotes around a cell that holds a comma."
        )
    table: dict[str, NDArray[Any]] = {"line": sheet.lines}
    cells, unusable = {}, {}
    for column, kind in columns.items():
        at = only_column(sheet, accepted[column])
        cells[column] = [""] * len(sheet.lines) if at is None else sheet.column(at)
        if kind == "date":
            table[column] = read_dates(sheet, cells[column], date_order, None, "date_order")
            unusable[column] = np.isnat(table[column]) & (column not in optional)
        elif kind == "text":
            table[column] = tidy(cells[column])
            unusable[column] = (table[column] == "") & (column not in optional)
        else:
            table[column] = own_numbers(sheet, cells[column])
            unusable[column] = np.isinf(table[column])
    # A row with none of several dates and names, such as a row of totals, is about no match.
    labels = [unusable[column] for column, kind in columns.items() if kind != "number" and column not in optional]
    rows = ~np.all(labels, axis=0) if len(labels) > 1 else np.ones(len(sheet.lines), dtype=bool)
    for column, kind in columns.items():
        for row in np.flatnonzero(unusable[column] & rows).tolist():
            fault = f"is '{cells[column][row]}', not a {kind}" if cells[column][row].strip() else "is blank"
            raise SimulatorError(f"{sheet.place(row)}: {column} {fault}. Mend or delete that row.")
    return {column: values[rows] for column, values in table.items()}
