import numpy as np
import pytest
from pydantic import ValidationError
from sklearn.svm import SVR, NuSVR

import simulator
from simulator_plugins.svr import EpsilonSvr, NuSvr

BOTH = pytest.mark.parametrize("kind", [EpsilonSvr, NuSvr])


def window(noise, seed=0, count=900, inputs=6):
    rng = np.random.default_rng(seed)
    edge = rng.normal(size=count)
    x = 0.9 * edge[:, None] + 0.44 * rng.normal(size=(count, inputs))
    return x, 0.3 + 0.7 * edge + noise * rng.normal(size=count)


def solved(kind, x, y, **options):
    model = kind(**options).fresh()
    model.names = [f"input_{j}" for j in range(x.shape[1])]
    model.design(x, y)
    model.solve(x, y)
    return model


def settings(kind, x, y, **options):
    return solved(kind, x, y, **options).explain()["settings"]


@pytest.mark.parametrize(("kind", "peer", "tube"), [(EpsilonSvr, SVR, {"epsilon": 0.2}), (NuSvr, NuSVR, {"nu": 0.4})])
@pytest.mark.parametrize(
    "options",
    [
        {"gamma": 0.05},
        {"gamma": "scale"},
        {"gamma": "auto"},
        {"kernel": "linear", "tol": 1e-4},
        {"kernel": "poly", "gamma": 0.05, "degree": 2, "coef0": 1},
        {"kernel": "sigmoid", "gamma": 0.002, "coef0": -0.5},
    ],
    ids=str,
)
def test_options_mean_what_they_do_in_scikit_learn(kind, peer, tube, options):
    x, y = window(1.5, count=250)
    x[:, 0] = 0  # a constant input is what sets scale apart from auto
    model = solved(kind, x[:200], y[:200], C=2, **tube, **options)
    assert model.scores(x) == pytest.approx(peer(C=2, **tube, **options).fit(x[:200], y[:200]).predict(x), abs=0.01)


def test_resolving_reaches_a_fresh_solution():
    x, y = window(1.5, count=320)
    model = solved(NuSvr, x[:290], y[:290])
    model.resolve(x[20:], y[20:], 30)
    moved = model.scores(x)
    model.solve(x[20:], y[20:])
    assert moved == pytest.approx(model.scores(x), abs=0.005)


def test_given_settings_are_kept_and_the_rest_are_chosen():
    chosen = settings(EpsilonSvr, *window(0.05), C=0.123, epsilon=0)
    assert chosen.keys() == {"C", "epsilon", "gamma"}
    assert (chosen["C"], chosen["epsilon"]) == (0.123, 0)
    assert settings(NuSvr, *window(1.5, count=200), kernel="linear").keys() == {"C", "nu"}


@BOTH
def test_the_search_seldom_chases_noise(kind):
    windows = [window(1.5, seed) for seed in range(12)]
    chosen = [tuple(settings(kind, x, y / y.std()).values()) for x, y in windows]
    assert max(map(chosen.count, chosen)) >= 9


@BOTH
def test_the_search_follows_a_clear_signal(kind):
    x, y = window(1.5, inputs=2)
    assert settings(kind, x, np.sin(2 * x[:, 0]))["gamma"] > settings(kind, x, y)["gamma"]


@BOTH
def test_the_choice_follows_the_targets_units(kind):
    x, y = window(1.5)
    assert 10 * solved(kind, x, y / 10).scores(x) == pytest.approx(solved(kind, x, y).scores(x), abs=0.03)


@BOTH
@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly", "sigmoid"])
@pytest.mark.parametrize("inputs", [1, 100])
def test_every_kernel_learns_with_nothing_else_set(kind, kernel, inputs):
    x, y = window(0.7, count=500, inputs=inputs)
    error = solved(kind, x[:300], y[:300], kernel=kernel).scores(x[300:]) - y[300:]
    assert np.mean(error**2) < y.var()


@BOTH
def test_a_window_without_information(kind):
    assert solved(kind, np.zeros((60, 3)), np.ones(60), gamma="scale").scores(np.ones((1, 3))) == pytest.approx(1)


def test_a_replay_beats_the_base_rates_with_every_target():
    kinds = {"goal-difference": "epsilon-svr", "result": "nu-svr", "closing": "nu-svr"}
    models = {target: {"type": kind, "target": target, "window": 600} for target, kind in kinds.items()}
    scenario = {
        "data": {"synthetic": {"leagues": 1, "seasons": 3, "seed": 1}},
        "models": models | {"base": "base-rates"},
    }
    rps = simulator.run(scenario, cache=False).scores["rps"]
    assert max(rps[target] for target in kinds) < rps["base"]


@pytest.mark.parametrize("options", [{"C": 0}, {"nu": 1.5}, {"gamma": "wide"}, {"gamma": 0}, {"epsilon": 0.1}], ids=str)
def test_bad_options_are_refused(options):
    with pytest.raises(ValidationError):
        NuSvr(**options)


@pytest.mark.parametrize(("kind", "peer", "tube"), [(EpsilonSvr, SVR, {"epsilon": 0.2}), (NuSvr, NuSVR, {"nu": 0.4})])
def test_a_cost_of_range_is_the_targets_maximum_less_its_minimum(kind, peer, tube):
    x, y = window(1.5, count=200)
    model = solved(kind, x, y, C="range", gamma=0.05, **tube)
    expected = peer(C=y.max() - y.min(), gamma=0.05, **tube).fit(x, y).predict(x)
    assert model.scores(x) == pytest.approx(expected, abs=0.01)
    assert model.explain()["searched"] == {}


def test_a_linear_kernels_importances_are_scikit_learns_coefficients():
    x, y = window(1.5, count=200)
    facts = solved(EpsilonSvr, x, y, kernel="linear", C=1, tol=1e-4).explain()
    sizes = np.abs(SVR(kernel="linear", tol=1e-4, **facts["settings"]).fit(x, y).coef_[0])
    assert [facts["importances"][f"input_{j}"] for j in range(6)] == pytest.approx(sizes / sizes.sum(), abs=0.01)
    assert list(facts["searched"]) == ["epsilon"]
