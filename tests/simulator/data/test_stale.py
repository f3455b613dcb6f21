"""Football-Data's Pinnacle prices from 23 July 2025."""

import json

import pandas as pd
import pytest

import simulator

BET365 = {"B365H": 2.0, "B365D": 3.4, "B365A": 3.8}
PINNACLE = {
    f"PS{moment}{side}": price for moment in ("", "C") for side, price in zip("HDA", (2.2, 3.4, 3.6), strict=True)
}


@pytest.fixture
def table():
    dates = ["2025-07-22", "2025-07-23", "2025-08-02"]
    matches = {"Div": "X", "Date": dates, "HomeTeam": list("ACE"), "AwayTeam": list("BDF"), "FTHG": 1, "FTAG": 0}
    return pd.DataFrame(matches | BET365 | PINNACLE)


def backing_home(odds, **betting):
    return {"betting": {"odds": odds, **betting}, "strategies": {"home": {"pick": "home"}}}


@pytest.mark.parametrize(
    ("odds", "at", "struck"),
    [
        ("pinnacle", "early", [2.2]),
        ("pinnacle", "close", [2.2]),
        ("best", "early", [2.2, 2, 2]),
        ("average", "early", [2.1, 2, 2]),
    ],
)
def test_they_are_not_offered(table, odds, at, struck):
    assert simulator.run(backing_home(odds, at=at), data=table).bets["odds"].tolist() == pytest.approx(struck)


def test_a_file_gets_one_note(table, command):
    table.to_csv("X.csv", index=False)
    [note] = json.loads(command("data", "X.csv", "--json").out)["notes"]
    assert note["kind"] == "stale" and "23 July 2025" in note["reason"]


def test_a_fixture_list_loses_them_too(table):
    fixtures = table[2:].drop(columns=["FTHG", "FTAG"])
    assert simulator.predict(backing_home("best"), fixtures, data=table[:1]).slip["odds"].min() == 2


@pytest.mark.parametrize(
    "renamed", [{"Div": "league"}, {"PSH": "pinnacle_home", "PSD": "pinnacle_draw", "PSA": "pinnacle_away"}]
)
def test_a_users_own_pinnacle_prices_are_offered_and_are_the_sharpest(table, renamed):
    table = table.rename(columns=renamed)
    assert len(simulator.run(backing_home("pinnacle"), data=table).bets) == 3
    found = simulator.features({"models": {"m": {"type": "logistic", "features": "prices"}}}, data=table)
    assert (found["price_home_sharpest"] == found["price_home_pinnacle"]).all()
