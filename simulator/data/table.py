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
from .sheets import Cells, Sheet, key, read_sheets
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
    pieces: dict[str, list[NDArray[Any]]] = {"line": [sheet.lines for sheet in sheets]}
    for sheet in sheets:
        if rows := sheet.overflowing():
            raise SimulatorError(
                f"{sheet.place(rows[0])} has more cells than the header. Put quotes around a cell that holds a comma."
            )
    for column, kind in columns.items():
        places = [only_column(sheet, accepted[column]) for sheet in sheets]
        if any(place is not None for place in places):
            pieces[column] = [
                _read(
                    sheet, column, kind, [""] * len(sheet.lines) if place is None else sheet.columns[place], date_order
                )
                for sheet, place in zip(sheets, places, strict=True)
            ]
    return {column: np.concatenate(arrays) for column, arrays in pieces.items()}


def _read(sheet: Sheet, column: str, kind: Kind, cells: Cells, date_order: DateOrder | None) -> NDArray[Any]:
    if kind == "text":
        return tidy(cells)
    values = read_dates(sheet, cells, date_order, None, "date_order") if kind == "date" else own_numbers(sheet, cells)
    for row in np.flatnonzero(np.isnat(values) if kind == "date" else np.isinf(values)).tolist():
        raise SimulatorError(f"{sheet.place(row)}: {column} is '{cells[row]}', not a {kind}. Mend or delete that row.")
    return values
