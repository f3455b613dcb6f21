import datetime
import io
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from simulator.core.errors import SimulatorError
from simulator.data.load import load
from simulator.data.options import DataOptions
from simulator.data.read import files
from simulator.data.read.small_table import read_table

PLAIN = """Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,HS,B365H,B365D,B365A
E0,11/08/2023,Köln Vale,King’s Ash,2,1,12,2.1,3.4,3.6
E0,13/08/2023,Birch,Cedar,0,0,9,1.5,4.2,6.5
"""
HEADER, FIRST, SECOND = PLAIN.splitlines()


def dated(template):
    return re.sub(r"(\d\d)/08/2023", lambda found: datetime.date(2023, 8, int(found[1])).strftime(template), PLAIN)


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def archive(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return file.getvalue()


def test_a_season_file(read):
    matches = read(PLAIN)
    assert matches.date.astype(str).tolist() == ["2023-08-11", "2023-08-13"]
    assert (matches.home.tolist(), matches.away.tolist()) == (["Köln Vale", "Birch"], ["King’s Ash", "Cedar"])
    assert (matches.home_goals.tolist(), matches.stats["home_shots"].tolist()) == ([2, 0], [12, 9])
    assert (matches.league[0], matches.country[0], matches.season[0]) == ("E0", "England", 2023)
    assert matches.early.odds("bet365").tolist() == [[2.1, 3.4, 3.6], [1.5, 4.2, 6.5]]
    assert matches.notes == ()


RESAVED = {
    "bom": PLAIN.encode("utf-8-sig"),
    "cp1252": PLAIN.replace("3.4", "3.4\xa0").encode("cp1252"),
    "utf-16 tabs": PLAIN.replace(",", "\t").encode("utf-16"),
    "decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": re.sub(r"(\d)\.(\d)", r'"\1,\2"', PLAIN),
    "minus sign": PLAIN.replace("HS,", "HS,Remark,").replace("12,", "12,−−,").replace(",9,", ",9,−,"),
    "invisible marks": PLAIN.replace("Birch", "Birch\x00\u200b").replace("2.1", "２．１"),
    "old mac": PLAIN.replace("\n", "\r"),
    "title": f"sep=,\nMy results, 2023\n\n{PLAIN}",
    "empty rows": f"{HEADER}\n,,,,\n{FIRST}\n\n \n{SECOND}\n,,,,,,,,,,,,,,\n",
    "header case": PLAIN.replace(HEADER, HEADER.upper().replace("TEAM", " team")),
    "spaces": PLAIN.replace(",", " , "),
    "ragged": f"{HEADER},,\n{FIRST},,,,,\n{SECOND}",
    "ht and at": PLAIN.replace("HomeTeam,AwayTeam", "HT,AT"),
    "header again": f"{HEADER}\n{FIRST}\n\ufeffDiv,Time{HEADER[3:]}\nE0,15:00{SECOND[2:]}",
    "backwards": f"{HEADER}\n{SECOND}\n{FIRST}",
    "float goals": PLAIN.replace(",2,1,", ",2.0,1.0,"),
    "serial dates": PLAIN.replace("11/08/2023", "45149").replace("13/08/2023", "45151.625"),
    "zip": archive({"2324/E0.csv": PLAIN, "__MACOSX/._E0.csv": "x"}),
} | {
    template: dated(template)
    for template in (
        "%d/%m/%y",
        "%m/%d/%Y",
        "%F",
        "%FT19:45:00Z",
        "%Y%m%d",
        "%d.%m.%Y 15:00",
        "%d-%b-%y",
        '"%a, %B %dth, %Y"',
    )
}


@pytest.mark.parametrize("form", RESAVED)
def test_a_resaved_file_gives_the_same_matches(read, assert_same, form):
    assert_same(read(RESAVED[form]), read(PLAIN))


def test_a_workbook_and_a_frame_give_the_same_matches(read, assert_same):
    frame = pd.read_csv(io.StringIO(PLAIN), parse_dates=["Date"], dayfirst=True)
    rows = [["A title"], [], list(frame), *frame.to_numpy().tolist()]
    assert_same(read(workbook(Notes=[["hello"]], Matches=rows), "mine.xlsx"), read(PLAIN))
    assert_same(load(DataOptions(files=frame)), read(PLAIN))
    assert_same(load(DataOptions(files=frame.set_index("Date"))), read(PLAIN))


def test_each_worksheet_is_a_league(read):
    header = ["Date", "Home", "Away", "Score"]
    data = workbook(North=[header, ["2023-08-11", "A", "B", "1-0"]], South=[[], header, ["2023-08-11", "A", "D", "x"]])
    matches = read(data, "book.xlsx")
    assert matches.league.tolist() == ["North", "South"]
    assert (matches.notes[0].file[-16:], matches.notes[0].line) == ("book.xlsx[South]", 3)


def test_a_footer_is_noted_at_its_line(read):
    matches = read(f'{HEADER},Remark\n{FIRST},"two\nlines"\n\n{SECOND}\nTotal,,,,2,1\n')
    assert len(matches) == 2
    assert [(note.kind, note.line) for note in matches.notes] == [("ignored", 1), ("row", 6)]


OWN = "date,home,away,score\n{},A,B,1-0\n{},B,A,0-0\n{},A,C,0-0\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (OWN.format("01/02/2024", "03/02/2024", "04/02/2024"), "line 2.*ambiguous.*data.date_order"),
        (OWN.format("13/02/2024", "02/14/2024", "04/02/2024"), "line 2 has the day first.*line 3 the month"),
        (OWN.format("23-08-11", "23-08-12", "23-08-19"), "may start with the year"),
        (OWN.format("2024-01-02", "2024-03-02", "2024-04-02") + "13/02/2024,C,A,1-1", "swapped day and month"),
        (PLAIN.replace("13/08", "31/09"), "line 3: '31/09/2023' is not a date"),
        (PLAIN.replace("13/08/2023", ""), "line 3: this result has no date"),
        (PLAIN.replace("Birch", ""), "line 3: this result has no home team"),
        (PLAIN.replace("Birch", "cedar"), "line 3: .edar plays itself"),
        (PLAIN.replace("Köln", '"Köln'), "line 2: a quotation mark is not closed"),
        (PLAIN.replace("HS", "FTHG"), "two different columns are called 'FTHG'"),
        (PLAIN.replace("FTAG", "Conceded"), "no column for away_goals"),
        (PLAIN.replace("HomeTeam", "Hosts"), "no column for home. It has: Div, Date, Hosts.*data.columns"),
        ("", "It is empty"),
        (HEADER, "No matches were found"),
        (b"PK\x03\x04 cut short", "Cannot unpack"),
        (b"\xd0\xcf\x11\xe0 cut short", "Cannot read .* as a workbook"),
    ],
)
def test_a_faulty_file_is_refused_with_its_place(read, content, message):
    with pytest.raises(SimulatorError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("order", "first"), [("day-first", "2003-02-01"), ("month-first", "2003-01-02"), ("year-first", "2001-02-03")]
)
def test_the_date_order_can_be_declared(read, order, first):
    assert str(read(OWN.format("01/02/03", "01/02/04", "01/02/05"), date_order=order).date[0]) == first


def test_the_day_comes_first_in_football_data_files(read):
    assert str(read(f"{HEADER}\n{FIRST}").date[0]) == "2023-08-11"


def test_size_limits(read, monkeypatch):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(file)
    with pytest.raises(SimulatorError, match="1,048,576 rows and 16,384 columns"):
        read(file.getvalue())
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(SimulatorError, match="unpacked, is 2 MB, and the limit is 1 MB"):
        read(archive({"E0.csv": " " * 2**21}))
    monkeypatch.setattr(files, "MAX_STREAMED_BYTES", 2**20)
    with pytest.raises(SimulatorError, match="is 2 MB, and the limit is 1 MB"):
        read(" " * 2**21)


FORECASTS = {"date": "date", "home": "text", "p_home": "number", "score": "number"}


def test_a_table_of_forecasts():
    text = "My model\nDate;Home Team;P Home\n13.08.2023; Ash  Town ;0,45\n\n14.08.2023;Birch;40%\n15.08.2023;Cedar;"
    text += "\nTotal;;0,85"
    table = read_table("mine.csv", text.encode("utf-16"), FORECASTS, optional=["score"])
    assert (table["line"].tolist(), table["home"].tolist()) == ([3, 5, 6], ["Ash Town", "Birch", "Cedar"])
    assert table["date"][0] == np.datetime64("2023-08-13")
    np.testing.assert_array_equal(table["p_home"], [0.45, 0.4, np.nan])
    assert "score" not in table


@pytest.mark.parametrize(
    ("row", "message"),
    [("2023-08-13,A,high", "p_home is 'high'"), (",A,0.4", "date is blank"), ("2023-08-13,A,0,45", "more cells")],
)
def test_junk_in_a_table_is_refused(row, message):
    with pytest.raises(SimulatorError, match=f"mine.csv, line 2.*{message}"):
        read_table("mine.csv", f"date,home,p_home\n{row}".encode(), FORECASTS, optional=["score"])
