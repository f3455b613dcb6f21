import json
import os

import pandas as pd
import pydantic
import pytest
from click.testing import CliRunner

from simulator.cli.data import data
from simulator.core.errors import SimulatorError
from simulator.core.storage import cache_folder
from simulator.data import load as loading
from simulator.data.load import load
from simulator.data.options import DataOptions

SEASON = """Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,HS,B365H,B365D,B365A
E0,13/08/2023,A,B,2,1,9,2.1,3.4,3.6
E0,14/08/2023,C,D,1,0,7,21,3.4,3.6
E0,20/08/2023,B,C
"""


def test_a_source_survives_being_saved(tmp_path):
    source = DataOptions.model_validate({"files": "*/E0.csv", "leagues": "e0"}, context={"folder": tmp_path})
    assert (source.files, source.leagues) == ([str(tmp_path / "*/E0.csv")], ["e0"])
    assert DataOptions.model_validate(source.model_dump(mode="json")) == source
    assert all(field.description for field in DataOptions.model_fields.values())
    assert "files" in DataOptions.model_json_schema()["properties"]
    with pytest.raises(pydantic.ValidationError, match="run on a DataFrame"):
        DataOptions.model_validate(DataOptions(files=pd.DataFrame()).model_dump(mode="json"))


def test_other_things_in_a_folder_are_listed_and_not_read(write, tmp_path):
    write(SEASON, "2324/E0.csv")
    write("Date = the day\n", "notes.txt")
    write("date,home,away,p_home,p_draw,p_away\n2023-08-13,A,B,0.4,0.3,0.3", "forecasts.csv")
    matches = load(DataOptions(files=tmp_path))
    assert set(matches.league) == {"E0"}
    assert [os.path.split(note.file)[1] for note in matches.notes if note.kind == "file"] == [
        "forecasts.csv",
        "notes.txt",
    ]
    write("<html>300 Multiple Choices</html>", "2425/E0.csv")
    with pytest.raises(SimulatorError, match=r"2425/E0\.csv has no column"):
        load(DataOptions(files=tmp_path))


def test_leagues_are_chosen_by_content_and_others_are_not_parsed(write, tmp_path):
    write(SEASON + "E1,13/08/2023,X,Y,1,1,3,0,0,0", "I1.csv")
    write(SEASON.replace("E0", "D1").replace("13/08", "99/99"), "E0.csv")
    matches = load(DataOptions(files=tmp_path, leagues="e0"))
    assert (matches.league.tolist(), len(matches.digests), len(matches.notes)) == (["E0"] * 3, 1, 1)
    with pytest.raises(SimulatorError, match=r"no league 'EO'\. They have D1, E0, E1"):
        load(DataOptions(files=tmp_path, leagues=["E0", "EO"]))


def test_missing_data_names_the_fetch_command(write, tmp_path, monkeypatch):
    monkeypatch.setenv("SIMULATOR_DATA", str(tmp_path / "data"))
    with pytest.raises(SimulatorError, match=r"simulator fetch E0 E1 --seasons 2005-20\d\d"):
        load(DataOptions(leagues=["e0", "E1"]))
    write(SEASON, "data/2324/E0.csv")
    with pytest.raises(SimulatorError, match="simulator fetch E1 --seasons"):
        load(DataOptions(leagues=["e0", "E1"]))
    with pytest.raises(SimulatorError, match="no file or folder"):
        load(DataOptions(files=tmp_path / "absent*.csv"))


def test_the_cache_gives_the_same_without_reading_again(write, assert_same, monkeypatch):
    source = DataOptions(files=write(SEASON))
    first = load(source)
    monkeypatch.setattr(loading, "FileReader", None)
    again = load(source)
    assert_same(again, first)
    assert (again.notes, again.digests) == (first.notes, first.digests)


def test_the_cache_misses_when_a_file_or_an_option_changes(write):
    load(DataOptions(files=write(SEASON)))
    assert load(DataOptions(files=write(SEASON), aliases={"A": "Z"})).home[0] == "Z"
    assert load(DataOptions(files=write(SEASON.replace("A,B,2", "A,B,3")))).home_goals[0] == 3


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-99], lambda data: data.replace(b"E0", b"E9")])
def test_a_damaged_or_unwritable_cache_is_survived(write, assert_same, monkeypatch, damage):
    source = DataOptions(files=write(SEASON))
    first = load(source)
    [entry] = cache_folder().glob("data/*")
    entry.write_bytes(damage(entry.read_bytes()))
    assert_same(load(source), first)
    monkeypatch.setenv("SIMULATOR_CACHE", str(entry))
    assert_same(load(source), first)


def test_the_data_command(write):
    path = str(write(SEASON))
    report = json.loads(CliRunner().invoke(data, [path, "--json"]).output)
    [season] = report["seasons"]
    expected = {"league": "E0", "season": 2023, "matches": 2, "home_goals": 3, "away_goals": 1, "unplayed": 1}
    assert season.items() >= expected.items()
    assert season["early"]["1x2"]["bet365"] == 1
    assert [(note["file"], note["line"]) for note in report["notes"]] == [(path, 3)]
    text = CliRunner().invoke(data, [path, "--column", "home_corners=HS"]).output
    assert "line 3: bet365 early 1x2 21/3.4/3.6" in text
    assert text.endswith("home_corners\n2 played and 1 unplayed; 1 price set aside.\n")


def test_the_data_command_takes_a_scenarios_data_block(write):
    write(SEASON.replace("HomeTeam", "Hosts"))
    scenario = write("data: {files: E0.csv, columns: {home: Hosts}}\nmodels: {market: market}", "mine.yaml")
    assert "2 played" in CliRunner().invoke(data, [str(scenario)], catch_exceptions=False).output
