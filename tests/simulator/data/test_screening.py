import numpy as np
import pytest
from scipy.stats import skellam

from simulator.data.clean.prices import covering_chance

nan = np.nan
BET365, BWIN = "B365H,B365D,B365A=1.5,4.2,6.5", "BWH,BWD,BWA=1.53,4,6"


def assert_quote(matches, bookmaker, expected, market="1x2"):
    np.testing.assert_allclose(matches.early.quote(bookmaker, market)[0], expected)


@pytest.mark.parametrize("cell", ["", "0", "1", "-2", "NaN", "#REF!", "-", "inf", "1e9"])
def test_a_missing_price_leaves_the_others_if_they_can_be_checked(priced, cell):
    broken = f"WHH,WHD,WHA={cell},4,6.5"
    matches = priced(BET365, broken)
    assert_quote(matches, "william-hill", [nan, 4, 6.5])
    assert len(matches.notes) == bool(cell)
    assert not priced(broken).early.books


def test_one_price_far_below_the_others(priced):
    matches = priced("B365H,B365D,B365A=3,3.3,2.4", "BWH,BWD,BWA=3.1,3.2,2.35", "WHH,WHD,WHA=1.01,3.3,2.4")
    assert_quote(matches, "william-hill", [nan, 3.3, 2.4])
    assert_quote(matches, "average", [3.05, 9.8 / 3, 7.15 / 3])
    [note] = matches.notes
    assert (note.kind, note.line) == ("price", 2)
    assert "william-hill early 1x2 1.01" in note.reason


@pytest.mark.parametrize("best", ["5.1,4.3,7", "1.55,43,7", "1.55,4.3,70", "1.9,4.3,7"])
def test_a_typo_in_the_best_price_gives_way_to_the_bookmakers(priced, best):
    assert (priced(BET365, BWIN, f"MaxH,MaxD,MaxA={best}").early.odds("best") <= [1.55, 4.3, 7]).all()


def test_an_average_that_took_in_the_typo_goes_too(priced):
    matches = priced(BET365, BWIN, "MaxH,MaxD,MaxA=1.55,43,7", "AvgH,AvgD,AvgA=1.5,5,6.2")
    assert_quote(matches, "average", [1.5, 4.1, 6.2])


@pytest.mark.parametrize(("typo", "average"), [(1.01, 7.02), (1, 7.02), (1.01, 8.1), (85, 9.4)])
def test_an_average_that_includes_a_price_that_was_set_aside_is_taken_again(priced, typo, average):
    others = "B365H,B365D,B365A=8,5.5,1.33", "PSH,PSD,PSA=8.6,5.5,1.36", "VCH,VCD,VCA=9.5,5.25,1.33"
    others += ("WHH,WHD,WHA=8,5,1.33", "MaxH,MaxD,MaxA=9.5,5.5,1.36")
    matches = priced(*others, f"BWH,BWD,BWA={typo},5.25,1.34", f"AvgH,AvgD,AvgA={average},5.3,1.34")
    assert_quote(matches, "average", [8.525, 5.3, 1.34])
    untouched = priced(*others, f"BWH,BWD,BWA={typo},5.25,1.34", "AvgH,AvgD,AvgA=8.45,5.3,1.34")
    assert_quote(untouched, "average", [8.45, 5.3, 1.34])


def test_real_outliers_stay(priced):
    matches = priced(BET365, BWIN, "WHH,WHD,WHA=1.4,4.5,8.5", "MaxH,MaxD,MaxA=1.62,4.6,8.5")
    assert (1 / matches.early.odds("best")).sum() < 0.96
    assert matches.notes == ()


@pytest.mark.parametrize("written", ["15,4.2,6.5", "1.05,2.2,6.5"])
def test_a_lone_bookmaker_is_judged_by_its_book(priced, written):
    assert not priced(f"B365H,B365D,B365A={written}").early.books


def test_swapped_sides(priced):
    matches = priced("B365H,B365D,B365A=2.3,3.3,3.1", "BWH,BWD,BWA=2.3,3.2,3.1", "WHH,WHD,WHA=3.1,3.3,2.3")
    assert matches.early.bookmakers() == ["average", "best", "bet365", "bwin"]
    assert not priced(BET365, "BWH,BWD,BWA=6,4,1.53").early.books  # with two, nobody can tell which is right
    matches = priced("B365>2.5,B365<2.5=1.6,2.3", "P>2.5,P<2.5=2.35,1.62", "Avg>2.5,Avg<2.5=1.6,2.28")
    assert "pinnacle" not in matches.early.bookmakers("totals")


@pytest.mark.parametrize(("line", "kept"), [(-1, True), (1, False), (0, False), (-0.5, False), (-2, False)])
def test_a_handicap_line_must_fit_the_1x2_prices(priced, line, kept):
    matches = priced(BET365, f"AHh,B365AHH,B365AHA,MaxAHH,MaxAHA={line},1.87,2.03,1.92,2.08")
    assert bool(matches.early.bookmakers("handicap")) == kept


def test_the_chance_of_covering_agrees_with_the_skellam_distribution(registry):
    total = np.hypot(2.5, 1)
    margin = skellam((total + 1) / 2, (total - 1) / 2)
    chances = np.array([[margin.sf(0), margin.pmf(0), margin.cdf(-1)]])
    expected = [margin.sf(1), margin.sf(1) / (1 - margin.pmf(1)), nan]
    np.testing.assert_allclose(
        covering_chance(registry.markets["handicap"], chances.repeat(3, 0), np.array([-1.5, -1, nan])),
        expected,
        atol=0.01,
    )


def test_each_moment_is_screened_alone(priced):
    matches = priced(BET365, "PSCH,PSCD,PSCA=6.5,4.2,1.55", "BWCH,BWCD,BWCA=6,4,1.53")
    assert_quote(matches, "bet365", [1.5, 4.2, 6.5])
    assert matches.notes == ()


def test_the_best_price_leaves_out_the_exchange_and_other_lines(priced):
    matches = priced(
        BET365,
        BWIN,
        "BFEH,BFED,BFEA=1.58,4.4,7",
        "AHh,B365AHH,B365AHA,PAHH,PAHA=-1,1.85,2,1.9,1.98",
        "GBAH,GBAHH,GBAHA=-0.75,1.62,2.25",
    )
    assert_quote(matches, "best", [1.53, 4.2, 6.5])
    assert_quote(matches, "best", [1.9, 2, -1], "handicap")
    assert_quote(matches, "gamebookers", [1.62, 2.25, -0.75], "handicap")
