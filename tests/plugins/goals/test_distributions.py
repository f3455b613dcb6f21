"""Each distribution against its definition, and the fit against a general-purpose optimiser."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize
from scipy.stats import nbinom, poisson

from simulator import poisson_grid
from simulator_plugins.goals.league import League
from simulator_plugins.goals.models import DISTRIBUTIONS

RATES = np.array([[2.1], [0.8]])
SHAPES = {"poisson": [], "dixon-coles": [-0.1], "bivariate-poisson": [-1.5], "negative-binomial": [-1.5]}
SHAPES |= {"zero-inflated": [-2.0], "weibull-count": [0.15, 0.7]}
GOALS = np.arange(10)


def grid(name, shape=None, rates=RATES):
    return DISTRIBUTIONS[name].grid(rates, np.array(SHAPES[name] if shape is None else shape))[0]


def test_bivariate_poisson_is_a_sum_over_shared_goals():
    own = (np.outer(poisson.pmf(GOALS - k, 2.1), poisson.pmf(GOALS - k, 0.8)) for k in GOALS)
    expected = sum(poisson.pmf(k, np.exp(-1.5)) * each for k, each in enumerate(own))
    assert grid("bivariate-poisson")[:10, :10] == approx(expected)


def test_negative_binomial_is_scipys():
    size = np.exp(1.5)
    expected = np.outer(*nbinom.pmf(GOALS, size, size / (size + RATES)))
    assert grid("negative-binomial")[:10, :10] == approx(expected)


def test_zero_inflation_is_a_mixture():
    blank = 1 / (1 + np.exp(2))
    assert grid("zero-inflated")[:10, :10] == approx(
        np.outer(*(blank * (GOALS == 0) + (1 - blank) * poisson.pmf(GOALS, RATES)))
    )


@pytest.mark.parametrize(("rate", "shape"), [(2.1, 1.2), (0.3, 0.9), (6.5, 0.86), (6.5, 1.5)])
def test_weibull_counts_are_those_of_simulated_waits(rate, shape):
    waits = np.random.default_rng(0).weibull(shape, (100_000, 11)) / rate ** (1 / shape)
    counts = np.bincount(np.minimum((waits.cumsum(axis=1) < 1).sum(axis=1), 10), minlength=11) / len(waits)
    assert grid("weibull-count", [np.log(shape), 0.7], np.array([[rate], [1]])).sum(axis=1) == approx(counts, abs=0.005)


def test_weibull_counts_of_shape_one_are_poisson_under_franks_copula():
    u, v = poisson.cdf([[1], [0]], RATES).ravel()
    copula = -np.log(1 + (np.exp(-0.7 * u) - 1) * (np.exp(-0.7 * v) - 1) / (np.exp(-0.7) - 1)) / 0.7
    assert grid("weibull-count", [0, 0.7])[:2, 0].sum() == approx(copula)
    assert grid("weibull-count", [0, 0]) == approx(grid("poisson"), abs=1e-7)


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("rates", [[0.01, 0.01], [25, 0.02], [9, 9]])
def test_a_grid_is_a_distribution_at_any_rates(name, rates):
    cells = grid(name, rates=np.array(rates)[:, None])
    assert cells.min() >= 0 and cells.sum() == approx(1, abs=1e-4)


@pytest.mark.parametrize("name", SHAPES)
def test_the_fit_is_the_maximum_of_the_grids_own_likelihood(name):
    """With covariates, weights and neutral ground. Four clubs play equally often, so none is a newcomer."""
    random, kind = np.random.default_rng(1), DISTRIBUTIONS[name]
    sides = np.tile([[h, a] for h in range(4) for a in range(4) if h != a], (20, 1)).T
    count, weight = sides.shape[1], np.repeat(random.uniform(0.5, 2, 20), 12)
    neutral, rain = random.random(count) < 0.3, random.normal(size=count)
    goals = np.minimum(random.poisson(random.gamma(6, 1 / 6, count) * np.exp(0.2 * sides - 0.2 * rain)), 9)
    precision = np.linalg.inv(0.3**2 * np.array([[1, -0.7], [-0.7, 1]]))
    priors = np.array([(0.24, 0.495), (0.28, 0.141), (0, 0.1), (0, 0.1), *(each[2:4] for each in kind.shapes)]).T

    def grids(theta):
        (attack, leakiness), (level, advantage, *effects) = theta[:8].reshape(2, 4), theta[8:12]
        venue = np.outer([0.5, -0.5], advantage * ~neutral)
        return kind.grid(
            np.exp(level + venue + attack[sides] + leakiness[sides[::-1]] + np.outer(effects, rain)), theta[12:]
        )

    def loss(theta):
        ratings = theta[:8].reshape(2, 4)
        prior = (ratings * (precision @ ratings)).sum() + (((theta[8:] - priors[0]) / priors[1]) ** 2).sum()
        return prior / 2 - weight @ np.log(grids(theta)[np.arange(count), *goals])

    best = minimize(loss, np.append(np.zeros(8), priors[0] + 0.01), method="L-BFGS-B", options={"eps": 1e-6}).x
    league = League(kind, 0.3)
    league.fit(sides, neutral, rain[:, None], goals, weight, None)
    assert league.grid(sides, neutral, rain[:, None], uncertainty=False) == approx(grids(best), abs=3e-4)


def test_uncertainty_is_the_mean_grid_over_the_posterior():
    """Two clubs that have met four times, and a newcomer. The posterior is sampled by importance, from the prior."""
    random, sides, goals = (
        np.random.default_rng(0),
        np.array([[0, 1] * 2, [1, 0] * 2]),
        np.array([[2, 1, 3, 0], [1] * 4]),
    )
    league, none = League(DISTRIBUTIONS["poisson"], 0.3), np.empty((4, 0))
    league.fit(sides, np.zeros(4, bool), none, goals, np.ones(4), None)
    own = random.multivariate_normal([0, 0], 0.09 * np.array([[1, -0.7], [-0.7, 1]]), (4, 50_000))
    own[2] += [-0.1, 0.1] + own[3] / 2**0.5
    level, advantage = random.normal([[0.24], [0.28]], [[0.495], [0.141]], (2, 50_000))

    def rates(home, away):
        return np.exp(level + np.outer([0.5, -0.5], advantage) + own[[home, away], :, 0] + own[[away, home], :, 1])

    weight = np.prod(
        [poisson.pmf(score[:, None], rates(*pair)) for pair, score in zip(sides.T, goals.T, strict=True)], axis=(0, 1)
    )
    for pair in ((0, 1), (2, 0)):
        unsure, sure = (
            league.grid(np.array(pair)[:, None], np.zeros(1, bool), none[:1], each)[0] for each in (True, False)
        )
        sampled, means = rates(*pair), np.array([sure.sum(axis=1), sure.sum(axis=0)]) @ np.arange(11)
        sampled *= (means / np.average(sampled, axis=1, weights=weight))[:, None]  # each rate keeps its mean
        expected = np.average(poisson_grid(sampled), axis=0, weights=weight)
        assert np.abs(unsure - expected).sum() < 0.3 * np.abs(sure - expected).sum()
