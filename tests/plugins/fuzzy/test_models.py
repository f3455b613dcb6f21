import subprocess
import sys

import numpy as np
import pytest
from scipy.integrate import quad

from simulator_plugins.fuzzy import Mamdani, Tsk
from simulator_plugins.fuzzy.inference import OutputSets
from simulator_plugins.fuzzy.sentences import condition
from simulator_plugins.fuzzy.shapes import SHAPES, Gaussian

MODELS = {"tsk": Tsk, "order-0": lambda **options: Tsk(order=0, **options), "mamdani": Mamdani}


def trained(model, x, y, names=None):
    model = model.fresh()
    model.names = names or [f"input_{j}" for j in range(x.shape[1])]
    model.design(x, y)
    model.solve(x, y)
    return model


def matches(rows, inputs):
    """Correlated views of one difference in strength, and a noisy goal difference."""
    rng = np.random.default_rng(0)
    strength = rng.normal(size=rows)
    x = 0.9 * strength[:, None] + 0.44 * rng.normal(size=(rows, inputs))
    return x, 0.4 + 0.8 * strength + 1.5 * rng.normal(size=rows), strength


@pytest.mark.parametrize("inputs", [1, 6, 100])
@pytest.mark.parametrize("membership", SHAPES)
@pytest.mark.parametrize("model", MODELS)
def test_scores_follow_strength_out_of_sample_and_stay_finite_far_away(model, membership, inputs):
    x, y, strength = matches(800, inputs)
    x[:, 1:2] = 0
    fitted = trained(MODELS[model](membership=membership), x[:600], y[:600])
    assert np.corrcoef(fitted.scores(x[600:]), strength[600:])[0, 1] > 0.7
    assert np.isfinite(fitted.scores(1e6 * x)).all()
    assert fitted.scores(x[:0]).shape == (0,)


@pytest.mark.parametrize("partition", ["grid", "subtractive"])
@pytest.mark.parametrize("model", MODELS)
def test_nothing_to_learn_gives_the_mean(model, partition):
    x, y, _ = matches(60, 3)
    for inputs, target in [(0 * x, y), (x, 0 * y), (x, 0 * y + 2), (0 * x, 0 * y)]:
        fitted = trained(MODELS[model](partition=partition), inputs, target)
        assert fitted.scores(inputs) == pytest.approx(target.mean(), abs=1e-6)
        assert fitted.explain()["rules"]


@pytest.mark.parametrize(("implication", "imply"), [("min", min), ("product", lambda a, b: a * b)])
def test_centre_of_area_equals_integration(implication, imply):
    centres, strengths = np.array([-1, 0.2, 0.5, 2]), np.array([0.1, 0.45, 0.3, 0.15])

    def union(y):
        return max(map(imply, strengths, np.exp(-((y - centres) ** 2) / (2 * 0.6**2))))

    moment, area = (quad(f, -6, 7, epsabs=1e-5, limit=200)[0] for f in (lambda y: y * union(y), union))
    output = OutputSets(Gaussian(), centres, 0.2).centre_of_area(np.tile(strengths[:, None], 200), implication)
    assert output == pytest.approx(moment / area, abs=1e-3)


@pytest.mark.parametrize(
    ("model", "conclusion"),
    [
        (Tsk, "+1.3 goals to the home side (steepest slope: +0.95 per standard deviation of elo difference)"),
        (MODELS["order-0"], "+1.3 goals to the home side"),
        (Mamdani, "goal difference is high (about +1.3 goals to the home side)"),
    ],
)
def test_rules_are_told_in_words(model, conclusion):
    x = np.tile([[1.0, -1, 0], [1, 1, 0], [-1, 1, 0], [-1, -1, 0]], (25, 1))
    options = {"partition": "grid", "membership": "triangular", "epochs": 0, "ridge": 1e-3}
    fitted = trained(model(**options), x, 0.3 + x[:, 0], ["elo_diff", "away_form_points", "shots_diff"])
    assert f"IF elo difference is high AND away form points is low THEN {conclusion}" in fitted.explain()["rules"]


@pytest.mark.parametrize(
    ("centres", "ending"),
    [
        ([0, 0.2], "IF every input is medium"),
        ([0.1, -2.6], "IF b is very low AND a is medium"),
        ([0.9, 0, 0], "IF a is high AND every other input is medium"),
        ([1] * 10, "h is high AND 2 more conditions"),
    ],
)
def test_long_conditions_are_shortened(centres, ending):
    assert condition("abcdefghij"[: len(centres)], np.array(centres)).endswith(ending)


def test_importing_the_plugins_loads_nothing_heavy():
    code = "import sys, simulator_plugins.fuzzy, simulator_plugins.ranking; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numba", "scipy", "pandas", "sklearn"} & set(loaded)
