from math import log

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import simulator

SETS = ["prices", "past-prices"]
ODDS = {"B365": (2.2, 3.3, 3.3), "PS": (2, 4, 4), "Avg": (2.1, 3.5, 3.5), "PSC": (1.6, 4, 8)}


@pytest.fixture
def priced(games):
    odds = {book + side: price for book, three in ODDS.items() for side, price in zip("HDA", three, strict=True)}
    return games(("2010-08-07", "A", "B", 1, 0), ("2010-08-14", "A", "B", 0, 0)).assign(**odds)


def test_prices_are_margin_free_and_measured_from_the_average(priced, read):
    first = read(priced, ask=SETS, options={"prices": {"devig": "multiplicative"}}).iloc[0]
    assert first[["price_home_bet365", "price_draw_bet365", "price_home_sharpest"]].tolist() == approx(
        [3 / 7, 2 / 7, 0.5]
    )
    assert (first["price_lean"], first["price_gap_sharpest"]) == approx((log(3.5 / 2.1), log(2) - log(3.5 / 2.1)))
    assert first["price_margin_average"] == approx(1 / 2.1 + 2 / 3.5 - 1)


def test_an_ignored_bookmaker_is_not_the_sharpest(priced, read):
    found = read(priced, ask=SETS, options={"prices": {"ignore": "pinnacle"}})
    assert found.filter(like="pinnacle").columns.empty
    assert not found[["price_gap_sharpest", "price_sharpest_known"]].any(axis=None)


def test_a_close_moves_the_ratings_only_afterwards(priced, read):
    first, second = read(priced, ask=SETS).itertuples()
    assert (first.price_rating_diff, first.price_drift_diff) == (0, 0)
    assert second.home_price_rating == -second.away_price_rating > 0 and second.home_price_drift > 0


def test_price_ratings_find_the_strengths_behind_the_closing_prices(league, read):
    matches = league(teams="ABCDEF", meetings=8)
    strength = dict(zip("ABCDEF", [0.9, 0.5, 0.1, -0.2, -0.5, -0.8], strict=True))
    gap = matches["HomeTeam"].map(strength) - matches["AwayTeam"].map(strength)
    home = 0.75 / (1 + np.exp(-gap - 0.5))
    prices = {"H": 1 / home, "D": 4, "A": 1 / (0.75 - home)}
    found = read(
        matches.assign(gap=gap, **{book + side: odds for book in ("PS", "PSC") for side, odds in prices.items()}),
        ask=SETS,
    )
    slope, error = np.polyfit(found["gap"][-30:], found["price_rating_diff"][-30:], 1, full=True)[:2]
    assert slope == approx([1, 0], abs=0.05) and error < 0.01 and not found["price_drift_diff"].round(9).any()


@pytest.mark.parametrize(("pattern", "sees"), [("*_diff", False), ("*", False), ("price_*_diff", True)])
def test_a_pattern_matches_prices_only_if_it_says_so(priced, read, pattern, sees):
    assert ("price_rating_diff" in read(priced, ask=pattern)) == sees


def test_no_odds_forecasts_the_same_with_every_price_removed(league):
    matches = pd.concat([league(year, "ABCDEFGHIJKL") for year in (2010, 2011, 2012)])
    odds = {book + side: price for book in ("PS", "PSC") for side, price in zip("HDA", ODDS["PS"], strict=True)}
    panels = [
        simulator.run("no-odds", data=data, set={"betting.seasons": 2012, "strategies": {}}).forecasts
        for data in (matches, matches.assign(**odds))
    ]
    assert (panels[0]["forecaster"] == "panel").sum() == 132
    assert np.array_equal(*(each.filter(like="p_") for each in panels))
