import csv

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from simulator.runs.folder.spreadsheet import read_csv, write_csv


def written(tmp_path, **columns):
    write_csv(pd.DataFrame(columns), tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))[1:]


def test_numbers_are_written_plainly(tmp_path):
    values = [0.0, 10.0, -0.25, 1234.56, np.nan]
    rows = written(tmp_path, x=values, name="Ω, é")
    assert [row[0] for row in rows] == ["0", "10", "-0.25", "1234.56", ""]
    assert {row[1] for row in rows} == {"Ω, é"}


@given(st.lists(st.integers(-(10**15), 10**15), min_size=1), st.lists(st.floats(-9, 9), min_size=1))
def test_numbers_read_back_exactly(tmp_path, cents, others):
    money = [each / 100 for each in cents]
    assert [float(row[0]) for row in written(tmp_path, x=money)] == money
    assert [float(row[0]) for row in written(tmp_path, x=others)] == others


def test_a_long_table_keeps_every_row(tmp_path):
    assert written(tmp_path, n=range(250_000), x=np.arange(250_000) / 4)[::124_999] == [
        ["0", "0"],
        ["124999", "31249.75"],
        ["249998", "62499.5"],
    ]


def test_only_a_file_with_other_letters_than_ascii_is_marked_for_excel(tmp_path):
    for name, mark in (("Koln", b""), ("Köln", b"\xef\xbb\xbf")):
        write_csv(pd.DataFrame({"home": [name]}), tmp_path / "table.csv")
        assert (tmp_path / "table.csv").read_bytes() == mark + f"home\n{name}\n".encode()
        assert read_csv(tmp_path / "table.csv", ["home"])["home"].tolist() == [name]
