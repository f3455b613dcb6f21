"""Finding the tables in the bytes of a CSV, JSON or Parquet file or a workbook."""

import codecs
import csv
import json
import re
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain, pairwise
from typing import TypeAlias

import numpy as np

from ...core.arrays import Bools, Ints
from ...core.errors import SimulatorError
from ...core.table import FACTS, Column, Header, Table
from .documents import LOOKS_LIKE_JSON, Records, json_columns
from .files import BEGINNING, MAX_FILE_BYTES, DataFile
from .workbook import SIGNATURES, check_cells, worksheets

HEADER_WITHIN = 50  # rows from the top
LONG = 5 * 2**20  # bytes of CSV from which Arrow is tried first
HeaderTest: TypeAlias = Callable[[Sequence[str]], list[str]]  # what a row lacks to be a header
# What Windows-1252 makes of UTF-8's accents, and of a word in another alphabet.
_GARBLED = re.compile("[ÃÄÅÎÏÐÑ][\x81-\x90\x9d\xa1-¿€ƒ„†‡ˆ‰Š‹ŒŽ˜™š›œžŸ]|[À-ÿ]{4}")


class NoTableError(SimulatorError):
    """The file is something other than the table that was looked for."""


class MissingColumnError(NoTableError):
    """It is a table, but its headings are not known."""


def decoded(data: bytes, encoding: str | None = None) -> str | None:
    """Whatever is valid UTF-8 is that."""
    for each in filter(None, ("utf-8-sig", encoding)):
        with suppress(UnicodeError):
            return data.decode(each)
    from charset_normalizer import from_bytes

    best = None if encoding else from_bytes(data, cp_isolation=["cp1252", "utf_16"]).best()
    return None if best is None else str(best)


def read_tables(
    file: DataFile, lacking: HeaderTest, encoding: str | None = None, records: Records = lambda document: []
) -> list[Table]:
    """Every table in the file: one for each worksheet, and another wherever a header comes again."""
    if file.data.startswith(SIGNATURES):
        return _workbook_tables(file, lacking)
    if file.data.startswith(b"PAR1"):
        from .columnar import parquet_columns

        columns = parquet_columns(file)
        return _with_header(file, columns, np.arange(len(columns[0].codes) if columns else 0) + 2, lacking)
    is_long = file.stream or len(file.data) > LONG
    text = _text(file.name, _whole_lines(file.data[:BEGINNING]) if is_long else file.data, encoding)
    if LOOKS_LIKE_JSON.match(text):
        text = _text(file.name, file.all_bytes(), encoding) if is_long else text
        try:
            columns, lines = json_columns(file.name, text, records)
        except (json.JSONDecodeError, RecursionError) as error:
            raise NoTableError(f"{file.name} is not valid JSON: {error}. Mend it, or save it again.") from None
        return _with_header(file, columns, lines, lacking)
    if is_long:
        if tables := _long_csv(file, text, lacking, encoding):
            return tables
        text = _text(file.name, file.data, encoding)
    return _in_cells(file.name, file.title, *_csv_cells(file.name, text, lacking), lacking)


def _whole_lines(data: bytes) -> bytes:
    end = data.rfind(b"\n") + 1 or len(data)
    return data[: end - end % 2 if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else end]


def _text(name: str, data: bytes, encoding: str | None) -> str:
    remedy = "Set `data.encoding`, such as cp1250, cp1251 or cp1253, or save all of it in UTF-8."
    text = decoded(data, encoding)
    if text is None:
        raise NoTableError(f"{name} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. {remedy}")
    if not (encoding or text.isascii()) and len(text) == len(data) and (garbled := _GARBLED.search(text)):
        line = text.count("\n", 0, garbled.start()) + 1
        raise (SimulatorError if ".csv" in name.lower() else NoTableError)(
            f"{name}, line {line}: '{garbled[0]}' is in another encoding, or in a second one. {remedy}"
        )
    return text.replace("\0", "")


def _workbook_tables(file: DataFile, lacking: HeaderTest) -> list[Table]:
    sheets = dict(worksheets(file.name, file.all_bytes()))
    tabs = [tab for tab, rows in sheets.items() if not all(map(lacking, rows[:HEADER_WITHIN]))]
    if not tabs:
        raise _no_table(file.name, [row for rows in sheets.values() for row in rows[:10]], lacking)
    tables = []
    for tab in tabs:
        name, title = (file.name, file.title) if len(tabs) == 1 else (f"{file.name}[{tab}]", tab)
        tables += _in_cells(name, title, sheets[tab], np.arange(len(sheets[tab])) + 1, lacking)
    return tables


def _long_csv(file: DataFile, beginning: str, lacking: HeaderTest, encoding: str | None) -> list[Table] | None:
    """None where Arrow refuses a file that is small enough to be read more tolerantly."""
    from .columnar import csv_columns

    start, separator, header = _find_header(
        file.name, re.split(r"\r\n?|\n", beginning, maxsplit=HEADER_WITHIN), lacking
    )
    try:
        columns = csv_columns(file, header, start, separator, encoding if file.stream and encoding else "utf8")
    except (ValueError, EOFError, OSError, zlib.error) as error:
        if not file.stream:
            return None
        raise SimulatorError(
            f"Cannot read {file.name}: {str(error)[:300]}. A file of over {MAX_FILE_BYTES >> 20} MB needs as many "
            "cells in each row as in its header, and `data.encoding` unless it is UTF-8."
        ) from error
    return _with_header(file, columns, np.arange(len(columns[0].codes), dtype=np.int32) + start + 2, lacking, start + 1)


def _csv_cells(name: str, text: str, lacking: HeaderTest) -> tuple[list[list[str]], Ints]:
    """The rows from the header on, and the line of each."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n").split("\n")
    start, separator, _ = _find_header(name, lines, lacking)
    lines = lines[start:]
    width = max(line.count(separator) for line in lines) + 1
    check_cells(name, len(lines), width)
    # An empty line is added, which only a quote that is never closed takes in.
    reader = csv.reader([f"{line}\n" for line in (*lines, "")], delimiter=separator, skipinitialspace=True)
    try:
        *rows, added = reader
    except csv.Error:  # a cell is too long
        if len(lines[min(reader.line_num, len(lines)) - 1]) > (most := csv.field_size_limit()):
            place = f"{name}, line {start + reader.line_num}"
            raise SimulatorError(f"{place}: a cell has over {most:,} characters. Shorten it.") from None
        raise _open_quote(name, start, lines) from None
    spans = np.ones(len(rows), int)
    if len(rows) < len(lines):
        spans += np.array([sum(cell.count("\n") for cell in row) for row in rows], int)
        # A quote left open swallows whole rows. A remark over several lines has far fewer separators.
        cells = (cell for row in np.flatnonzero(spans > 1) for cell in rows[row])
        if added or any(cell.count(separator) >= max(width // 2, 4) for cell in cells):
            raise _open_quote(name, start, lines)
    return rows, start + 1 + spans.cumsum() - spans


def _find_header(name: str, lines: list[str], lacking: HeaderTest) -> tuple[int, str, list[str]]:
    """Its position, separator and cells. Each line is split by itself, so that a quote in a title cannot hide it."""
    rows, lines = [], lines[:HEADER_WITHIN]
    for separator in sorted(",;\t|", key="".join(lines).count, reverse=True):
        for position, line in enumerate(lines):
            rows.append(next(csv.reader([line[:50_000]], delimiter=separator, skipinitialspace=True), []))
            if not lacking(rows[-1]):
                return position, separator, rows[-1]
    raise _no_table(name, rows, lacking)


def _in_cells(file: str, title: str, rows: list[list[str]], lines: Ints, lacking: HeaderTest) -> list[Table]:
    """Rows may differ in length."""
    first = next(number for number, row in enumerate(rows) if not lacking(row))
    widths, below = np.array(list(map(len, rows))), rows[first + 1 :]
    headings = rows[first] + [""] * (widths.max() - widths[first])
    cells = Column("", np.fromiter(chain([""], *below), object, 1 + widths[first + 1 :].sum()))
    codes = np.zeros((len(below), len(headings)), np.intp, order="F")  # so that a missing cell is the ""
    codes[np.arange(len(headings)) < widths[first + 1 :, None]] = cells.codes[1:]
    columns = [Column(heading.strip(), cells.texts, each) for heading, each in zip(headings, codes.T, strict=True)]
    return _split(Table(file, title, Header(headings), int(lines[first]), columns, lines[first + 1 :]), lacking)


def _with_header(file: DataFile, columns: list[Column], lines: Ints, lacking: HeaderTest, line: int = 1) -> list[Table]:
    headings = [column.heading for column in columns]
    if lacking(headings):
        raise _no_table(file.name, [headings], lacking)
    return _split(Table(file.name, file.title, Header(headings), line, columns, lines), lacking)


def _split(table: Table, lacking: HeaderTest) -> list[Table]:
    """Without empty rows, and with a new table wherever a header comes again."""
    # Layouts that were pasted together differ by a few columns, and searching every cell is slow.
    landmark = next((at for at, key in enumerate(table.header.keys) if key in FACTS["date"]), 0)
    word = table.header.headings[landmark]
    repeats = np.zeros(len(table), bool)
    for column in table.columns[: landmark + 5]:
        repeats |= (column.texts == word)[column.codes]
    headers = {row: [column[row] for column in table.columns] for row in np.flatnonzero(repeats).tolist()}
    headers = {-1: table.header.headings} | {row: cells for row, cells in headers.items() if not lacking(cells)}
    filled = _filled([table.columns[landmark]])
    if filled.all() and len(headers) == 1:
        return [table]
    filled[~filled] = _filled(table.only(~filled).columns)
    tables = []
    for row, end in pairwise([*headers, len(table)]):
        part, header = table.only(row + 1 + np.flatnonzero(filled[row + 1 : end])), Header(headers[row])
        columns = [Column(name, old.texts, old.codes) for name, old in zip(header.headings, part.columns, strict=True)]
        line = table.header_line if row < 0 else int(table.lines[row])
        tables.append(Table(table.file, table.title, header, line, columns, part.lines))
    return tables


def _filled(columns: Sequence[Column]) -> Bools:
    return np.asarray(np.any([column.parse(lambda cell: bool(cell.strip()), bool) for column in columns], axis=0))


def overflowing(table: Table) -> list[int]:
    """Rows with something to the right of the last named column."""
    width = max(column for column, name in enumerate(table.header.headings) if name) + 1
    return np.flatnonzero(_filled(table.columns[width:])).tolist()


def _open_quote(name: str, start: int, lines: list[str]) -> SimulatorError:
    line = start + 1 + next((position for position, line in enumerate(lines) if line.count('"') % 2), 0)
    return SimulatorError(f"{name}, line {line}: a quotation mark is not closed. Close or delete it.")


def _no_table(name: str, rows: Sequence[Sequence[str]], lacking: HeaderTest) -> NoTableError:
    likeliest = min(rows, key=lambda row: (len(lacking(row)), -len(row)), default=[])
    found = ", ".join(cell.strip() for cell in likeliest if cell.strip())[:200]
    has = f"It has: {found}." if found else "It is empty."
    return MissingColumnError(f"{name} has no column for {', '.join(lacking(likeliest))}. {has}")
