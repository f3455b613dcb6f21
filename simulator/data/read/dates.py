"""A column of dates and times in any common spelling, with one order of day and month."""

import math
import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache

import numpy as np

from ...core.arrays import Bools, Dates, Times
from ...core.errors import SimulatorError
from ...core.table import Column, Table

_TIME = re.compile(
    r"(?:^|[\st,-]+)(?:at )?(\d\d?):(\d\d)(?::(\d\d)(?:\.\d*)?)? ?([ap]m)? ?(z|utc|gmt|[+-]\d\d(?::?\d\d)?)?(.*)"
)
_WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\bof\b")
# Each letter is a part of a date, as in strptime, which is slower and reads months in the system's language.
_IN_ANY_ORDER = ("Ymd", "Ybd", "bdY", "dbY", "bdy")
_FORMS = {
    "day-first": ("dmY", "dmy", "dby", *_IN_ANY_ORDER),
    "month-first": ("mdY", "mdy", "dby", *_IN_ANY_ORDER),
    "year-first": ("ymd", "ybd", *_IN_ANY_ORDER),
}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_PARTS = {"d": r"\d\d?", "m": r"\d\d?", "b": "|".join(_MONTHS), "y": r"\d\d", "Y": r"\d{4}"}
_DIGITS_OR_WORD = re.compile(r"\d+|[a-z]+")
_EXCEL_EPOCH = datetime(1899, 12, 30)
_UNIX = re.compile(r"(\d{9,10})(\d{3})?(\.\d*)?")  # seconds or milliseconds
_ISO = r"2[01]\d\d-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?"


class DateOrderError(SimulatorError):
    """The dates do not show their order."""


def read_dates(table: Table, column: Column, order: str | None, usual: str | None, setting: str) -> Dates:
    """NaT where a cell has no digits. `usual` is the order when neither the user nor the dates themselves say."""
    days = column.map(_without_time)
    spellings = [cell for cell in dict.fromkeys(days) if re.search(r"\d", cell)]
    order = order or _order(table, list(days), spellings, usual, setting)
    for cell in spellings:
        if _day(cell, order) is None:
            row = list(days).index(cell)
            how = f" when read {order}" if _day(cell, "day-first") or _day(cell, "month-first") else ""
            raise SimulatorError(f"{table.place(row)}: '{column[row]}' is not a date{how}. Write it as 2024-08-17.")
    return days.parse(lambda cell: np.datetime64(_day(cell, order), "D"), "datetime64[D]")


def read_times(column: Column, dates: Dates, zone: str | None) -> Times:
    """In UTC, from each cell's time of day, which is in `zone` unless it names one. NaT where there is none."""
    seconds, offset = column.parse(_time_of_day, np.dtype((float, 2))).T
    if np.isnan(seconds).all():
        return np.full(len(dates), np.datetime64("NaT", "s"))
    written, zone = dates + seconds.astype("timedelta64[s]"), "UTC" if _headed_utc(column) else zone
    return np.where(np.isnan(offset), _in_utc(written, zone), written - offset.astype("timedelta64[s]"))


def dates_beside_times(table: Table, column: Column, order: str | None, usual: str | None) -> Dates:
    """NaT where a cell does not hold both."""
    timeless = column.parse(lambda cell: math.isnan(_time_of_day(cell)[0]), bool)
    return read_dates(table, column.blanked(timeless), order, usual, "data.date_order")


def read_timestamps(table: Table, column: Column, order: str | None, zone: str | None) -> Times:
    """As `read_times` for cells that each have a date, to the millisecond, and quick for millions in ISO 8601."""
    import pandas as pd

    texts, zone = pd.Series(column.texts, dtype="string[pyarrow]"), "UTC" if _headed_utc(column) else zone
    times = np.full(len(texts), np.datetime64("NaT", "ms"))
    for form, zoned in ((_ISO + r"(?:Z|[+-]\d\d:?\d\d)", True), (_ISO, False)):
        found = texts.str.fullmatch(form).to_numpy(bool)
        read = pd.to_datetime(texts[found], format="ISO8601", utc=True, errors="coerce").to_numpy("datetime64[ms]")
        times[found] = read if zoned else _in_utc(read, zone)
    times = times[column.codes]
    if (left := np.isnat(times)).any():
        others = column.only(left)
        times[left] = read_times(others, dates_beside_times(table.only(left), others, order, None), zone)
    return times


def at_midnight(column: Column) -> Bools:
    return np.asarray(column.parse(lambda cell: _time_of_day(cell)[0] == 0, bool))


def names_a_zone(column: Column) -> bool | None:
    """By its heading or its first times. None if it has none."""
    times = (_time_of_day(cell) for cell in column.texts[column.used[:1000]])
    offsets = (offset for seconds, offset in times if not math.isnan(seconds))
    return next((_headed_utc(column) or not math.isnan(offset) for offset in offsets), None)


def _headed_utc(column: Column) -> bool:
    return bool(re.search(r"(?<![a-z])utc(?![a-z+-])|[a-z]utc$", column.heading.lower()))


def _in_utc(local: Times, zone: str | None) -> Times:
    import pandas as pd

    if zone is None:
        return np.full_like(local, np.datetime64("NaT"))
    return pd.DatetimeIndex(local).tz_localize(zone, ambiguous="NaT", nonexistent="NaT").tz_convert(None).to_numpy()


def _plain(cell: str) -> str:
    text = cell.strip().lower()
    if serial := re.fullmatch(r"[2-6]\d{4}[.,]\d+", text):  # a spreadsheet's days, good to about a minute
        minutes = round(float(serial[0].replace(",", ".")) * 1440)
        return (_EXCEL_EPOCH + timedelta(minutes=minutes)).isoformat(" ")
    unix = _UNIX.fullmatch(text)
    return datetime.fromtimestamp(int(unix[1]), UTC).isoformat(" ") if unix else text


@lru_cache(maxsize=2**16)
def _without_time(cell: str) -> str:
    return _TIME.sub("", _plain(cell))


@lru_cache(maxsize=2**16)
def _time_of_day(cell: str) -> tuple[float, float]:
    """Seconds since midnight, and those by which its own zone is ahead of UTC."""
    time = _TIME.search(_plain(cell))
    # Letters that are left name a zone that we cannot place, such as EST.
    if not time or int(time[1]) > 23 or int(time[2]) > 59 or re.match(r"\s*[a-z]", time[6]):
        return math.nan, math.nan
    hour = int(time[1]) % 12 + (12 if time[4] == "pm" else 0) if time[4] else int(time[1])
    offset = math.nan
    if time[5]:
        digits = re.sub(r"\D", "", time[5]).ljust(4, "0")
        offset = (int(digits[:2]) * 3600 + int(digits[2:]) * 60) * (-1 if time[5][0] == "-" else 1)
    return hour * 3600 + int(time[2]) * 60 + int(time[3] or 0), offset


def _order(table: Table, cells: list[str], spellings: list[str], usual: str | None, setting: str) -> str:
    readings = {cell: (_day(cell, "day-first"), _day(cell, "month-first")) for cell in spellings}
    day_first = [cell for cell, (one, other) in readings.items() if one and not other]
    month_first = [cell for cell, (one, other) in readings.items() if other and not one]
    either = [cell for cell, (one, other) in readings.items() if one and other and one != other]
    if not usual and _year_may_lead(spellings):
        raise DateOrderError(
            f"{table.place(cells.index(spellings[0]))}: '{spellings[0]}' and the other dates may start with the year. "
            f"Set `{setting}` to year-first, day-first or month-first."
        )
    if day_first and month_first:
        one, other = (f"'{cell}' on line {table.lines[cells.index(cell)]}" for cell in (day_first[0], month_first[0]))
        raise SimulatorError(f"{table.file}: {one} has the day first, but {other} the month. Use one order.")
    if day_first or month_first:
        # A spreadsheet set to the other order turns days 1 to 12 into dates, wrongly, and leaves the rest as text.
        converted = {cell: day for cell, (day, _) in readings.items() if day and re.match(r"\d{4}", cell)}
        if len(converted) > 2 and not either and all(day.day <= 12 for day in converted.values()):
            raise DateOrderError(
                f"{table.place(cells.index(next(iter(converted))))}: a spreadsheet seems to have swapped day and month "
                f"in days 1 to 12. Use the original file, or set `{setting}` if the dates are right."
            )
        return "day-first" if day_first else "month-first"
    if either and not usual:
        raise DateOrderError(
            f"{table.place(cells.index(either[0]))}: '{either[0]}' is ambiguous, and no other date shows whether the "
            f"day or the month comes first. Set `{setting}` to day-first or month-first."
        )
    return usual or "day-first"


def _year_may_lead(spellings: list[str]) -> bool:
    """Dates such as 23-08-11, 23-08-12 and 23-08-19 are more likely one month than three years."""
    ends = [re.match(r"\s*(\d\d)\D\d\d?\D(\d\d?)\b", cell) for cell in spellings]
    first, last = ({found[end] for found in ends if found} for end in (1, 2))
    return all(ends) and len(last) > max(len(first), 2) and all(_day(cell, "year-first") for cell in spellings)


@lru_cache(maxsize=2**16)
def _day(cell: str, order: str) -> date | None:
    text = _WEEKDAY.sub(" ", cell).strip()
    if re.fullmatch(r"[2-6]\d{4}", text):
        return _EXCEL_EPOCH.date() + timedelta(int(text))
    if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)(?:\.0)?", text):
        text = " ".join(compact.groups())
    text = " ".join([part if part.isdigit() else part[:3] for part in _DIGITS_OR_WORD.findall(text)])
    for form in _FORMS[order]:
        if found := _pattern(form).fullmatch(text):
            parts = found.groupdict()
            year = int(parts["Y"]) if "Y" in parts else 1969 + (int(parts["y"]) - 69) % 100
            month = int(parts["m"]) if "m" in parts else _MONTHS.index(parts["b"]) + 1
            with suppress(ValueError):
                day = date(year, month, int(parts["d"]))
                return day if 1850 < year < 2200 else None
    return None


@cache
def _pattern(form: str) -> re.Pattern[str]:
    return re.compile(" ".join(f"(?P<{letter}>{_PARTS[letter]})" for letter in form))
