import numpy as np
import pytest

from simulator.core.errors import SimulatorError

SET = "2.1,3.4,3.6"


@pytest.mark.parametrize(
    ("names", "moment", "bookmaker"),
    [
        ("VCH,VCD,VCA", "early", "betvictor"),
        ("VCCH,VCCD,VCCA", "closing", "betvictor"),
        ("CLH,CLD,CLA", "early", "coral"),
        ("BFH,BFD,BFA", "early", "betfair-sportsbook"),
        ("BFDH,BFDD,BFDA", "early", "betfred"),
        ("BFECH,BFECD,BFECA", "closing", "betfair-exchange"),
        ("PSCH,PSCD,PSCA", "closing", "pinnacle"),
        ("BbAvH,BbAvD,BbAvA", "early", "average"),
        ("MaxH,MaxD,MaxA", "early", "best"),
        ("LB,LB,LB", "early", "ladbrokes"),
        ("B365CH,B365CD,B36CA", "closing", "bet365"),
        ("Home Odds,Draw Odds,Away Odds", "early", "bookmaker"),
        ("1,X,2", "early", "bookmaker"),
        ("home_close,draw_close,away_close", "closing", "bookmaker"),
        ("William Hill Home,William Hill Draw,William Hill Away", "early", "william-hill"),
    ],
)
def test_price_columns(priced, names, moment, bookmaker):
    matches = priced(f"{names}={SET}")
    assert getattr(matches, moment).odds(bookmaker).tolist() == [[2.1, 3.4, 3.6]]
    assert not getattr(matches, "closing" if moment == "early" else "early").books


def test_each_quote_carries_its_line(priced):
    matches = priced(
        'BbAH,BbAHh,BbAvAHH,BbAvAHA=20,"-0.5,-1",1.9,1.95',
        "GBAHH,GBAHA,GBAH=1.7,2.1,-0.5",
        "AHCh,PCAHH,PCAHA=-1,2,1.9",
        "P>2.5,P<2.5=1.8,2.1",
    )
    assert matches.early.quote("average", "handicap").tolist() == [[1.9, 1.95, -0.75]]
    assert matches.early.quote("gamebookers", "handicap").tolist() == [[1.7, 2.1, -0.5]]
    assert matches.closing.quote("pinnacle", "handicap").tolist() == [[2, 1.9, -1]]
    assert matches.early.quote("pinnacle", "totals").tolist() == [[1.8, 2.1, 2.5]]


@pytest.mark.parametrize("line", ["-0.2", "", "225"])
def test_no_handicap_without_a_real_line(priced, line):
    matches = priced(f"AHh,B365AHH,B365AHA={line},1.9,1.95")
    assert not matches.early.books
    assert any("there is no line" in note.reason for note in matches.notes)


def test_extra_leagues_results_hold_closing_prices_and_their_fixtures_early_ones(read):
    results = read(f"Country,League,Season,Date,Home,Away,HG,AG,PH,PD,PA\nJapan, J1,2012,10/03/2012,A,B,1,0,{SET}")
    fixtures = read(f"Country,League,Date,Home,Away,PH,PD,PA\nJapan,J1,10/03/2012,A,B,{SET}")
    assert (results.league[0], results.country[0], str(results.date[0])) == ("JPN", "Japan", "2012-03-10")
    assert results.closing.odds("pinnacle").tolist() == fixtures.early.odds("pinnacle").tolist() == [[2.1, 3.4, 3.6]]
    assert not results.early.books
    assert not fixtures.closing.books


def test_unknown_price_columns_are_reported_and_can_be_mapped(priced):
    assert [note.reason[:3] for note in priced(f"ZZH,ZZD,ZZA={SET}").notes] == ["ZZA", "ZZD", "ZZH"]
    columns = {f"zed_bet_{side}_odds": f"ZZ{side[0]}" for side in ("home", "draw", "away")}
    assert priced(f"ZZH,ZZD,ZZA={SET}", columns=columns).early.odds("zed-bet").tolist() == [[2.1, 3.4, 3.6]]


@pytest.mark.parametrize(("odds_format", "written"), [("fractional", "Evens,5/2,3"), ("american", "-100,+250,300")])
def test_other_odds_formats(priced, odds_format, written):
    columns = f"B365H,B365D,B365A={written}", f"BWH,BWD,BWA={written.replace('Evens', '1/1')}"
    assert priced(*columns, odds_format=odds_format).early.odds("bet365").tolist() == [[2, 3.5, 4]]
    with pytest.raises(SimulatorError, match=f"data.odds_format: {odds_format}"):
        priced(*columns)
    with pytest.raises(SimulatorError, match="odds_format: decimal"):
        priced(f"B365H,B365D,B365A={SET}", odds_format=odds_format)


OWN = 'Day,Hosts,Guests,Final,O,U,Crowd,Travel km,Remark\n2023-08-11,A,B,2:1,1.8,2,"12,345",80.5,wet\n'
MAPPING = {"date": "Day", "home": "hosts", "away": "Guests", "score": "Final"}


def test_a_users_own_table(read):
    columns = MAPPING | {"over_2.5_close": "O", "under_2.5_close": "U"}
    matches = read(OWN, "liga-2023 (2).csv", columns=columns, known_before="travel km")
    assert (matches.league[0], matches.country[0], matches.home_goals[0], matches.away_goals[0]) == ("liga", "", 2, 1)
    assert matches.closing.quote("bookmaker", "totals").tolist() == [[1.8, 2, 2.5]]
    np.testing.assert_equal((matches.stats, matches.extra), ({"Crowd": [12345]}, {"travel km": [80.5]}))


def test_a_sheets_decimal_mark_tells_what_a_thousand_is(read):
    matches = read("date;home;away;score;crowd;rating;wind\n2023-08-11;A;B;1-0;12.345;1,234;2,5")
    np.testing.assert_equal(matches.stats, {"crowd": [12345], "rating": [1.234], "wind": [2.5]})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": MAPPING | {"home_gaols": "O"}}, "Did you mean 'home_goals'"),
        ({"columns": MAPPING | {"home_shots": "Crwd"}}, "no file has a column 'Crwd'. Did you mean 'Crowd'"),
        ({"columns": MAPPING, "known_before": ["Travel"]}, "known_before: no file has a column"),
        *(({"columns": MAPPING, "known_before": [name]}, "already names") for name in ("Final", "HS", "PSCH", "HR")),
    ],
)
def test_a_faulty_mapping(read, options, message):
    with pytest.raises(SimulatorError, match=message):
        read(OWN.replace("Remark", "Remark,HS,PSCH,HR") if "already" in message else OWN, **options)


def test_one_league_name_in_two_countries(read):
    matches = read("date,country,league,home,away\n2023-08-11,Italy,Serie A,A,B\n2023-08-11,Brazil,Serie A,C,D")
    assert matches.league.tolist() == ["Brazil Serie A", "Italy Serie A"]
