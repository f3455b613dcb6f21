from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator.data.read.dates import _day

NUMBERS = st.integers(0, 32).flatmap(lambda number: st.sampled_from([str(number), f"{number:02}"]))
YEARS = st.integers(1900, 2100).flatmap(lambda year: st.sampled_from([str(year), str(year)[2:]]))


@pytest.mark.parametrize(("order", "form"), [("day-first", "%d/%m/"), ("month-first", "%m/%d/")])
@given(first=NUMBERS, second=NUMBERS, year=YEARS)
def test_dates_are_read_as_strptime_reads_them(order, form, first, second, year):
    cell, expected = f"{first}/{second}/{year}", None
    with suppress(ValueError):
        expected = datetime.strptime(cell, form + ("%Y" if len(year) == 4 else "%y")).date()
    assert _day(cell, order) == expected


@given(st.dates(datetime(1969, 1, 1).date(), datetime(2068, 12, 31).date()))
def test_a_date_with_its_months_name(day):
    for form in ("%a %d %b %y", "%B %d, %Y", "%Y-%b-%d", "%Y%m%d"):
        assert _day(day.strftime(form).lower(), "day-first") == day
