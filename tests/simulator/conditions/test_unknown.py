"""Where models get a neutral number, `where` gets none."""

import numpy as np
import pandas as pd
import pytest

import simulator

# The earlier matches that each needs of the home team.
NEEDS = {
    "home_played": 0,
    "home_points": 0,
    "home_position": 1,
    "home_goals_for_per_game": 1,
    "home_losing_streak": 1,
    "home_rest_days": 1,
    "home_weighted_points": 1,
    "home_form_points": 6,
    "home_motivation": 4,
    "home_matches_left": 1,
    "home_shots_for": 1,
    "home_elo": 1,
    "home_goals_slow_attack": 1,
    "home_strength": 1,
    "home_price_rating": 1,
    "elo_diff": 1,
    "expected_margin": 1,
    "home_corners_for": np.inf,
    "corners_slow_total": np.inf,
    "price_over_average": np.inf,
}


def as_where_sees(table, names):
    strategies = {name: {"where": f"known({name})"} for name in names}
    return simulator.features({"strategies": strategies}, data=table)


def test_a_value_is_known_once_there_is_something_to_know(season_table):
    table = season_table(teams=8, seasons=1)
    seen = as_where_sees(table, NEEDS)
    for_models = simulator.features({"models": {"m": {"type": "logistic", "features": [*NEEDS]}}}, data=table)
    for name, matches in NEEDS.items():
        assert for_models[name].notna().all()
        pd.testing.assert_series_equal(seen[name], for_models[name].where(for_models["home_played"] >= matches))


def test_a_newcomer_has_no_streak_and_a_new_season_no_table(season_table):
    table = season_table(teams=8, seasons=2)
    second = table.index >= len(table) // 2
    table.loc[second] = table[second].replace(table["HomeTeam"][len(table) // 2], "Newcomer")
    first = as_where_sees(table, ["home_losing_streak", "home_position"]).query("season == 2016 and home_played == 0")
    assert first["home_position"].isna().all() and len(first) == 4
    assert first.loc[first["home_losing_streak"].isna(), "home"].tolist() == ["Newcomer"]


def test_a_bookmaker_with_no_quote_is_not_the_average(season_table):
    table = season_table(teams=8, seasons=1)
    table.loc[::2, ["PSH", "PSD", "PSA"]] = np.nan
    found = simulator.run({"strategies": {"s": {"pick": "home", "where": "price_home_pinnacle > 0"}}}, data=table)
    quoted = table.dropna(subset="PSH")
    assert sorted(found.bets["date"].astype(str) + found.bets["home"].astype(str)) == sorted(
        quoted["Date"] + quoted["HomeTeam"]
    )


@pytest.mark.parametrize("cache", [True, False])
def test_a_model_sees_the_same_beside_a_condition(season_table, cache):
    scenario = {"models": {"m": {"type": "logistic", "features": ["elo_diff", "position_diff"]}}}
    condition = {"strategies": {"s": {"where": "elo_diff > 0 and position_diff < 0"}}}
    alone, beside = (simulator.run(each, data=season_table(), cache=cache) for each in (scenario, scenario | condition))
    pd.testing.assert_frame_equal(alone.forecasts, beside.forecasts)
