import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.utils.estimator_checks import check_estimator

from simulator_plugins.fuzzy.consequents import RIDGES, SHARED, NormalEquations, penalty, terms_of
from simulator_plugins.fuzzy.estimator import TskRegressor
from simulator_plugins.fuzzy.options import FuzzyOptions
from simulator_plugins.fuzzy.shapes import SHAPES
from simulator_plugins.fuzzy.system import RuleSystem


def surface(rows, noise=0.1):
    rng = np.random.default_rng(0)
    x = rng.uniform(-1.7, 1.7, size=(rows, 2))
    return x, np.sin(2 * x[:, 0] + 1) + x[:, 0] * np.tanh(3 * x[:, 1]) + noise * rng.normal(size=rows)


def regression(rows):
    x, y = surface(rows, noise=1)
    weights, terms = RuleSystem(x, y, FuzzyOptions(epochs=0), 1).premises.weights(x.T), terms_of(x.T, 1)
    return NormalEquations.of(weights, terms, y), np.array([w * t for w in weights for t in terms]).T, y


def test_consequents_equal_least_squares_with_the_penalty_as_extra_rows():
    equations, design, y = regression(5000)
    rules = equations.shape[0]
    mean = np.tile(np.eye(3), rules) / rules
    extra = np.sqrt(7) * np.vstack([np.eye(3 * rules) - np.tile(mean, (rules, 1)), np.sqrt(SHARED) * mean[1:]])
    expected = np.linalg.lstsq(np.vstack([design, extra]), np.append(y, np.zeros(len(extra))))[0]
    assert equations.solve(7).ravel() == pytest.approx(expected)


def test_the_chosen_ridge_makes_the_targets_likeliest():
    equations, design, y = regression(120)
    contrasts = np.linalg.svd(np.ones((1, 120)))[2][1:]  # blind to the common constant, which has no prior
    design, z = contrasts @ design, contrasts @ y

    def likelihood(ridge):
        shape = np.eye(119) + design @ np.linalg.pinv(ridge * penalty(*equations.shape), 1e-10) @ design.T
        return multivariate_normal(cov=shape * (z @ np.linalg.solve(shape, z)) / 119).logpdf(z)

    assert RIDGES[0] < equations.likeliest_ridge(y) == max(RIDGES, key=likelihood) < RIDGES[-1]


@pytest.mark.parametrize("order", [0, 1])
@pytest.mark.parametrize("membership", SHAPES)
def test_resolving_equals_solving(membership, order):
    x, y = surface(1200)
    rolling, afresh = (RuleSystem(x[:100], y[:100], FuzzyOptions(membership=membership), order) for _ in range(2))
    rolling.solve(x[:100], y[:100])
    stop = 100
    for new in [10, 1, 0, 60, 25, 9, *[10] * 30, 200, 7, 150, 3]:
        stop += new
        window = slice(max(stop - 200, 0), stop)
        rolling.resolve(x[window], y[window], new)
        afresh.solve(x[window], y[window])
        assert rolling.predict(x) == pytest.approx(afresh.predict(x), abs=1e-8)


@pytest.mark.parametrize("kind", ["grid", "subtractive"])
@pytest.mark.parametrize("membership", SHAPES)
def test_hybrid_learning_improves_on_the_first_sets(membership, kind):
    x, y = surface(900)

    def error(epochs):
        model = TskRegressor(membership=membership, partition=kind, epochs=epochs).fit(x[:600], y[:600])
        return 1 - model.score(x[600:], y[600:])

    assert error(40) < 0.8 * error(0)


def test_learning_keeps_the_epoch_that_suits_the_latest_rows():
    x, y = surface(500)
    options = FuzzyOptions(ridge=0.1)
    untrained = RuleSystem(x[:400], y[:400], FuzzyOptions(ridge=0.1, epochs=0), 1)
    untrained.solve(x[:400], y[:400])
    assert RuleSystem(x, y, options, 1).epochs > 0
    y[400:] = untrained.predict(x[400:])
    assert RuleSystem(x, y, options, 1).epochs == 0


def test_the_estimator_passes_scikit_learns_checks():
    check_estimator(TskRegressor(), on_skip=None)


@pytest.mark.parametrize("options", [{"order": 2}, {"membership": "round"}, {"partition": "grid", "sets": 100}])
def test_the_estimator_refuses_bad_parameters(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        TskRegressor(**options).fit(*surface(50))


def test_learning_stops_at_the_first_epoch_that_meets_the_error_goal():
    x, y = surface(300)

    def trained(**options):
        return TskRegressor(validation=0, ridge=0.1, **options).fit(x, y)

    errors = [np.sqrt(np.mean((trained(epochs=epochs).predict(x) - y) ** 2)) for epochs in range(6)]
    assert errors == sorted(errors, reverse=True)
    assert trained(epochs=50, error_goal=(errors[3] + errors[4]) / 2).system_.epochs == 4
