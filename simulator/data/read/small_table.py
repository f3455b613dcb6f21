"""A small table with known columns, such as a file of forecasts, read as tolerantly as match data."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...core.errors import SimulatorError
from ...core.table import FACTS, Column, Header, Table
from ..clean.teams import tidy
from ..options import DateOrder
from .dates import read_dates
from .files import MAX_FILE_BYTES, DataFile, check_size, unpack
from .numbers import any_number
from .tables import NoTableError, overflowing, read_tables

ColumnKind: TypeAlias = Literal["date", "text", "number"]
_USUAL = FACTS | {"p_home": ("prob1",), "p_draw": ("probtie",), "p_away": ("prob2",)}  # FiveThirtyEight's


def read_table(
    name: str,
    data: bytes,
    columns: Mapping[str, ColumnKind],
    optional: Collection[str] = (),
    date_order: DateOrder | None = None,
    headings: Mapping[str, str] | None = None,
) -> dict[str, NDArray[Any]]:
    """The `columns` of a CSV or workbook, and each row's `line`. An `optional` one that is absent is left out.

    `headings` has the file's own heading for any of them. Dates come as datetime64[D], and blank numbers as NaN.
    """
    check_size(name, len(data), MAX_FILE_BYTES)
    given = headings or {}
    usual = {each: [given[each]] if each in given else [each, *_USUAL.get(each, ())] for each in columns}
    required = [column for column in columns if column not in optional or column in given]

    def lacking(row: Sequence[str]) -> list[str]:
        header = Header(row)
        return [usual[column][0] for column in required if not any(map(header.has, usual[column]))]

    try:
        tables = [table for file in unpack(DataFile(name, data)) for table in read_tables(file, lacking)]
    except NoTableError as error:
        raise SimulatorError(f"{error} Name its headings under `columns`." if headings is not None else error) from None
    found = [{column: table.find(*usual[column]) for column in columns} for table in tables]
    parts = [_read(table, each, columns, optional, date_order) for table, each in zip(tables, found, strict=True)]
    present = [column for column in columns if any(each[column] for each in found)]
    return {column: np.concatenate([part[column] for part in parts]) for column in ("line", *present)}


def _read(
    table: Table,
    found: Mapping[str, Column | None],
    kinds: Mapping[str, ColumnKind],
    optional: Collection[str],
    date_order: DateOrder | None,
) -> dict[str, NDArray[Any]]:
    if too_long := overflowing(table):
        raise SimulatorError(
            f"{table.place(too_long[0])} has more cells than the header. Put quotes around a cell that holds a comma."
        )
    blank = table.filled()
    columns = {name: found[name] or blank for name in kinds}
    values: dict[str, NDArray[Any]] = {"line": table.lines}
    unusable = {}
    for name, kind in kinds.items():
        if kind == "date":
            values[name] = read_dates(table, columns[name], date_order, None, "date_order")
            unusable[name] = np.isnat(values[name]) & (name not in optional)
        elif kind == "text":
            values[name] = columns[name].parse(tidy, object)
            unusable[name] = (values[name] == "") & (name not in optional)
        else:
            values[name] = columns[name].parse(any_number(table))
            unusable[name] = np.isinf(values[name])
    # A row with none of several dates and names, such as a row of totals, is about no match.
    labels = [unusable[name] for name, kind in kinds.items() if kind != "number" and name not in optional]
    rows = ~np.all(labels, axis=0) if len(labels) > 1 else np.ones(len(table), bool)
    for name, kind in kinds.items():
        if (unusable[name] & rows).any():
            row = (unusable[name] & rows).argmax()
            cell = columns[name][row]
            fault = f"is '{cell}', not a {kind}" if cell.strip() else "is blank"
            raise SimulatorError(f"{table.place(row)}: {name} {fault}. Mend or delete that row.")
    return {name: each[rows] for name, each in values.items()}
