"""Finding the tables in the bytes of a CSV or workbook."""

import csv
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import PurePath
from typing import TypeAlias

from ..core.errors import SimulatorError
from .encoding import decoded
from .leagues import league_named_by
from .sheet import Sheet, SheetBuilder, key
from .workbook import SIGNATURES, worksheets

Row: TypeAlias = tuple[int, list[str]]  # with its line number
Needed: TypeAlias = Mapping[str, Collection[str]]  # each column that a header must have, and its accepted keys
HEADER_WITHIN = 50  # rows from the top


class NoTableError(SimulatorError):
    """The file is something other than the table that was looked for."""


def read_sheets(name: str, data: bytes, needed: Needed) -> list[Sheet]:
    """Every table in the file: one for each worksheet, and another wherever a header comes again."""
    title = league_named_by(PurePath(name).stem)
    if data.startswith(SIGNATURES):
        pages = [(tab, list(enumerate(rows, 1))) for tab, rows in worksheets(name, data)]
        tables = [(tab, rows) for tab, rows in pages if not _lacking(rows, needed)[0]]
        if not tables:
            raise _no_table(name, [row for _, rows in pages for row in rows[:10]], needed)
        if len(tables) == 1:
            return _split(name, title, tables[0][1], needed)
        named = [(f"{name}[{tab}]", league_named_by(tab) or title, rows) for tab, rows in tables]
        return [sheet for file, title, rows in named for sheet in _split(file, title, rows, needed)]
    text = decoded(data)
    if text is None:
        raise NoTableError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV in UTF-8.")
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    top = [line[:50_000] for line in lines[:HEADER_WITHIN]]
    marks = sorted(",;\t|", key="".join(top).count, reverse=True)
    for mark in marks:
        if not _lacking(_loose_rows(top, mark), needed)[0]:
            return _split(name, title, _csv_rows(name, lines, mark), needed)
    raise _no_table(
        name,
        min((list(_loose_rows(top, mark)) for mark in marks), key=lambda rows: len(_lacking(rows, needed)[0])),
        needed,
    )


def _loose_rows(lines: list[str], mark: str) -> Iterator[Row]:
    """Each line by itself, so that a stray quotation mark in a title cannot hide the header."""
    return ((0, next(csv.reader([line], delimiter=mark, skipinitialspace=True))) for line in lines)


def _csv_rows(name: str, lines: list[str], mark: str) -> Iterator[Row]:
    if not any('"' in line for line in lines):  # the same result, twice as fast
        yield from enumerate((line.split(mark) for line in lines), 1)
        return
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=mark, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            # A quote left open swallows whole rows. A remark over several lines has far fewer separators.
            if reader.line_num > line and max(cell.count(mark) for cell in cells) >= max(len(cells) - 1, 4):
                raise csv.Error("a quotation mark is not closed")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise SimulatorError(f"{name}, line {line}: {error}. Check the quotation marks on that line.") from error


def _split(file: str, title: str, rows: Iterable[Row], needed: Needed) -> list[Sheet]:
    tables: list[SheetBuilder] = []
    landmark, reach, first = "", 0, next(iter(needed.values()))
    for line, cells in rows:
        if (not tables or landmark in cells[:reach]) and not _lacking([(line, cells)], needed)[0]:
            landmark = next(cell for cell in cells if key(cell) in first)
            reach = cells.index(landmark) + 5  # layouts differ by a few columns, and searching every cell is slow
            tables.append(SheetBuilder(line, cells))
        elif tables and any(map(str.strip, filter(None, cells))):
            tables[-1].add(line, cells)
    if not tables:
        raise SimulatorError(f"{file}: a quotation mark above the header is not closed. Close or delete it.")
    return [table.sheet(file, title) for table in tables]


def _lacking(rows: Iterable[Row], needed: Needed) -> tuple[list[str], list[str]]:
    """What the top row most like a header lacks, and that row."""
    best: tuple[list[str], list[str]] = (list(needed), [])
    for _, cells in islice(rows, HEADER_WITHIN):
        keys = set(map(key, cells))
        missing = [name for name, accepted in needed.items() if keys.isdisjoint(accepted)]
        if not missing:
            return missing, cells
        best = min(best, (missing, cells), key=lambda pair: (len(pair[0]), -len(pair[1])))
    return best


def _no_table(name: str, rows: Sequence[Row], needed: Needed) -> NoTableError:
    missing, cells = _lacking(rows, needed)
    found = ", ".join(cell.strip() for cell in cells if cell.strip())[:200]
    has = f"It has: {found}." if found else "It is empty."
    return NoTableError(f"{name} has no column for {', '.join(missing)}. {has}")
