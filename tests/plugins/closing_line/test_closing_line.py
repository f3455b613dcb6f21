from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

import simulator
from simulator_plugins.closing_line.drift import DriftRegressor, Sample
from simulator_plugins.closing_line.moves import Moves
from simulator_plugins.closing_line.targets import closed_at

# With 1,500 matches to learn from, the default ridge would hold back a fifth of the planted move.
MODELS = {"line": {"type": "closing-line", "ridge": 200}, "early": {"type": "market"}}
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


def test_a_move_is_weighted_ridge_regression_that_never_extrapolates():
    random = np.random.default_rng(0)
    x, reach = random.normal(size=(400, 4)), random.choice([0.5, 1], 400)
    moves = reach * (x @ [1, -1, 0.5, 0]) + random.normal(size=400)
    drift = DriftRegressor(50, 4, 1)
    drift.learn(Sample(x[:150], reach[:150]), moves[:150, None])
    assert not drift.predict(x).any()
    drift.fade(0.5)
    drift.learn(Sample(x[150:], reach[150:]), moves[150:, None])
    weight = np.where(np.arange(400) < 150, 0.5, 1) * reach**2
    z = np.column_stack([np.ones(400), StandardScaler().fit(x, sample_weight=weight).transform(x)])
    assert drift.predict(x)[:, 0] == approx(Ridge(50, fit_intercept=False).fit(z, moves / reach, weight).predict(z))
    assert drift.predict(np.full((1, 4), 1e6)) == approx(drift.predict(x.max(axis=0, keepdims=True)))


def planted(moves_of):
    """Moves that have learned 6,000 matches, and those matches."""
    random = np.random.default_rng(0)
    x, wait = random.normal(size=(6000, 2)), random.integers(0, 4, 6000)
    closed = np.transpose(moves_of(x, wait)) + 0.05 * random.normal(size=(6000, 4))

    def inputs(rows=slice(None)):
        return SimpleNamespace(table=x[rows], plain=x[rows], wait=wait[rows], start=0, handicap_per_lean=0.8)

    moves = Moves(10, 2)
    for first in range(0, 6000, 500):
        moves.learn(inputs(slice(first, first + 500)), closed[first : first + 500])
    return moves, inputs(), closed


def test_the_wait_for_kick_off_and_the_handicaps_own_move_are_learned():
    def moves_of(x, wait):
        lean = 0.2 * x[:, 0] * np.where(wait == 0, 0.5, 1)
        return lean, 0 * lean, 0 * lean, 0.8 * lean + 0.1 * x[:, 1] * np.where(wait == 0, 0.5, 1)

    moves, inputs, _ = planted(moves_of)
    assert moves.reach[0] / moves.reach[1:] == approx([0.5] * 3, abs=0.05)
    assert np.std(moves.closing(inputs) - np.transpose(moves_of(inputs.table, inputs.wait)), axis=0).max() < 0.01


def test_trees_learn_what_the_ridge_leaves():
    moves, inputs, closed = planted(lambda x, wait: [np.abs(x[:, 0])] * 4)
    before = np.std(moves.closing(inputs) - closed)
    moves.boost(inputs, closed, 30)
    assert np.std(moves.closing(inputs) - closed) < before / 2


def test_a_line_that_moved_is_judged_where_it_was_offered():
    grid = simulator.poisson_grid(np.array([[1.9], [0.9]]))[0]
    margin, seen = np.subtract.outer(range(11), range(11)), []
    wins = [grid[margin > 0].sum(), grid[margin == 0].sum(), grid[margin < 0].sum()]
    by_two, over = grid[margin > 1].sum(), grid[np.add.outer(range(11), range(11)) > 2].sum()
    prices = dict(zip(["PSCH", "PSCD", "PSCA"], 1 / np.array(wins), strict=True)) | {"AHh": -0.5, "AHCh": -1.5}
    prices |= {"PCAHH": 1 / by_two, "PCAHA": 1 / (1 - by_two), "PC>2.5": 1 / over, "PC<2.5": 1 / (1 - over)}
    prices |= {"AvgAHH": 1.6, "AvgAHA": 2.3, "Avg>2.5": 1.9, "Avg<2.5": 1.9, "AvgH": 1.6, "AvgD": 4.2, "AvgA": 5.5}
    matches = pd.DataFrame({"Div": "E0", "Date": ["2020-09-12", "2020-09-19"], "HomeTeam": "A", "AwayTeam": "B"})

    class Spy(simulator.Model):
        def fit(self, history):
            seen.append(closed_at(history)[0])

        def predict(self, fixtures):
            return [None]

    simulator.run({"models": {"spy": Spy}}, data=matches.assign(FTHG=1, FTAG=0, **prices), cache=False)
    assert seen[0][2:] == approx(np.log([over / (1 - over), wins[0] / (1 - wins[0])]), abs=0.01)
