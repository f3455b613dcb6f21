"""The cells of an Excel or OpenDocument workbook, as the text that a CSV would hold."""

import io
import re
import zipfile
from collections.abc import Iterator

from ...core.errors import SimulatorError
from .files import MAX_UNPACKED_BYTES, ZIP, check_size

SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")
MAX_CELLS = 30_000_000


def worksheets(name: str, data: bytes) -> Iterator[tuple[str, list[list[str]]]]:
    """Each visible worksheet's name and rows, from row 1."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(ZIP):
            _check_extent(name, data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for title in (sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible):
            rows = workbook.get_sheet_by_name(title).to_python(skip_empty_area=False)
            yield (
                title,
                [[str(cell).removesuffix(".0") if type(cell) is float else str(cell) for cell in row] for row in rows],
            )
    except (CalamineError, zipfile.BadZipFile) as error:
        raise SimulatorError(f"Cannot read {name} as a workbook: {error}. Save it again as .xlsx or CSV.") from error


def check_cells(name: str, rows: int, columns: int, limit: int = MAX_CELLS) -> None:
    if rows * columns > limit:
        raise SimulatorError(
            f"{name} spans {rows:,} rows and {columns:,} columns, and the limit is {limit:,} cells. "
            "Delete stray cells, or split it up."
        )


def _check_extent(name: str, data: bytes) -> None:
    """One stray cell in a far corner would have the whole rectangle up to it allocated."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(f"{name}, unpacked,", sum(info.file_size for info in archive.infolist()), MAX_UNPACKED_BYTES)
        for xml in (archive.read(member) for member in archive.namelist() if member.startswith("xl/worksheets/")):
            rows = max(map(int, re.findall(rb'<row r="(\d{1,9})"', xml)), default=0)
            columns = max(map(_column_number, set(re.findall(rb'<c r="([A-Z]{1,3})', xml))), default=0)
            check_cells(name, rows, columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * int(26**place) for place, letter in enumerate(reversed(letters)))
