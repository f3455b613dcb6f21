"""A column of dates in any common spelling, with one order of day and month."""

import re
from datetime import date, timedelta
from functools import lru_cache

import numpy as np

from ..core.arrays import Dates
from ..core.errors import SimulatorError
from .sheet import Cells, Sheet
from .source import DateOrder

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:length]: month for month, name in enumerate(_NAMES.split(), 1) for length in (3, 4, 9)}
_TIME = re.compile(r"[\st,]+(at )?\d{1,2}:\d\d.*")
_WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\bof\b")
_EXCEL_EPOCH, _EPOCH = date(1899, 12, 30), date(1970, 1, 1)
_NO_DATE = np.iinfo(np.int64).min


def read_dates(sheet: Sheet, cells: Cells, order: DateOrder | None, usual: DateOrder | None, setting: str) -> Dates:
    """NaT where a cell has no digits. `usual` is the order when neither the user nor the dates themselves say."""
    spellings = [cell for cell in dict.fromkeys(cells) if re.search(r"\d", cell)]
    order = order or _order(sheet, cells, spellings, usual, setting)
    days = {cell: _day(cell, order) for cell in spellings}
    for cell in spellings:
        if days[cell] is None:
            how = f" when read {order}" if any(_day(cell, other) for other in ("day-first", "month-first")) else ""
            raise SimulatorError(
                f"{sheet.place(cells.index(cell))}: '{cell}' is not a date{how}. Write it as 2024-08-17."
            )
    numbers = {cell: (day - _EPOCH).days for cell, day in days.items() if day}
    return np.array([numbers.get(cell, _NO_DATE) for cell in cells], dtype=np.int64).view("datetime64[D]")


def _order(sheet: Sheet, cells: Cells, spellings: list[str], usual: DateOrder | None, setting: str) -> DateOrder:
    readings = {cell: (_day(cell, "day-first"), _day(cell, "month-first")) for cell in spellings}
    day_first = [cell for cell, (one, other) in readings.items() if one and not other]
    month_first = [cell for cell, (one, other) in readings.items() if other and not one]
    either = [cell for cell, (one, other) in readings.items() if one and other and one != other]
    if not usual and _year_may_lead(spellings):
        raise SimulatorError(
            f"{sheet.place(cells.index(spellings[0]))}: '{spellings[0]}' and the other dates may start with the year. "
            f"Set `{setting}` to year-first, day-first or month-first."
        )
    if day_first and month_first:
        one, other = (f"'{cell}' on line {sheet.lines[cells.index(cell)]}" for cell in (day_first[0], month_first[0]))
        raise SimulatorError(f"{sheet.file}: {one} has the day first, but {other} the month. Use one order.")
    if day_first or month_first:
        # A spreadsheet set to the other order turns days 1 to 12 into dates, wrongly, and leaves the rest as text.
        converted = {cell: day for cell, (day, _) in readings.items() if day and re.match(r"\d{4}", cell)}
        if len(converted) > 2 and not either and all(day.day <= 12 for day in converted.values()):
            raise SimulatorError(
                f"{sheet.place(cells.index(next(iter(converted))))}: a spreadsheet seems to have swapped day and month "
                f"in days 1 to 12. Use the original file, or set `{setting}` if the dates are right."
            )
        return "day-first" if day_first else "month-first"
    if either and not usual:
        raise SimulatorError(
            f"{sheet.place(cells.index(either[0]))}: '{either[0]}' is ambiguous, and no other date shows whether the "
            f"day or the month comes first. Set `{setting}` to day-first or month-first."
        )
    return usual or "day-first"


def _year_may_lead(spellings: list[str]) -> bool:
    """Dates such as 23-08-11, 23-08-12 and 23-08-19 are more likely one month than three years."""
    ends = [re.match(r"\s*(\d\d)\D\d\d?\D(\d\d?)\b", cell) for cell in spellings]
    first, last = ({found[end] for found in ends if found} for end in (1, 2))
    return all(ends) and len(last) > max(len(first), 2) and all(_day(cell, "year-first") for cell in spellings)


@lru_cache(maxsize=2**16)
def _day(cell: str, order: DateOrder) -> date | None:
    text = _WEEKDAY.sub(" ", _TIME.sub("", cell.strip().lower())).strip()
    if serial := re.fullmatch(r"([2-6]\d{4})([.,]\d+)?", text):
        return _EXCEL_EPOCH + timedelta(int(serial[1]))
    parts = [text[:4], text[4:6], text[6:8]] if re.fullmatch(r"\d{8}(\.0)?", text) else re.findall(r"\d+|[a-z]+", text)
    if len(parts) != 3:
        return None
    if len(parts[0]) == 4 and parts[0].isdigit():
        year, month, day = parts
    elif parts[0] in _MONTHS or (order == "month-first" and parts[1] not in _MONTHS):
        month, day, year = parts
    else:
        day, month, year = reversed(parts) if order == "year-first" else parts
    try:
        century = 0 if len(year) != 2 else 2000 if int(year) < 60 else 1900
        found = date(century + int(year), _MONTHS.get(month) or int(month), int(day))
    except (ValueError, OverflowError):
        return None
    return found if 1850 < found.year < 2200 else None
