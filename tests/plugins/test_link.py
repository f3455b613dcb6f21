import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import simulator
from simulator_plugins import Regressor
from simulator_plugins.link import Calibration, OrderedLogit


def test_the_ordered_logit_agrees_with_a_general_optimiser():
    random = np.random.default_rng(0)
    score = random.normal(0.3, 0.7, 3000)
    outcome = 2 - np.digitize(1.2 * score + random.logistic(size=3000), [-0.5, 0.6])
    link = OrderedLogit()
    link.fit(score, outcome)

    def chances(theta):
        away, not_home = expit(theta[1:, None] - theta[0] * (score - score.mean()) / score.std())
        return np.column_stack([1 - not_home, not_home - away, away])

    def loss(theta):
        off = theta - link.PRIOR
        return -np.log(chances(theta)[np.arange(3000), outcome]).sum() + off @ link.PRECISION @ off / 2

    best = minimize(loss, link.PRIOR, method="Nelder-Mead", tol=1e-8).x
    assert link.probabilities(score) == pytest.approx(chances(best), abs=3e-4)


@pytest.mark.parametrize("outcome", [[0] * 40, [0, 2] * 20, [1] * 40])
def test_a_lopsided_sample_still_gives_sane_probabilities(outcome):
    link = OrderedLogit()
    link.fit(np.linspace(-1, 1, 40), np.array(outcome))
    chances = link.probabilities(np.array([-50, 0, 50]))
    assert chances.min() > 0 and chances.sum(axis=1) == pytest.approx(1) and chances[1].max() < 0.85


def test_calibration_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    supports = random.uniform(-2, 2, size=(20_000, 3))
    outcome = (supports * [0.8, 0.2, 0.5] + random.gumbel(size=supports.shape)).argmax(axis=1)
    calibration = Calibration()
    calibration.fit(supports, outcome)
    expected = LogisticRegression(C=1e6).fit(supports, outcome).predict_proba(supports)
    assert calibration.probabilities(supports) == pytest.approx(expected, abs=0.01)


def test_a_model_that_memorises_is_not_overconfident_since_the_link_learns_out_of_sample():
    model = {
        "type": "sklearn",
        "estimator": "sklearn.neighbors.KNeighborsRegressor",
        "params": {"n_neighbors": 1},
        "refit": "season",
    }
    run = simulator.run(
        {
            "data": {"synthetic": {"seasons": 3}},
            "betting": {"warmup": 0, "seasons": 2017},
            "models": {"m": model, "b": "base-rates"},
        }
    )
    assert run.forecasts["p_home"].between(0.1, 0.8).all()
    assert run.scores.loc["m", "log_loss"] < run.scores.loc["b", "log_loss"] + 0.03


def test_a_hold_out_copy_that_is_far_flatter_than_the_model_does_not_make_it_overconfident():
    class Steepening(Regressor):
        thin_slope: float

        def solve(self, x, y):
            self.slope = 1 if len(y) > 700 else self.thin_slope

        def scores(self, x):
            return self.slope * x[:, 0]

    models = {"flat": {"type": Steepening, "thin_slope": 1e-4}, "even": {"type": Steepening, "thin_slope": 1}}
    run = simulator.run(
        {"data": {"synthetic": {"seasons": 3}}, "betting": {"warmup": 0, "seasons": 2017}, "models": models}
    )
    assert run.scores.loc["flat", "log_loss"] == pytest.approx(run.scores.loc["even", "log_loss"], abs=1e-3)
