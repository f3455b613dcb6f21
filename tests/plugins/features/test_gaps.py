"""Values that are not known, and clubs and leagues that were away."""

from importlib import import_module
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import simulator
from simulator import FeatureSet, Model, SimulatorError

TEAMS = "ABCDEFGHIJKL"


@pytest.fixture
def rated(league):
    """Five seasons of 132 matches, with a telling column that starts in the third."""
    matches = pd.concat([league(year, TEAMS) for year in range(2010, 2015)], ignore_index=True)
    lead = matches["AwayTeam"].map(ord) - matches["HomeTeam"].map(ord)
    return matches.assign(rating=(60.0 + lead).where(matches["Season"] >= 2012))


def forecasts(matches, model, seasons="2011-2014"):
    scenario = {"data": {"known_before": "rating"}, "betting": {"seasons": seasons}, "models": {"m": model}}
    found = simulator.run(scenario, data=matches, cache=False).forecasts
    return found[found["forecaster"] == "m"]


def test_seasons_without_a_column_change_nothing(rated):
    model = {"type": "logistic", "features": "rating"}
    whole, late = forecasts(rated, model), forecasts(rated[rated["Season"] >= 2012], model, "2012-2014")
    assert len(whole) == len(late) > 264
    np.testing.assert_allclose(whole.filter(like="p_"), late.filter(like="p_"))


def test_a_model_never_sees_a_blank_and_its_window_is_full(rated):
    rated.loc[::7, "rating"] = np.nan
    sizes = []

    class Strict(Model):
        min_history: ClassVar[int] = 30

        def fit(self, history):
            assert np.isfinite(history.features).all()
            self.ids = history.id.tolist()
            sizes.append(len(history))

        def update(self, history, new):
            assert (self.ids + new.id.tolist())[-len(history) :] == history.id.tolist()
            self.fit(history)

        def predict(self, fixtures):
            assert len(fixtures) and np.isfinite(fixtures.features).all()
            return [[0.4, 0.3, 0.3]] * len(fixtures)

    found = forecasts(rated, {"type": Strict, "features": "rating", "window": 100})
    assert 30 <= sizes[0] < 36 and sizes == sorted(sizes) and sizes[-1] == 100
    assert (found["season"] == 2014).sum() == rated["rating"][rated["Season"] == 2014].count()


def test_select_passes_over_a_feature_until_most_matches_have_it(rated):
    model = {"type": "logistic", "features": ["rating", "home_rest_days"], "window": 200}
    found = forecasts(rated, model | {"select": {"by": "gain-ratio", "top": 1}})
    assert len(found) == 4 * 132
    spread = found.groupby("season")["p_home"].std()
    assert spread[2014] > 3 * spread[2012]


def test_nan_is_an_error_unless_the_set_allows_it(rated):
    class Blank(FeatureSet):
        def read(self, fixtures):
            return {"blank": np.full(len(fixtures), np.nan)}

    class Allowed(Blank):
        allows_missing = True

    scenario = {"models": {"m": {"type": "logistic", "features": "mine"}}}
    with pytest.raises(SimulatorError, match="allows_missing"):
        simulator.features(scenario | {"features": {"mine": {"type": Blank}}}, data=rated)
    assert simulator.features(scenario | {"features": {"mine": {"type": Allowed}}}, data=rated)["blank"].isna().all()


def test_the_exported_features_leave_a_blank_blank(rated, command, tmp_path):
    rated.to_csv("E0.csv", index=False)
    (tmp_path / "s.yaml").write_text("data: {files: E0.csv, known_before: rating}\nmodels: {m: {type: logistic}}")
    assert command("features", "s.yaml", "--out", "f.csv").status == 0
    assert (pd.read_csv("f.csv", keep_default_na=False)["rating"] == "").sum() == 264


def test_a_match_with_no_price_has_no_price_features(games, read):
    matches = games(("2010-08-07", "A", "B", 1, 0), ("2010-08-14", "A", "B", 0, 0))
    found = read(matches.assign(B365H=[np.nan, 2], B365D=[np.nan, 3.4], B365A=[np.nan, 3.8]), ask="prices")
    assert found["price_quoted"].tolist() == [0, 1]
    assert found["price_home_average"].isna().tolist() == found["price_lean"].isna().tolist() == [True, False]


def first_match(found, club, season):
    """The club's own features. Two clubs' meetings are never forgotten, so those are left out."""
    match = found[(found["season"] == season) & ((found["home"] == club) | (found["away"] == club))].iloc[0]
    side = "home" if match["home"] == club else "away"
    return match.filter(regex=f"^{side}_(?!h2h)").rename(lambda name: name[5:]).astype(float)


def test_a_club_that_returns_is_like_one_never_seen(league, read):
    relegated = league(2010, "ABCDEFGJ", gap=0.3)
    found = {
        club: first_match(read(relegated, league(2011), league(2012, f"ABCDEFG{club}")), club, 2012) for club in "IJ"
    }
    assert found["J"]["losing_streak"] == 0
    assert found["J"].to_dict() == approx(found["I"].to_dict(), nan_ok=True)


def test_a_league_starts_afresh_after_a_missing_season(league, read):
    after_gap, alone = (first_match(read(*before, league(2012)), "A", 2012) for before in ([league(2010)], []))
    assert after_gap.drop("edge").to_dict() == approx(alone.drop("edge").to_dict(), nan_ok=True)


def test_a_streak_goes_on_over_a_summer_and_into_another_division(games, read):
    top = games(("2011-05-07", "A", "B", 0, 1))
    lower = games(("2011-08-13", "A", "C", 0, 1)).assign(Div="E1", Season=2011)
    assert read(top, lower)["home_losing_streak"].tolist() == [0, 1]


def test_rest_is_not_counted_from_an_earlier_rounds_postponed_match(games, read):
    found = read(
        games(("2010-08-07", "A", "B", 1, 0), ("2010-08-11", "A", "C", None, None), ("2010-08-14", "A", "B", 0, 0))
    )
    assert found["home_rest_days"].tolist() == [14, 4, 7]


@pytest.mark.parametrize("name", ["form", "shots", "ratings", "strength", "table", "motivation", "columns"])
def test_a_round_can_be_read_date_by_date(league, name):
    matches = pd.concat([league(2010), league(2011, "ABCDEFGZ")], ignore_index=True)
    # Every second round moves to the Monday after the one before it.
    week = matches.groupby("Season")["Date"].rank(method="dense")
    matches["Date"] = pd.to_datetime(matches["Date"]) - pd.to_timedelta(5 * (week % 2 == 0), "D")
    plain = getattr(import_module(f"simulator_plugins.features.{name}"), name.title())

    class ByDate(plain):
        def read(self, fixtures):
            parts = [plain.read(self, fixtures[fixtures.date == date]) for date in np.unique(fixtures.date)]
            return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}

    at_once, by_date = (
        simulator.features({"features": {name: {"type": each}}, "models": {"m": {"type": "logistic"}}}, data=matches)
        for each in (plain, ByDate)
    )
    assert (by_date["home_rest_days"] == 2).sum() == len(matches) / 2
    pd.testing.assert_frame_equal(by_date, at_once)


def test_a_published_rating_that_starts_late(shared):
    matches = pd.concat(pd.read_csv(shared / f"data/football-data/{year}{year + 1}/E0.csv") for year in range(14, 19))
    matches = matches.dropna(subset="HomeTeam")
    names = pd.read_csv(shared / "data/sources/names/key_to_football_data.csv").query("source == 'fivethirtyeight'")
    spelling = dict(zip(names["name"], names["football_data_name"], strict=True))
    spi = pd.read_csv(shared / "data/sources/fivethirtyeight/spi_played_union.csv")
    spi = spi.assign(day=pd.to_datetime(spi["date"]), HomeTeam=spi["team1"].map(spelling)).dropna(subset="HomeTeam")
    matches["day"] = pd.to_datetime(matches["Date"], dayfirst=True, format="mixed")
    matches = matches.merge(spi[["day", "HomeTeam", "spi1", "spi2"]], how="left").drop(columns="day")
    scenario = {
        "data": {"known_before": ["spi1", "spi2"]},
        "betting": {"seasons": "2016-2018"},
        "models": {"spi": {"type": "logistic", "features": ["spi1", "spi2"]}},
    }
    assert simulator.run(scenario, data=matches).scores.loc["spi", "rps"] == approx(0.19, abs=0.005)


def test_a_real_club_returns_with_no_streak(shared):
    files = [shared / f"data/football-data/{season}/E0.csv" for season in ("1920", "2021", "2122")]
    found = simulator.features({"models": {"m": {"type": "logistic"}}}, data=files)
    assert first_match(found, "Norwich", 2021)["losing_streak"] == 0
