"""Tables with a row for each bookmaker, time or selection."""

import numpy as np
import pandas as pd
import pytest

import simulator
from simulator import SimulatorError
from simulator.core.quotes import Listing
from simulator.data.load import load
from simulator.data.options import DataOptions

HOUR = 3600
nan = np.nan
WIDE = "kickoff,home,away,bookmaker,quoted_at,home_odds,draw_odds,away_odds"


def timed(*lines, kickoff="2023-08-12T15:00Z"):
    """Each line is a bookmaker, an hour of the match day, and three prices."""
    cells = (line.split(" ") for line in lines)
    return "\n".join([WIDE, *(f"{kickoff},Ash,Birch,{name},2023-08-12T{time}Z,{odds}" for name, time, odds in cells)])


def standing(matches, hours, bookmaker="a", market="1x2"):
    quotes = matches.quotes[Listing(market, bookmaker)].as_of(hours * HOUR)
    return (np.c_[quotes.odds, quotes.line] if matches.markets[market].has_line else quotes.odds).tolist()


@pytest.fixture
def runners(read):
    def runners(*lines, header="market,selection,line,side,odds"):
        rows = (f"2023-08-12,Ash,Ash United,smarkets,{line}" for line in lines)
        matches = read("\n".join([f"date,home,away,bookmaker,{header}", *rows]))
        found = {key[::2]: np.c_[each.odds, each.line].tolist() for key, each in matches.quotes.items()}
        return found, [note.reason for note in matches.notes]

    return runners


def test_a_row_for_each_bookmaker(read):
    lines = ["bet365,2.00,3.40,3.80", "Pinnacle,2.15,3.50,3.60", "bwin,1.90,3.60,4.00"]
    matches = read(
        "\n".join(["date,home,away,score,bookmaker,1,X,2", *(f"2023-08-12,A,B,2-0,{each}" for each in lines)])
    )
    assert (len(matches), matches.notes) == (1, ())
    assert matches.early.odds("best").tolist() == [[2.15, 3.6, 4]]
    assert matches.early.odds("pinnacle").tolist() == [[2.15, 3.5, 3.6]]
    np.testing.assert_allclose(matches.early.odds("average"), [[6.05 / 3, 3.5, 3.8]])


def test_two_times_are_two_quotes_and_none_is_from_play(read):
    matches = read(timed("a 09:00 2,3.4,3.8", "a 14:00 1.7,3.8,4.9", "a 15:00 1.6,4,5.5", "a 15:30 1.2,6,15"))
    assert [standing(matches, hours) for hours in (7, 6, 1.5, 1, 0)] == [
        [],
        *[[[2, 3.4, 3.8]]] * 2,
        *[[[1.7, 3.8, 4.9]]] * 2,
    ]
    assert (matches.played.any(), matches.notes[0].reason) == (False, "they were quoted in play: 6 not read")


def test_a_quote_that_a_later_snapshot_lacks_is_withdrawn(read):
    text = timed(
        "a 09:00 2,3.4,3.8", "b 09:00 2,3.4,3.8", "b 12:00 2,3.4,3.8", "a 14:00 2,3.3,3.9", "b 14:00 2,3.4,3.8"
    )
    assert [standing(read(text), hours) for hours in (4, 2, 0)] == [[[2, 3.4, 3.8]], [], [[2, 3.3, 3.9]]]
    assert standing(read(text, quotes="changes"), 2) == [[2, 3.4, 3.8]]


def test_in_a_log_of_changes_a_quote_stands(read):
    text = timed("a 09:00 2,3.4,3.8", "b 10:00 2,3.4,3.8", "a 13:00 ,,", "b 14:00 2,3.3,3.9")
    assert [standing(read(text), hours) for hours in (4, 1)] == [[[2, 3.4, 3.8]], []]
    assert standing(read(text, quotes="snapshots"), 4) == []


def test_a_log_of_single_prices_and_a_line_that_moves(read):
    ticks = ["09:00,over,2.5,1.9", "09:00,under,2.5,1.9", "10:00,over,2.5,1.85", "11:00,under,2.5,2"]
    ticks += ["12:00,over,2.75,2.05", "12:01,under,2.75,1.8"]
    lines = (f"2023-08-12 15:00,A,B,a,2023-08-12 {tick}" for tick in ticks)
    matches = read("\n".join(["kickoff,home,away,bookmaker,quoted_at,selection,line,odds", *lines]))
    found = [standing(matches, hours, market="totals") for hours in (5, 4, 0)]
    assert found == [[[1.85, 1.9, 2.5]], [[1.85, 2, 2.5]], [[2.05, 1.8, 2.75]]]


def test_a_kick_off_that_is_moved_in_a_later_file(write):
    first = timed("a 09:00 2,3.4,3.8", "a 15:10 1.5,4,7")
    second = timed("a 20:00 2.1,3.4,3.5", kickoff="2023-08-13T00:00Z")
    matches = load(DataOptions(files=[write(first, "b.csv"), write(second, "a.csv")], league="X"))
    assert (len(matches), str(matches.date[0]), str(matches.kickoff[0])) == (1, "2023-08-13", "2023-08-13T00:00:00")
    assert sorted(matches.quotes[Listing("1x2", "a")].moment / HOUR) == [4, 15]


@pytest.mark.parametrize("cell", ["2023-08-12 13:00+01:00", "1691841600", "12 Aug 2023 12:00 UTC", "3h"])
def test_ways_to_write_the_time(read, cell):
    matches = read(f"{WIDE}\n2023-08-12T15:00Z,A,B,a,{cell},2,3.4,3.8")
    assert matches.quotes[Listing("1x2", "a")].moment.tolist() == [3 * HOUR]


@pytest.mark.parametrize(
    ("kickoff", "time", "reason"),
    [
        ("2023-08-12T15:00Z", "2023-08-11", "there is no usable time"),
        ("2023-08-12T15:00Z", "", "there is no usable time"),
        ("2023-08-12", "2023-08-11T09:00Z", "no kick-off time is given"),
    ],
)
def test_a_price_with_no_usable_time_is_counted(read, kickoff, time, reason):
    matches = read(f"{WIDE}\n{kickoff},A,B,a,{time},2,3.4,3.8")
    assert (matches.quotes, [note.reason for note in matches.notes]) == ({}, [f"{reason}: 3 not read"])


def test_local_kick_offs_beside_times_in_utc_need_their_zone(read):
    text = timed("a 11:00 2,3.4,3.8", "a 13:00 1.2,6,15", kickoff="2023-08-12 15:00")
    with pytest.raises(SimulatorError, match=r"data\.timezone"):
        read(text)
    assert standing(read(text, timezone="Europe/Athens"), 0) == [[2, 3.4, 3.8]]


def test_selections_by_club_and_lines_in_words(runners):
    found, notes = runners(
        *("Match Odds,Ash United,,,3.9", "1X2,The Draw,,back,3.7", "h2h,ASH,,,2.1", "1x2,Ash,,Lay,2.2"),
        *("Over/Under 2.5 Goals,Under 2.5 Goals,,,2", "totals,Over,3.5,,3", "double chance,Draw or Ash,,,1.3"),
    )
    expected = {("1x2", "back"): [[2.1, 3.7, 3.9, 0]], ("1x2", "lay"): [[2.2, nan, nan, 0]]}
    expected |= {("totals", "back"): [[nan, 2, 2.5], [3, nan, 3.5]], ("double-chance", "back"): [[1.3, nan, nan, 0]]}
    np.testing.assert_equal((found, notes), (expected, []))


@pytest.mark.parametrize("away", ["Ash United,0.5", "away,0.5", "away,-0.5", "Ash United +0.5,"])
def test_an_away_handicap_at_its_own_line_or_the_home_sides(runners, away):
    assert runners("ah,home,-0.5,,2.1", f"ah,{away},,1.9") == ({("handicap", "back"): [[2.1, 1.9, -0.5]]}, [])


def test_what_cannot_be_told_is_counted_and_never_guessed(runners):
    found, notes = runners(
        "corners,Over,9.5,,2", "corners,Under,9.5,,2", "1x2,Ash Utd,,,2", "totals,Over,,,2", ",Ash,-1,,3"
    )
    assert not found
    assert notes == [
        "'corners' is no market that the simulator offers: 2 not read",
        "'home utd' names neither club, nor any other selection of 1x2: 1 not read",
        "a totals price has no line in quarter goals: 1 not read",
        "1x2 has no lines. Name the market of a price at -1: 1 not read",
    ]


def test_two_prices_for_one_selection_are_refused(runners):
    with pytest.raises(SimulatorError, match=r"line 2: smarkets has two 1x2 prices .* quoted_at"):
        runners("1x2,Ash,,,2.1", "1x2,Ash,,,2.3")


@pytest.mark.parametrize(
    ("back", "lay", "kept"),
    [(1.01, 1000, []), (2.2, 2.1, []), (2.1, 1000, ["back"]), (1.01, 2.1, ["lay"]), (2.1, 2.2, ["back", "lay"])],
)
def test_an_exchanges_empty_or_crossed_book_is_no_price(runners, back, lay, kept):
    found, _ = runners(f"Ash,{back},{lay}", header="selection,back_odds,lay_odds")
    assert [side for _, side in found] == kept


def test_a_lay_price_that_is_far_too_short_is_set_aside(priced):
    headings = "smarkets_home_lay,smarkets_draw_lay,smarkets_away_lay"
    matches = priced("B365H,B365D,B365A=1.5,4.2,6.5", f"{headings}=1.6,30,1.75")
    np.testing.assert_equal(matches.quotes[Listing("1x2", "smarkets", "lay")].odds, [[1.6, 30, nan]])


def test_overs_alone_must_fit_the_next_line(priced):
    quotes = priced("over_0.5_odds,over_1.5_odds,over_2.5_odds=1.06,1.3,19.5").quotes
    assert quotes[Listing("totals", "bookmaker")].line.tolist() == [0.5, 1.5]


def test_a_shuffled_log_against_merge_asof(read):
    rng = np.random.default_rng(0)
    log = pd.MultiIndex.from_product([range(5), list("abcd"), range(30)], names=["home", "bookmaker", "n"]).to_frame(
        index=False
    )
    log["kickoff"] = pd.Timestamp("2023-08-12 15:00") + pd.to_timedelta(log["home"], "D")
    log["quoted_at"] = log["kickoff"] - pd.to_timedelta(rng.permutation(600) * 307 - 9000, "s")
    log = log.assign(home=log["home"].map("H{}".format), away="A", home_odds=rng.uniform(2, 2.1, 600).round(3))
    log = log.assign(draw_odds=3.4, away_odds=3.6).drop(columns="n")
    long = log.melt(list(log.columns[:5]), var_name="selection", value_name="odds").replace("_odds", "", regex=True)
    matches = read(long.sample(frac=1, random_state=1).to_csv(index=False))
    for hours in (24, 1):
        asked = log.drop_duplicates(["home", "bookmaker"]).assign(
            quoted_at=lambda each, h=hours: each["kickoff"] - pd.Timedelta(hours=h)
        )
        left, right = asked[["home", "bookmaker", "quoted_at"]].sort_values("quoted_at"), log.sort_values("quoted_at")
        expected = pd.merge_asof(left, right, on="quoted_at", by=["home", "bookmaker"]).pivot(
            index="home", columns="bookmaker", values="home_odds"
        )
        np.testing.assert_array_equal(
            np.c_[*(matches.prices(hours * HOUR).odds(name)[:, 0] for name in "abcd")], expected
        )


def test_a_club_in_another_case_does_not_split_a_set(read):
    lines = "2023-08-12,ASH ,Birch,home,2.1", "2023-08-12,Ash,Birch,draw,3.4", "2023-08-12,Ash,Birch,away,3.6"
    assert read("\n".join(["date,home,away,selection,odds", *lines])).early.odds("best").tolist() == [[2.1, 3.4, 3.6]]


def test_a_score_in_only_one_row_does_not_split_a_set(read):
    lines = "2023-08-12,A,B,1-0,home,2.1", "2023-08-12,A,B,,draw,3.4", "2023-08-12,A,B,,away,3.6"
    matches = read("\n".join(["date,home,away,score,selection,odds", *lines]))
    assert (matches.played.tolist(), matches.early.odds("best").tolist()) == ([True], [[2.1, 3.4, 3.6]])


def test_such_headings_in_a_table_with_a_row_for_each_match_change_no_price(priced):
    matches = priced("B365H,B365D,B365A=2.1,3.4,3.6", "bookmaker,market,timestamp,line=bwin,soccer,2024-01-01 09:00,7")
    assert (matches.early.odds("bet365").tolist(), list(matches.stats)) == ([[2.1, 3.4, 3.6]], ["line"])


@pytest.mark.parametrize(
    ("heading", "usual", "other", "reason"),
    [
        ("period", "FT", "1H", "the period '1H' is not the whole match"),
        ("Period", "0", "1", "the period '1' is not the whole match"),
        ("period", "", "FirstHalf", "the period 'FirstHalf' is not the whole match"),
        ("inplay", "False", "True", "they were quoted in play"),
        ("is_live", "0", "1", "they were quoted in play"),
    ],
)
def test_a_price_for_a_half_or_marked_as_in_play_is_not_read(read, heading, usual, other, reason):
    text = timed(f"a 09:00 2,3.4,3.8,{usual}", f"a 14:00 2.7,2.1,4.6,{other}").replace(WIDE, f"{WIDE},{heading}")
    matches = read(text)
    assert standing(matches, 0) == [[2, 3.4, 3.8]]
    assert [note.reason for note in matches.notes] == [f"{reason}: 3 not read"]


def test_a_period_of_the_season_is_not_one_of_the_match(read):
    matches = read(timed("a 09:00 2,3.4,3.8,Apertura").replace(WIDE, f"{WIDE},period"))
    assert standing(matches, 0) == [[2, 3.4, 3.8]]


def bet_on(path, **betting):
    return simulator.run({"betting": {"at": "1h", **betting}, "strategies": {"s": {"pick": "home"}}}, data=path)


@pytest.mark.parametrize(("written", "name"), [("Matchbook Exchange", "matchbook"), ("kalshi", "kalshi")])
def test_an_exchange_charges_commission_and_is_not_among_the_best(write, written, name):
    text = timed("bet365 09:00 2,3.4,3.8,1-0", "? 09:00 2.1,3.6,4,1-0").replace(WIDE, f"{WIDE},score")
    path = write(text.replace("?", written))
    assert [bet_on(path, odds=odds).bets["profit"].sum() for odds in ("best", name)] == [10, 10.45]


def test_a_postponed_match_with_its_score_under_both_dates_is_pointed_out(write):
    first = timed("bet365 09:00 2,3.4,3.8,1-0").replace(WIDE, f"{WIDE},score")
    second = "2023-08-22T15:00Z,Ash,Birch,bet365,2023-08-22T09:00Z,2.1,3.4,3.6,1-0"
    assert "if it was postponed" in " ".join(bet_on(write(f"{first}\n{second}")).warnings)


def test_the_error_for_no_prices_says_why_they_were_not_read(write):
    with pytest.raises(SimulatorError, match="line 2, there is no usable time: 3 not read"):
        bet_on(write(f"{WIDE},score\n2023-08-12T15:00Z,A,B,bet365,2023-08-11,2,3.4,3.8,1-0"))


def test_bets_that_are_left_out_for_how_a_match_went_are_warned_of(write):
    header = "date,home,away,score,home_odds,draw_odds,away_odds,over_2.5_odds,under_2.5_odds"
    path = write(f"{header}\n2023-08-12,A,B,2-1 aet,2,3.4,3.8,1.9,1.9\n2023-08-12,C,D,1-0,2,3.4,3.8,1.9,1.9")
    assert "1 match whose bets on goals are void" in " ".join(bet_on(path, at="early").warnings)


def test_a_heading_that_says_utc_names_the_zone(read):
    lines = (f"2023-08-12 15:00,A,B,a,2023-08-12 {time},2,3.4,3.8" for time in ("10:00", "11:30"))
    text = "\n".join([WIDE.replace("kickoff", "kickoff_utc"), *lines])
    with pytest.raises(SimulatorError, match="the times in kickoff_utc name their zone"):
        read(text)
    assert read(text, timezone="America/New_York").quotes[Listing("1x2", "a")].moment.tolist() == [HOUR]


@pytest.mark.parametrize("names", [("home", "away"), ("Ash", "Ash United")])
@pytest.mark.parametrize("sign", [1, -1])
def test_where_both_readings_complete_a_ladder_of_handicaps_its_prices_decide(runners, names, sign):
    ladder = [[2.3, 1.7, -0.25], [1.7, 2.3, 0.25]]
    home = (f"handicap,{names[0]},{line},back,{odds}" for odds, _, line in ladder)
    away = (f"handicap,{names[1]},{sign * line},back,{odds}" for _, odds, line in ladder)
    assert runners(*home, *away) == ({("handicap", "back"): ladder}, [])


def test_a_handicap_with_a_large_margin_is_read_so_as_to_complete_its_set(runners):
    found, notes = runners("handicap,home,-0.5,back,1.75", "handicap,away,0.5,back,1.8")
    assert (found, notes) == ({("handicap", "back"): [[1.75, 1.8, -0.5]]}, [])
