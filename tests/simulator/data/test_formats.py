"""The same table in each container and encoding."""

import bz2
import gzip
import io
import json

import openpyxl
import pandas as pd
import pytest

from simulator import SimulatorError
from simulator.data.load import load
from simulator.data.options import DataOptions
from simulator.data.read import columnar, files, tables

TEXT = """date,home,away,home_goals,away_goals,home_odds,draw_odds,away_odds,neutral
2023-08-12 15:00,Köln,Birch,2,1,2.1,3.4,3.6,False
2023-08-19 17:30,Birch,Köln,,,2.5,3.3,2.8,True
"""
FRAME = pd.read_csv(io.StringIO(TEXT))
RECORDS = json.loads(FRAME.to_json(orient="records"))
TYPED = FRAME.astype({"date": "datetime64[ns, UTC]", "home": "category", "home_odds": "float32"}).assign(empty=None)
FORMS = {
    "m.csv.gz": gzip.compress(TEXT.encode()),
    "m.csv.bz2": bz2.compress(TEXT.encode("cp1252")),
    "m.parquet": TYPED.to_parquet(),
    "m.parquet.gz": gzip.compress(FRAME.to_parquet()),
    "m.json": json.dumps({"count": 2, "results": RECORDS}, indent=1).encode("utf-16"),
    "m.jsonl.gz": gzip.compress("\n".join(map(json.dumps, RECORDS)).encode()),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_container_gives_the_same_matches(read, write, assert_same, name):
    matches = load(DataOptions(files=write(FORMS[name], f"folder/{name}").parent), cache=False)
    assert_same(matches, read(TEXT, "m.csv"))
    assert matches.kickoff.astype(str).tolist() == ["2023-08-12T15:00:00", "2023-08-19T17:30:00"]
    assert matches.neutral.tolist() == [False, True]


@pytest.fixture
def streamed(monkeypatch):
    """Every file counts as too large to hold."""
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 100)


@pytest.mark.parametrize("name", ["m.csv.gz", "m.parquet"])
def test_a_file_that_is_streamed(read, assert_same, request, name):
    expected = read(TEXT, "m.csv")
    request.getfixturevalue("streamed")
    assert_same(read(FORMS[name], name), expected)


def test_a_streamed_file_keeps_its_lines_and_is_told_from_one_that_begins_alike(write, streamed, monkeypatch):
    monkeypatch.setattr(files, "BEGINNING", 100)
    header, first, second = TEXT.splitlines()
    for goals in (2, 3):
        path = write("\n".join(["Title", header, second, "", header, first.replace(",2,1,", f",{goals},1,")]), "m.csv")
        matches = load(DataOptions(files=path))
        assert (matches.home_goals[0], matches.line.tolist()) == (goals, [6, 3])


def test_the_limits_on_streamed_files(read, streamed, monkeypatch):
    with pytest.raises(SimulatorError, match="as many cells in each row"):
        read(TEXT + "2023-08-26,A,B\n")
    with pytest.raises(SimulatorError, match="only CSV and Parquet"):
        read(json.dumps(RECORDS))
    monkeypatch.setattr(columnar, "MAX_CELLS", 100)
    with pytest.raises(SimulatorError, match="the limit is 100 cells"):
        read(gzip.compress((TEXT + "\n" * 1000).encode()))


@pytest.mark.parametrize("tail", ["", "Total\n"], ids=["Arrow", "ragged"])
def test_a_long_file_is_read_like_a_short_one(read, assert_same, monkeypatch, tail):
    expected = read(TEXT)
    monkeypatch.setattr(tables, "LONG", 10)
    for encoding in ("utf-8", "utf-8-sig", "cp1252", "utf-16"):
        assert_same(read((TEXT + tail).encode(encoding)), expected)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (FORMS["m.csv.gz"][:-20], "Cannot unpack"),
        (FORMS["m.parquet"][:-20], "as Parquet"),
        ('[{"date": 1', "valid JSON"),
    ],
    ids=["gzip", "Parquet", "JSON"],
)
def test_a_file_that_is_cut_short(read, content, message):
    with pytest.raises(SimulatorError, match=message):
        read(content)


def test_another_code_page_must_be_named(read):
    greek = TEXT.replace("Köln", "Λάρισα").encode("cp1253")
    with pytest.raises(SimulatorError, match=r"data\.encoding"):
        read(greek)
    assert (
        read(greek, encoding="cp1253").home[0]
        == read(TEXT.replace("Köln", "Λάρισα"), encoding="cp1253").home[0]
        == "Λάρισα"
    )


def test_two_encodings_in_one_file_do_not_split_a_club(read):
    with pytest.raises(SimulatorError, match=r"data\.encoding"):
        read(TEXT.encode() + "2023-08-26,Köln,Cedar,1,0\n".encode("cp1252"))


def test_a_hidden_sheet_is_not_read(read):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for line in TEXT.splitlines():
        book.active.append(line.split(","))
    book.copy_worksheet(book.active).sheet_state = "hidden"
    book.save(file)
    matches = read(file.getvalue(), "m.xlsx")
    assert (len(matches), matches.notes) == (2, ())


def test_other_json_in_a_folder_is_listed_and_passed_over(write, tmp_path):
    for name, text in (
        ("m.csv", TEXT),
        ("settings.json", '{"a": 1, // b\n}'),
        ("quota.json", '{"message": "used up"}'),
    ):
        write(text, name)
    matches = load(DataOptions(files=tmp_path))
    assert (len(matches), [note.kind for note in matches.notes]) == (2, ["file", "file"])
