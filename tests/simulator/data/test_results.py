"""No bet is void because of how its match ended."""

import numpy as np
import pytest

import simulator
from simulator import SimulatorError

HALF_TIME = ["HTHG", "HTAG"]
BACK_HOME = {"betting": {"seasons": "1990-2030"}, "strategies": {"home": {"pick": "home"}}}


@pytest.fixture
def results(season_table):
    """One season of 380 matches, each with a half-time score."""
    return season_table(teams=20, seasons=2)[:380].assign(HTHG=0.0, HTAG=0.0)


def to_nil(table):
    return table.index[(table["FTHG"] == 0) != (table["FTAG"] == 0)]


def blanked(table, rows):
    table = table.copy()
    table.loc[rows, HALF_TIME] = np.nan
    return table


def void_bets(table):
    bets = simulator.run(BACK_HOME, data=table).bets
    assert len(bets) == len(table)
    return (bets["profit"] == 0).sum()


def test_the_odd_win_to_nil_with_no_half_time_score_is_void(results):
    assert void_bets(blanked(results, to_nil(results)[:3])) == 3


def test_a_withdrawn_clubs_forfeits_are_void(results):
    club = results["HomeTeam"][0]
    games = results.index[(results["HomeTeam"] == club) | (results["AwayTeam"] == club)][-19:]
    results.loc[games, "FTHG"] = 3 * (results["HomeTeam"][games] != club)
    results.loc[games, "FTAG"] = 3 * (results["AwayTeam"][games] != club)
    assert void_bets(blanked(results, games.delete(-2))) == 18


CHANGES = {
    "the last 40% blank": lambda table: blanked(table, table.index[228:]),
    "every win to nil blank": lambda table: blanked(table, to_nil(table)),
    "one match in twenty": lambda table: blanked(table, to_nil(table)[::7][:19]),
    "the last rounds' wins to nil": lambda table: blanked(table, to_nil(table)[-25:]),
    "a short file": lambda table: blanked(table, to_nil(table)[:1])[: to_nil(table)[0] + 3][-5:],
    "an ordinary row too": lambda table: blanked(table, [to_nil(table)[0], (table["FTHG"] * table["FTAG"]).idxmax()]),
    "a goalless draw": lambda table: blanked(table, [(table["FTHG"] + table["FTAG"]).idxmin()]),
    "another layout": lambda table: blanked(table, to_nil(table)[:1]).rename(columns={"Div": "league"}),
    "before 2000": lambda table: blanked(table, to_nil(table)[:1]).assign(Date="199" + table["Date"].str[3:]),
}


@pytest.mark.parametrize("change", CHANGES)
def test_other_missing_half_time_scores_void_nothing(results, change):
    assert void_bets(CHANGES[change](results)) == 0


def test_a_season_with_too_many_blanks_gets_one_note(results, read):
    [note] = read(blanked(results, results.index[228:]).to_csv(index=False)).notes
    assert "152 of this season's 380 results have no half-time score" in note.reason


@pytest.mark.parametrize("score", ["2:1 agg.", '"0:1 (0:1, 2:0)"', "02-Jan", "1-"])
def test_a_score_that_cannot_be_read_is_refused(read, score):
    with pytest.raises(SimulatorError, match=r"m.csv, line 3: the score cannot be read .* after 90 minutes"):
        read(f"date,home,away,score\n2023-08-12,A,B,1-0\n2023-08-19,B,A,{score}", "m.csv")


@pytest.mark.parametrize("goals", ["1,,", ",2,", "-1,0,", "1.5,0,", "100,0,", "2,-,", ",,D"])
def test_part_of_a_result_is_refused(read, goals):
    with pytest.raises(SimulatorError, match=r"E0.csv, line 2: .* not completed"):
        read(f"Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,FTR\nE0,13/08/2023,A,B,{goals}")


@pytest.mark.parametrize(
    ("columns", "cells"),
    [("FTHG,FTAG", each) for each in (",", "P,P", "-1,-1")] + [("score", each) for each in ("P-P", "15:00", "20:45")],
)
def test_a_match_with_no_sign_of_a_result_is_a_fixture(read, columns, cells):
    matches = read(f"Div,Date,HomeTeam,AwayTeam,{columns}\nE0,13/08/2023,A,B,{cells}")
    assert np.isnan([matches.home_goals, matches.away_goals]).all()
    assert bool(matches.notes) == (cells != ",")


def test_a_footer_or_another_league_is_not_refused(read):
    rows = "E0,13/08/2023,A,B,1,0", "E1,13/08/2023,C,D,1,", ",,,,532,"
    assert len(read("\n".join(["Div,Date,HomeTeam,AwayTeam,FTHG,FTAG", *rows]), leagues="E0")) == 1


def test_results_that_keep_contradicting_the_scores_are_refused(results, read):
    results["FTR"] = np.array(["A", "D", "H"])[np.sign(results["FTHG"] - results["FTAG"]).astype(int) + 1]
    with pytest.raises(SimulatorError, match=r"line \d+: FTR contradicts the score"):
        read(results.rename(columns={"FTHG": "FTAG", "FTAG": "FTHG"}).to_csv(index=False))
    results.loc[to_nil(results)[0], "FTR"] = "D"
    assert [note.kind for note in read(results.to_csv(index=False)).notes] == ["value"]
