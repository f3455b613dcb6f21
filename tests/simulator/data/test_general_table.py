"""What a table of the user's own can say, and what must hold of any."""

import numpy as np
import pytest

import simulator
from simulator import SimulatorError
from simulator.data.load import load
from simulator.data.options import DataOptions

ODDS = "home_odds,draw_odds,away_odds"


def rows(header, *lines):
    return "\n".join([header, *lines])


def backtest(path, pick, **betting):
    scenario = {"betting": {"seasons": "2023-2099", **betting}, "strategies": {"s": {"pick": pick}}}
    return simulator.run(scenario, data=path)


def kinds(matches):
    return [note.kind for note in matches.notes]


def test_a_match_that_is_not_completed_is_no_goalless_draw(write):
    lines = ["2023-08-12,complete,A,B,2,0", "2023-08-12,FT,C,D,0,1", "2023-08-19,suspended,B,C,0,0"]
    lines += ["2023-08-19,incomplete,D,A,0,0", "2023-08-26,Awarded,A,D,3,0", "2099-08-25,Not Started,A,C,0,0"]
    path = write(rows(f"date,status,home,away,hg,ag,{ODDS}", *(f"{line},2,3.4,3.8" for line in lines)))
    assert load(DataOptions(files=path)).played.tolist() == [True, True, False, False, False, False]
    assert backtest(path, "draw").bets["profit"].sum() == -20


def test_a_status_that_is_not_understood_settles_nothing(read):
    text = "date,status,home,away,score\n2023-08-12,checked,A,B,0-0"
    with pytest.raises(SimulatorError, match=r"line 2: 'checked' does not say.*data.ignore"):
        read(text)
    assert read(text, ignore="status").played.all()


def test_a_score_in_the_future_is_refused(read):
    with pytest.raises(SimulatorError, match=r"line 3: .* in the future"):
        read("date,home,away,score\n2023-08-12,A,B,1-0\n2099-08-12,B,A,0-0")


def test_bets_settle_on_ninety_minutes(write):
    scores = ["(4) 1–1 (3)", "2:1 pen.", "2:1 ET", '"0:1 (0:1, 0:0)"', "1–0", '"3:2 aet (1:0, 1:2, 1:0)"', "1-0 AET"]
    lines = (f"2023-08-12,H{at},A{at},{score},2,3.4,3.8,1.9,1.9" for at, score in enumerate(scores))
    path = write(rows(f"date,home,away,score,{ODDS},over_2.5_odds,under_2.5_odds", *lines))
    assert backtest(path, "home").bets["profit"].tolist() == [-10, -10, -10, -10, 10, -10, -10]
    run = backtest(path, "over", markets=["totals"])  # where 0-0 and 1-1 cannot be told apart, the bet is void
    assert run.bets["profit"].tolist() == [0, 0, 0, -10, -10, 9, -10] and set(run.bets["result"][:3]) == {"void"}
    assert run.summary.loc["s", ["bets", "barred"]].tolist() == [4, "missing scores"]


def test_a_column_of_whether_a_match_is_finished(read):
    text = "date,home,away,hg,ag,finished\n2023-08-12,A,B,1,0,true\n2023-08-19,B,A,0,0,false"
    assert read(text).played.tolist() == [True, False]


def test_a_match_that_stands_twice_within_weeks_is_noted_though_its_prices_are_common(read):
    lines = [f"2023-08-12,H{at},A{at},1-0,2,3.4,3.8" for at in range(6)]
    assert kinds(read(rows(f"date,home,away,score,{ODDS}", *lines, "2023-09-16,H0,A0,1-0,2,3.4,3.8"))) == ["repeat"]


def test_a_second_leg_that_went_on_is_void_with_a_warning(write):
    path = write(
        rows(f"date,home,away,score,{ODDS}", "2023-08-12,A,B,1-0,2,3.4,3.8", "2023-08-19,B,A,2-0 aet,2,3.4,3.8")
    )
    run = backtest(path, "home")
    assert run.bets["profit"].tolist() == [10, 0]
    assert any("line 3: a second leg" in warning for warning in run.warnings)


@pytest.mark.parametrize("cell", ["Ash Town v Saint-Birch", "Ash Town VS. Saint-Birch", "Ash Town – Saint-Birch"])
def test_both_teams_in_one_column(read, cell):
    for matches in (
        read(f"Date,Game,Result\n2023-08-12,{cell},2-0"),
        read(f"Date,Tie,Result\n2023-08-12,{cell},2-0", columns={"match": "Tie"}),
    ):
        assert (matches.home[0], matches.away[0], matches.home_goals[0]) == ("Ash Town", "Saint-Birch", 2)


@pytest.mark.parametrize(
    ("header", "cells", "zone", "expected"),
    [
        ("date,kickoff", "2023-08-12,15:00", None, "2023-08-12T15:00"),
        ("date,time", "2023-08-12,3:00 pm", "Europe/London", "2023-08-12T14:00"),
        ("date,kickoff", "2023-08-12,2023-08-13T01:30:00Z", "Asia/Tokyo", "2023-08-13T01:30"),
        ("kickoff", "2023-08-12 19:30-04:00", None, "2023-08-12T23:30"),
        ("date", "45150.58333", None, "2023-08-12T14:00"),
        ("date", "1691848800", None, "2023-08-12T14:00"),
        ("date", "2023-08-12 00:00:00", None, "NaT"),
    ],
)
def test_kick_off(read, header, cells, zone, expected):
    matches = read(f"{header},home,away,score\n{cells},A,B,1-0", timezone=zone)
    assert (str(matches.date[0]), str(matches.kickoff[0])[:16]) == ("2023-08-12", expected)


def test_the_extra_leagues_keep_uk_time(read):
    matches = read("Country,League,Season,Date,Time,Home,Away,HG,AG\nUSA,MLS,2023,13/08/2023,00:30,A,B,1,0")
    assert str(matches.kickoff[0]) == "2023-08-12T23:30:00"


def test_neutral_ground_can_also_be_a_feature(read):
    matches = read(
        "date,home,away,score,neutral\n2023-08-12,A,B,1-0,TRUE\n2023-08-19,B,A,1-0,FALSE", known_before="neutral"
    )
    assert (matches.neutral.tolist(), matches.extra["neutral"].tolist(), matches.notes) == ([True, False], [1, 0], ())


def test_own_names_and_ignored_columns(read):
    text = "date,home,away,score,r1,xG,xG,country,note\n2023-08-12,A,B,1-0,70,2.4,0.3,North,wet"
    text += "\n2023-08-19,B,A,1-0,60,1,2,South,"
    columns = {"home_rating": "r1", "home_xg": "xG.0", "away_xg": "xG.1"}
    matches = read(text.replace("score", "ft"), "m.csv", columns=columns, known_before="home_rating", ignore="country")
    np.testing.assert_equal(
        (matches.extra, matches.stats), ({"home_rating": [70, 60]}, {"home_xg": [2.4, 1], "away_xg": [0.3, 2]})
    )
    assert [note.reason for note in matches.notes] == ["not read, as they hold no numbers: note"]
    with pytest.raises(SimulatorError, match=r"'leage' is not a known fact.*'league'"):
        read(text, columns={"leage": "country"})
    with pytest.raises(SimulatorError, match=r"data.ignore: no file has a column 'notes'"):
        read(text, ignore=["country", "notes"])


def test_a_bookmaker_that_we_have_never_heard_of(read):
    header = "date,home,away,score,bet365_H,bet365_D,bet365_A,Zed Bet_H,Zed Bet_D,Zed Bet_A"
    matches = read(
        rows(header, "2023-08-12,A,B,2-0,2.0,3.4,3.8,2.1,3.5,3.5", "2023-08-19,B,A,2-0,Na,Na,Na,2.1,3.5,3.5")
    )
    assert (matches.early.odds("best")[:, 0].tolist(), matches.notes) == ([2.1, 2.1], ())
    assert matches.early.odds("zed-bet")[0].tolist() == [2.1, 3.5, 3.5]


@pytest.mark.parametrize(
    ("name", "cells"), [("fair", "2.1,3.5,3.5"), ("zed", "2.2,3.6,3.74"), ("zed", "2.6,2.1,4.2"), ("zed", "1.7,9,2.6")]
)
def test_fair_odds_and_prices_on_half_time_or_corners_are_no_bookmaker(read, name, cells):
    matches = read(f"date,home,away,score,{name}_H,{name}_D,{name}_A\n2023-08-12,A,B,2-0,{cells}")
    assert (matches.quotes, kinds(matches)) == ({}, ["column"])


@pytest.mark.parametrize(
    ("headings", "cells", "market", "side"),
    [
        ("bts_yes_open,bts_no_open", [1.8, 2.0], "btts", "back"),
        ("odds_dc_1x,odds_dc_12,odds_dc_x2", [1.3, 1.3, 1.8], "double-chance", "back"),
        ("dnb_home,dnb_away", [1.5, 2.6], "draw-no-bet", "back"),
        ("home_totals_over_1.5_odds,home_totals_under_1.5_odds", [2.0, 1.8], "home-totals", "back"),
        ("odds_over25,odds_under25", [2.0, 1.8], "totals", "back"),
        ("smarkets_home_lay,smarkets_draw_lay,smarkets_away_lay", [2.2, 3.7, 3.9], "1x2", "lay"),
        ("cs_0-0_odds,cs_0-1_odds", [11.0, 12.0], "correct-score", "back"),
    ],
)
def test_headings_of_the_other_markets(priced, headings, cells, market, side):
    quotes = priced(f"{headings}={','.join(map(str, cells))}").quotes
    [own] = (
        each for key, each in quotes.items() if key.bookmaker not in ("average", "best") and key[::2] == (market, side)
    )
    assert own.odds[0, : len(cells)].tolist() == cells


def test_scores_under_unknown_headings_are_pointed_out(read):
    assert "among GF, GA" in read(f"date,home,away,GF,GA,{ODDS}\n2023-08-12,A,B,2,0,2,3.4,3.8").notes[0].reason


def test_a_season_in_the_leagues_name(read):
    matches = read("league,date,home,away,score\nVale 2022/2023,2023-02-13,A,B,1-0\nVale 2023/24,2023-08-13,B,A,1-0")
    assert (matches.league.tolist(), matches.season.tolist()) == (["Vale", "Vale"], [2022, 2023])


def test_one_wrong_year_does_not_merge_two_seasons(read, season):
    lines = [
        f"{line},{year}" for year in (2022, 2023) for line in season(f"{year}-08-10", f"{year + 1}-05-01", league="X")
    ]
    lines[38] = "X,25/10/2022" + lines[38][12:]
    matches = read(rows("Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,Season", *lines))
    assert np.bincount(matches.season)[2022:].tolist() == [30, 30]
    assert [note.line for note in matches.notes] == [40]


def test_a_match_on_its_first_date_and_its_second_is_reported(read):
    lines = "2023-09-02,A,B,0-2,2.05,3.4,3.8", "2023-09-09,B,A,0-2,2.4,3.4,3", "2023-10-07,A,B,0-2,2.05,3.4,3.8"
    assert [(note.kind, note.line) for note in read(rows(f"date,home,away,score,{ODDS}", *lines)).notes] == [
        ("repeat", 4)
    ]


@pytest.mark.parametrize("second", ["X,2023-08-12,A,Birch FC,1-0", "X,2023-08-13,A,B,1-0", "Y,2023-08-12,A,B,1-0"])
def test_a_match_under_another_name_date_or_league_is_refused(read, second):
    with pytest.raises(SimulatorError, match=r"line \d.*line \d.* cannot both have been played"):
        read(rows("league,date,home,away,score", "X,2023-08-12,A,B,1-0", second))


def test_the_odd_clash_in_a_long_list_is_only_noted(read, season):
    lines = season("2022-08-01", "2023-06-01", "ABCDEFGHIJKLMNOP")
    assert kinds(read(rows("Div,Date,HomeTeam,AwayTeam,FTHG,FTAG", *lines, "E0,01/08/2022,A,Z,1,1"))) == ["repeat"]


@pytest.mark.parametrize("renamed", ["A", "ABCDEF"])
def test_a_second_source_among_the_files_is_sent_to_join(write, season, renamed):
    lines = season("2022-08-10", "2023-05-01")
    theirs = ([f"{cell} FC" if cell in renamed else cell for cell in line.split(",")[1:]] for line in lines)
    paths = [
        write(rows("Div,Date,HomeTeam,AwayTeam,FTHG,FTAG", *lines)),
        write(rows("date,home,away,hg,ag", *map(",".join, theirs)), "x.csv"),
    ]
    with pytest.raises(SimulatorError, match=r"data\.join"):
        load(DataOptions(files=paths))


def test_a_file_of_xg_among_the_files_is_sent_to_join(write):
    paths = [
        write("date,home,away,score\n2023-08-12,A,B,1-0"),
        write("date,home,away,hxg,axg\n2023-08-12,A FC,B FC,1.2,0.4", "xg.csv"),
    ]
    with pytest.raises(SimulatorError, match=r"xg.csv, line 2: .*data\.join"):
        load(DataOptions(files=paths))


def test_rows_that_an_unknown_column_tells_apart_are_no_duplicates(read):
    text = rows(f"date,home,away,Firm,{ODDS}", "2023-08-12,A,B,x,2,3.4,3.8", "2023-08-12,A,B,y,2.1,3.4,3.5")
    with pytest.raises(SimulatorError, match=r"line 3 has other prices .* line 2, and another Firm"):
        read(text)
    assert read(text, columns={"bookmaker": "Firm"}).early.odds("best").tolist() == [[2.1, 3.4, 3.8]]


def test_a_club_that_plays_the_same_weekends_is_no_respelling(read):
    lines = [f"2023-08-{day},Ashfield,B{day},1-0" for day in (12, 19, 26)] + ["2023-08-13,Ashfield Women,C,1-0"]
    assert read(rows("date,home,away,score", *lines)).notes == ()


def test_goals_that_were_written_as_decimals(read):
    assert read("date,home,away,score\n2023-08-12,A,B,0.0-3.0").away_goals.tolist() == [3]
