"""Finding the tables in the bytes of a CSV file or a workbook."""

import csv
import io
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import PurePath
from typing import Any, TypeAlias

import numpy as np
from charset_normalizer import from_bytes

from ...core.arrays import Ints, Names
from ...core.errors import SimulatorError
from ...core.table import FACTS, Column, Header, Table, heading_key
from .workbook import SIGNATURES, check_cells, worksheets

HEADER_WITHIN = 50  # rows from the top
HeaderTest: TypeAlias = Callable[[Sequence[str]], list[str]]  # what a row lacks to be a header


class NoTableError(SimulatorError):
    """The file is something other than the table that was looked for."""


def decoded(data: bytes) -> str | None:
    best = from_bytes(data, cp_isolation=["utf_8", "cp1252", "utf_16"]).best()
    return None if best is None else str(best)


def read_tables(name: str, data: bytes, lacking: HeaderTest) -> list[Table]:
    """Every table in the file: one for each worksheet, and another wherever a header comes again."""
    if not data.startswith(SIGNATURES):
        return _split(name, PurePath(name).stem, *_csv_cells(name, data, lacking), lacking)
    sheets = dict(worksheets(name, data))
    tabs = [tab for tab, rows in sheets.items() if not all(map(lacking, rows[:HEADER_WITHIN]))]
    if not tabs:
        raise _no_table(name, [row for rows in sheets.values() for row in rows[:10]], lacking)
    tables = []
    for tab in tabs:
        file, title = (name, PurePath(name).stem) if len(tabs) == 1 else (f"{name}[{tab}]", tab)
        tables += _split(file, title, np.array(sheets[tab], object), np.arange(len(sheets[tab])) + 1, lacking)
    return tables


def _csv_cells(name: str, data: bytes, lacking: HeaderTest) -> tuple[Names, Ints]:
    """The rows from the header on, and the line of each."""
    import pandas as pd

    text = decoded(data)
    if text is None:
        raise NoTableError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV in UTF-8.")
    lines = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").rstrip("\n").split("\n")
    start, separator = _find_header(name, lines[:HEADER_WITHIN], lacking)
    lines = lines[start:]
    width = max(line.count(separator) for line in lines) + 1
    check_cells(name, len(lines), width)
    try:
        options: dict[str, Any] = {"na_filter": False, "skip_blank_lines": False, "skipinitialspace": True}
        table = pd.read_csv(io.StringIO("\n".join(lines)), sep=separator, names=range(width), dtype=object, **options)
    except pd.errors.ParserError:
        raise _open_quote(name, start, lines) from None
    cells, spans = table.to_numpy(), np.ones(len(table), int)
    if len(cells) < len(lines):
        spans += [sum(cell.count("\n") for cell in row) for row in cells]
        # A quote left open swallows whole rows. A remark over several lines has far fewer separators.
        if any(cell.count(separator) >= max(width // 2, 4) for cell in cells[spans > 1].ravel()):
            raise _open_quote(name, start, lines)
    return cells, start + 1 + spans.cumsum() - spans


def _find_header(name: str, lines: list[str], lacking: HeaderTest) -> tuple[int, str]:
    """Its position and the separator. Each line is split by itself, so that a quote in a title cannot hide it."""
    rows = []
    for separator in sorted(",;\t|", key="".join(lines).count, reverse=True):
        for position, line in enumerate(lines):
            rows.append(next(csv.reader([line[:50_000]], delimiter=separator, skipinitialspace=True), []))
            if not lacking(rows[-1]):
                return position, separator
    raise _no_table(name, rows, lacking)


def _split(file: str, title: str, cells: Names, lines: Ints, lacking: HeaderTest) -> list[Table]:
    first = next(row for row in range(len(cells)) if not lacking(cells[row]))
    # Layouts that were pasted together differ by a few columns, and searching every cell is slow.
    landmark = next((at for at, cell in enumerate(cells[first]) if heading_key(cell) in FACTS["date"]), 0)
    repeats = np.flatnonzero((cells[:, : landmark + 5] == cells[first, landmark]).any(axis=1))
    headers = [row for row in repeats.tolist() if row == first or (row > first and not lacking(cells[row]))]
    filled = Column("", cells[:, landmark]).parse(lambda cell: bool(cell.strip()), bool)
    filled[~filled] = [bool("".join(row).strip()) for row in cells[~filled]]
    tables = []
    for header, end in pairwise([*headers, len(cells)]):
        rows = header + 1 + np.flatnonzero(filled[header + 1 : end])
        tables.append(Table(file, title, Header(cells[header]), int(lines[header]), cells[rows], lines[rows]))
    return tables


def overflowing(table: Table) -> list[int]:
    """Rows with something to the right of the last named column."""
    width = max(column for column, name in enumerate(table.header.headings) if name) + 1
    beyond = table.cells[:, width:]
    return sorted({row for row, at in np.argwhere(beyond != "").tolist() if beyond[row, at].strip()})


def _open_quote(name: str, start: int, lines: list[str]) -> SimulatorError:
    line = start + 1 + next((position for position, line in enumerate(lines) if line.count('"') % 2), 0)
    return SimulatorError(f"{name}, line {line}: a quotation mark is not closed. Close or delete it.")


def _no_table(name: str, rows: Sequence[Sequence[str]], lacking: HeaderTest) -> NoTableError:
    likeliest = min(rows, key=lambda row: (len(lacking(row)), -len(row)), default=[])
    found = ", ".join(cell.strip() for cell in likeliest if cell.strip())[:200]
    has = f"It has: {found}." if found else "It is empty."
    return NoTableError(f"{name} has no column for {', '.join(lacking(likeliest))}. {has}")
