import pandas as pd
import pytest

import simulator
from simulator import SimulatorError

HEADER = "date,home,away,p_home,p_draw,p_away\n"
MATCHES = pd.DataFrame(
    {"Date": "2023-08-19", "HomeTeam": ["King’s Town", "Elm"], "AwayTeam": ["Oak", "Ash"], "FTHG": 1, "FTAG": 0}
)


@pytest.fixture
def stored(tmp_path):
    def stored(text, **options):
        (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
        run = simulator.run({"models": {"m": {"type": "file", "path": tmp_path / "mine.csv", **options}}}, data=MATCHES)
        return run.forecasts[["home", "p_home", "p_draw", "p_away"]].values.tolist()

    return stored


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "2023-08-19,King’s Town,Oak,0.5,0.25,0.25\n2023-08-19,Elm,Ash,,,\n",
        "My forecasts\n\nDate;Home;Away;P_Home;P_Draw;P_Away\n19/08/2023;KING'S TOWN ;oak;0,5;0,25;0,25\n",
        HEADER + "19 Aug 2023,King's Town,Oak,50,25,25\n",
    ],
)
def test_a_file_as_people_save_it(stored, text):
    assert stored(text) == [["King’s Town", 0.5, 0.25, 0.25]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("2023-08-19,Elm,Ash,0.5,0.5,0.5", "line 2: .* sum to 1"),
        ("2023-08-19,Elm,Ash,0.5,,0.5", "line 2: .* sum to 1"),
        ("2023-08-19,Elm,Ash,0.5,0.2,0.3\n2023-08-19,Elm,Ash,0.4,0.3,0.3", "line 3: line 2 has another forecast"),
    ],
)
def test_a_wrong_row_is_named(stored, rows, message):
    with pytest.raises(SimulatorError, match=f"mine.csv, {message}"):
        stored(HEADER + rows)


def test_aliases(stored):
    rows = stored(HEADER + "2023-08-19,Reds,Blues,0.5,0.25,0.25", aliases={"Reds": "Elm", "Blues": "Ash"})
    assert rows == [["Elm", 0.5, 0.25, 0.25]]


def test_a_row_that_is_left_out_is_listed():
    table = pd.DataFrame([["2023-08-19", "Ash", "Elm", 0.5, 0.2, 0.3]], columns=HEADER.strip().split(","))
    run = simulator.run({"models": {"m": {"type": "file", "path": table}}}, data=MATCHES)
    assert run.forecasts.empty and "the data has Elm v Ash on 2023-08-19. Home and away" in run.notes[-1].reason


@pytest.mark.parametrize("headings", [("prob1", "prob2", "probtie"), ("one", "two", "level")])
def test_a_frame_with_its_own_headings_and_names(season_table, headings):
    table = season_table()
    theirs = pd.DataFrame({"date": table["Date"], "team1": table["HomeTeam"], "team2": table["AwayTeam"]})
    theirs[["team1", "team2"]] = theirs[["team1", "team2"]].map(lambda club: club.encode().hex())
    theirs = theirs.assign(**dict(zip(headings, (table.index / 1000, 0.73 - table.index / 1000, 0.27), strict=True)))
    columns = {} if "prob1" in headings else dict(zip(["p_home", "p_away", "p_draw"], headings, strict=True))
    run = simulator.run({"models": {"m": {"type": "file", "path": theirs, "columns": columns}}}, data=table)
    assert run.forecasts["p_home"].tolist() == pytest.approx(table.index[132:] / 1000)
    assert run.forecasts["p_draw"].tolist() == pytest.approx([0.27] * 396)
