import numpy as np
import pytest
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVR, NuSVR

from simulator import SimulatorError
from simulator_plugins.svr import gram, machine
from simulator_plugins.svr.kernel import Kernel, as_columns
from simulator_plugins.svr.machine import Machine

FORMS = [{"epsilon": 0.3}, {"nu": 0.6}]
RBF = Kernel("rbf", 0.05)


def matches(count, inputs=6, seed=0):
    rng = np.random.default_rng(seed)
    edge = rng.normal(size=count)
    x = 0.7 * edge[:, None] + 0.7 * rng.normal(size=(count, inputs))
    return x, (rng.poisson(np.exp(0.35 + 0.3 * edge)) - rng.poisson(np.exp(0.1 - 0.3 * edge))).astype(float)


def reference(kernel, C, form, x, y):
    options = {"kernel": kernel.name, "gamma": kernel.gamma, "degree": kernel.degree, "coef0": kernel.coef0}
    return (NuSVR if "nu" in form else SVR)(C=C, **options, **form).fit(x, y)


def replay(svr, x, y, ends, window):
    """Yield the rows of each window once the machine has moved to it."""
    for before, end in zip([None, *ends], ends, strict=False):
        rows = slice(max(0, end - window), end)
        if before is None:
            svr.solve(x[rows], y[rows])
        else:
            svr.slide(x[rows], y[rows], min(end - before, window))
        yield rows


def assert_tracks(kernel, form, ends, window, inputs=6, C=1.0, tol=1e-3):
    x, y = matches(ends[-1] + 30, inputs)
    svr = Machine(kernel, C, tol, **form)
    for rows in replay(svr, x, y, ends, window):
        expected = reference(kernel, C, form | {"tol": tol}, x[rows], y[rows]).predict(x[-30:])
        assert svr.scores(x[-30:]) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("name", ["rbf", "linear", "poly", "sigmoid"])
def test_kernels_are_scikit_learns(name):
    x = 3 * matches(70)[0]
    values = Kernel(name, 0.2, 2, 0.5).between(as_columns(x[:9]), as_columns(x))
    expected = pairwise_kernels(x[:9], x, name, filter_params=True, gamma=0.2, degree=2, coef0=0.5)
    assert values == pytest.approx(expected, rel=1e-5, abs=1e-5)


def test_the_exponential_is_accurate_over_its_whole_range():
    gaps = np.sqrt(np.linspace(0, 300, 5000))[:, None]
    values = Kernel("rbf", 1.0).between(as_columns(gaps[:1]), as_columns(gaps))[0]
    assert values == pytest.approx(np.exp(-(gaps[:, 0] ** 2)), rel=3e-5, abs=1e-29)


@pytest.mark.parametrize("form", FORMS)
def test_scores_are_scikit_learns_all_season_as_the_window_grows_and_fills(form):
    ends = 100 + np.random.default_rng(1).integers(1, 8, 110).cumsum()
    assert_tracks(RBF, form, ends, window=300)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("kernel", [Kernel("linear", 1), Kernel("poly", 0.1, 3, 1.0), Kernel("poly", 0.1, 2)], ids=str)
def test_other_kernels_track_scikit_learn(kernel, form):
    # These optima are flat: at its default tolerance scikit-learn itself can stop 0.01 short of them.
    assert_tracks(kernel, form, range(100, 480, 19), window=250, tol=1e-4)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("inputs", [1, 100])
def test_few_and_many_inputs(inputs, form):
    assert_tracks(RBF, form, range(650, 750, 20), window=700, inputs=inputs)


@pytest.mark.parametrize("form", FORMS)
def test_any_number_of_new_matches(form):
    assert_tracks(RBF, form, [200, 200, 390, 540, 541, 900, 1400, 1403], window=400)


@pytest.mark.parametrize("form", [{"epsilon": 0.0}, {"epsilon": 20.0}, {"nu": 1.0}, {"nu": 0.002}])
@pytest.mark.parametrize("C", [0.01, 30])
def test_extreme_settings(form, C):
    assert_tracks(RBF, form, range(101, 200, 11), window=151, C=C)


@pytest.mark.parametrize("form", FORMS)
def test_a_window_that_shrinks(form):
    x, y = matches(220)
    svr = Machine(RBF, 1, 1e-3, **form)
    svr.solve(x[:200], y[:200])
    svr.slide(x[50:205], y[50:205], 5)
    assert svr.scores(x) == pytest.approx(reference(RBF, 1, form, x[50:205], y[50:205]).predict(x), abs=0.01)


@pytest.mark.parametrize("form", FORMS)
def test_errors_do_not_build_up(form):
    x, y = matches(4200)
    moved, fresh = (Machine(RBF, 1, 1e-6, **form) for _ in range(2))
    *_, rows = replay(moved, x, y, range(200, 4200, 4), window=200)
    fresh.solve(x[rows], y[rows])
    assert moved.scores(x) == pytest.approx(fresh.scores(x), abs=1e-4)


@pytest.mark.parametrize("nu", [0.1, 0.5, 0.8])
def test_nu_lies_between_the_shares_of_errors_and_of_support_vectors(nu):
    x, y = matches(600)
    svr = Machine(RBF, 1, 1e-3, nu=nu)
    for rows in replay(svr, x, y, range(200, 600, 7), window=400):
        outside = np.abs(svr.scores(x[rows]) - y[rows]) > svr.tube + 1e-3
        assert outside.mean() <= nu <= (svr.beta != 0).mean()


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("gamma", "coef0"), [(0.02, 0), (1, 1), (50, -3)])
def test_the_sigmoid_kernel_ends_although_it_is_not_convex(form, gamma, coef0):
    x, y = matches(400)
    svr = Machine(Kernel("sigmoid", gamma, coef0=coef0), 1, 1e-3, **form)
    for _ in replay(svr, x, y, range(200, 400, 9), window=300):
        assert np.isfinite(svr.scores(x[:5])).all()


@pytest.mark.parametrize("form", FORMS)
def test_constant_inputs_and_constant_targets(form):
    x, y = matches(150)
    svr = Machine(RBF, 1, 1e-3, **form)
    svr.solve(x, np.full(150, 2.0))
    assert svr.scores(x) == pytest.approx(2)
    svr.solve(0 * x, y)
    assert svr.scores(x) == pytest.approx(reference(RBF, 1, form, 0 * x, y).predict(x), abs=0.01)


def test_a_score_does_not_depend_on_the_run_or_on_the_other_fixtures():
    x, y = matches(400)
    one, two = (Machine(RBF, 1, 1e-3, nu=0.5) for _ in range(2))
    for svr in one, two:
        list(replay(svr, x, y, range(200, 400, 9), window=300))
    assert one.scores(x).tolist() == [two.scores(row[None])[0] for row in x]


@pytest.mark.parametrize("form", FORMS)
def test_memory_is_bounded_without_changing_the_scores(form, monkeypatch):
    monkeypatch.setattr(gram, "MOST_VALUES", 60_000)
    assert_tracks(Kernel("rbf", 1.0), form, range(300, 800, 70), window=600)
    kept = gram.Gram(RBF, matches(600)[0])
    kept.reserve(600)
    assert kept._rows.size <= 60_000


def test_a_window_past_the_limit_is_refused():
    size = machine.MOST_MATCHES + 1
    with pytest.raises(SimulatorError, match=r"at most 50,000 matches.*smaller `window`"):
        Machine(RBF, 1, 1e-3).solve(np.zeros((size, 1)), np.zeros(size))


def test_an_unfinished_solution_is_an_error(monkeypatch):
    monkeypatch.setattr(machine, "_MOST_STEPS", 10_000)
    with pytest.raises(SimulatorError, match=r"did not converge.*Lower `C`"):
        Machine(Kernel("linear", 1), 1e6, 1e-3, epsilon=0.3).solve(*matches(300))


def test_overflow_is_an_error():
    with pytest.raises(SimulatorError, match="overflows"):
        Machine(Kernel("poly", 1e6, 10), 1, 1e-3).solve(*matches(100))
