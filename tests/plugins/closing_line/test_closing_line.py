import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import Ridge

import simulator
from simulator_plugins.closing_line.drift import DriftRegressor

MODELS = {"line": {"type": "closing-line"}, "early": {"type": "market"}}
P = ["p_home", "p_draw", "p_away"]


def run(edge=0.08, **more):
    data = {"synthetic": {"leagues": 2, "seasons": 3, "edge": edge}}
    return simulator.run({"data": data, "betting": {"seasons": 2017, "warmup": 0}, "models": MODELS} | more)


def said(result, name):
    return result.forecasts.query("forecaster == @name")[P].to_numpy()


def test_it_learns_a_planted_move_and_prices_every_market():
    value = {"forecast": "line", "odds": "best", "markets": ["1x2", "totals", "handicap"], "pick": "value"}
    result = run(strategies={"value": value})
    close = result.matches[["close_home", "close_draw", "close_away"]].to_numpy()
    line, early = (said(result, name) - close for name in MODELS)
    assert early[:, 0].mean() < -0.01 and abs(line[:, 0].mean()) < 0.003
    assert (line**2).mean() < 0.8 * (early**2).mean()
    assert set(result.bets["market"]) == {"1x2", "totals", "handicap"} and result.summary["clv"]["value"] > 0


def test_it_still_learns_without_the_sharpest_bookmaker():
    result = run(features={"prices": {"ignore": "pinnacle"}})
    assert said(result, "line")[:, 0].mean() == approx(result.matches["close_home"].mean(), abs=0.003)


def test_the_reference_for_clv_changes_no_forecast():
    other = run(betting={"seasons": 2017, "warmup": 0, "closing": "average"})
    assert np.array_equal(said(run(), "line"), said(other, "line"))


def test_with_no_closing_prices_it_is_the_price_on_offer_and_abstains_without_one():
    days = pd.date_range("2010-08-07", periods=4, freq="7D").astype(str)
    matches = pd.DataFrame({"Div": "E0", "Date": days, "HomeTeam": "A", "AwayTeam": "B", "FTHG": 1, "FTAG": 0})
    matches = matches.assign(B365H=[2.7, 2.7, np.nan, 2.7], B365D=2.3, B365A=4.4)
    result = simulator.run({"models": MODELS}, data=matches)
    assert said(result, "line") == approx(np.tile([0.35917110, 0.42373075, 0.21709815], (2, 1)))


def test_select_is_refused():
    with pytest.raises(simulator.SimulatorError, match="takes no `select`"):
        run(models={"line": {"type": "closing-line", "select": {"by": "info-gain"}}})


def test_a_move_is_ridge_regression_that_never_extrapolates():
    random = np.random.default_rng(0)
    x = random.normal(size=(400, 4))
    moves = x @ [1, -1, 0.5, 0] + random.normal(size=400)
    move, z = DriftRegressor(x[:, :2], x[:, 2:], moves, 50, 0), (x - x.mean(axis=0)) / x.std(axis=0)
    expected = Ridge(50, fit_intercept=False).fit(z, moves).predict(z) + moves.sum() / 450
    assert move.predict(x[:, :2], x[:, 2:]) == approx(expected)
    wild, highest = np.full((1, 2), 1e6), x.max(axis=0, keepdims=True)
    assert move.predict(wild, wild) == approx(move.predict(highest[:, :2], highest[:, 2:]))


def test_trees_learn_what_the_ridge_leaves():
    x = np.random.default_rng(0).normal(size=(5000, 2))
    moves = np.abs(x[:, 0])
    errors = [np.std(DriftRegressor(x, x[:, :0], moves, 50, trees).predict(x, x[:, :0]) - moves) for trees in (0, 60)]
    assert errors[1] < errors[0] / 2
