import numpy as np
import pytest

from simulator_plugins.fuzzy.hybrid import epochs, step_factor
from simulator_plugins.fuzzy.options import FuzzyOptions
from simulator_plugins.fuzzy.partition import partition
from simulator_plugins.fuzzy.shapes import SHAPES

TEXTBOOK = {
    "gaussian": lambda x, c, sigma: np.exp(-((x - c) ** 2) / (2 * sigma**2)),
    "bell": lambda x, c, a, b: 1 / (1 + np.abs((x - c) / a) ** (2 * b)),
    "triangular": lambda x, c, left, right: np.interp(x, [c - left, c, c + right], [0, 1, 0]),
}


def jostled(membership, kind="subtractive", conjunction="product"):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(3, 200))
    y = np.sin(2 * x[0]) + x[1] * x[2]
    premises = partition(x, y, FuzzyOptions(membership=membership, partition=kind, conjunction=conjunction), 1)
    assert len(premises.rules) > 1
    return premises.moved(rng.normal(scale=0.1, size=premises.sets.shape)), x, y


@pytest.mark.parametrize(("conjunction", "joined"), [("product", np.prod), ("min", np.min)])
@pytest.mark.parametrize("kind", ["grid", "subtractive"])
@pytest.mark.parametrize("membership", SHAPES)
def test_firing_is_the_product_or_minimum_of_the_textbook_grades(membership, kind, conjunction, joined):
    premises, x, _ = jostled(membership, kind, conjunction)
    for rule, firing in zip(premises.rules, np.exp(premises.log_firing(x)), strict=True):
        sets = [premises.sets[:, k, j] for j, k in enumerate(rule)]
        grades = [TEXTBOOK[membership](row, own[0], *np.exp(own[1:])) for row, own in zip(x, sets, strict=True)]
        assert firing == pytest.approx(joined(grades, axis=0), abs=1.1e-6)


@pytest.mark.parametrize("conjunction", ["product", "min"])
@pytest.mark.parametrize("order", [0, 1])
@pytest.mark.parametrize("kind", ["grid", "subtractive"])
@pytest.mark.parametrize("membership", SHAPES)
def test_gradient_equals_finite_differences(membership, kind, order, conjunction):
    premises, x, y = jostled(membership, kind, conjunction)
    epoch = next(epochs(premises, x, y, order, ridge=0.1, step=0.1))
    outputs = epoch.coefficients @ np.vstack([np.ones(len(y)), x])[: 1 + 3 * order]

    def error(nudge):
        return np.mean(((premises.moved(nudge).weights(x) * outputs).sum(axis=0) - y) ** 2)

    nudges = 1e-6 * np.eye(premises.sets.size).reshape(-1, *premises.sets.shape)
    assert epoch.gradient.ravel() == pytest.approx([(error(h) - error(-h)) / 2e-6 for h in nudges], abs=1e-6)


@pytest.mark.parametrize("membership", SHAPES)
def test_weights_sum_to_one_where_no_rule_fires(membership):
    premises, _, _ = jostled(membership)
    assert premises.weights(np.array([[1e9, -50, 0]] * 3)).sum(axis=0) == pytest.approx(1)


@pytest.mark.parametrize(
    ("errors", "factor"), [([5, 4, 3, 2, 1], 1.1), ([1, 2, 1, 2, 1], 0.9), ([4, 3, 2, 1], 1), ([5, 4, 5, 3, 2], 1)]
)
def test_step_grows_after_four_falls_and_shrinks_after_two_swings(errors, factor):
    assert step_factor(errors) == factor
