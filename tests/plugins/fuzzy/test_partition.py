import numpy as np
import pytest
from scipy.spatial.distance import cdist

from simulator import SimulatorError
from simulator_plugins.fuzzy.clustering import cluster_centres, densities
from simulator_plugins.fuzzy.options import FuzzyOptions
from simulator_plugins.fuzzy.partition import partition
from simulator_plugins.fuzzy.shapes import SHAPES


def chiu(points, radius, squash):
    distance = cdist(points, points)
    density = np.exp(-(distance**2) / (radius / 2) ** 2).sum(axis=1)
    first, centres = density.max(), []
    while (q := density.max() / first) > 0.15:
        best = int(density.argmax())
        if q > 0.5 or q + distance[best, centres].min() / radius >= 1:
            centres.append(best)
            density -= density[best] * np.exp(-(distance[best] ** 2) / (squash * radius / 2) ** 2)
        else:
            density[best] = 0
    return centres


@pytest.mark.parametrize("squash", [1.1, 1.5])
@pytest.mark.parametrize("radius", [0.15, 0.3, 0.5, 1])
def test_centres_equal_a_direct_reading_of_the_formula(radius, squash):
    points = np.random.default_rng(0).beta(2, 2, size=(300, 3))
    assert densities(points, radius) == pytest.approx(np.exp(-((2 * cdist(points, points) / radius) ** 2)).sum(1), 1e-5)
    assert cluster_centres(points, radius, squash, most=300) == chiu(points, radius, squash)


def test_each_cluster_of_inputs_and_target_becomes_a_rule():
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=(2, 200)) * [[1], [30]], rng.normal(size=200)
    points = np.column_stack([*x, y])
    centres = chiu((points - points.min(axis=0)) / np.ptp(points, axis=0), 0.3, 1.5)
    premises = partition(x, y, FuzzyOptions(radius=0.3), 1)
    assert premises.centres == pytest.approx(x.T[centres])
    assert np.allclose(np.exp(premises.sets[1]), 0.3 * np.ptp(x, axis=1) / np.sqrt(8))


def test_a_long_window_is_clustered_from_end_to_end():
    x = np.repeat([-1.0, 0, 1], 20_000) + np.random.default_rng(2).normal(scale=0.02, size=60_000)
    assert np.sort(partition(x[None], x, FuzzyOptions(radius=0.3), 1).centres[:, 0]) == pytest.approx(
        [-1, 0, 1], abs=0.02
    )


def test_a_grid_has_every_combination_of_the_inputs_that_vary():
    x = np.random.default_rng(3).normal(size=(4, 100))
    x[1], x[2] = 0, np.arange(100) == 7
    centres = partition(x, x[0], FuzzyOptions(partition="grid", sets=3), 1).centres
    assert len(np.unique(centres, axis=0)) == len(centres) == 27


@pytest.mark.parametrize("membership", SHAPES)
def test_neighbours_in_a_grid_cross_at_one_half(membership):
    x = np.linspace(-1, 1, 50)
    premises = partition(x[None], x, FuzzyOptions(partition="grid", membership=membership), 1)
    assert np.exp(premises.log_firing(np.zeros((1, 1)))) == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("options", "remedy"), [({"partition": "grid"}, r"2\^100 rules.*subtractive"), ({"radius": 0.1}, "larger 'radius'")]
)
def test_too_many_rules_are_refused(options, remedy):
    x = np.random.default_rng(4).normal(size=(100, 200))
    with pytest.raises(SimulatorError, match=remedy):
        partition(x, x[0], FuzzyOptions(**options), 1)


@pytest.mark.parametrize("inputs", [1, 3, 12])
def test_without_a_radius_there_are_a_few_rules(inputs):
    for seed in range(5):
        *x, y = np.random.default_rng(seed).standard_t(4, size=(inputs + 1, 300))
        assert 3 <= len(partition(np.array(x), y, FuzzyOptions(), 0).rules) <= 8
