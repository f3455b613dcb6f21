import itertools

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax

import simulator
from simulator.plugin.registry import Registry
from simulator_plugins import fusion
from simulator_plugins.fusion.evidence import sugeno_lambda


@pytest.fixture(scope="module")
def record():
    """A good, a fair and a useless member."""
    random = np.random.default_rng(0)
    truth = random.normal(size=(6000, 1)) * [0.7, 0, -0.7] + [0.5, 0, 0.1]
    noise = random.normal(size=(6000, 3, 3)) * np.array([0.1, 0.4, 0.6])[:, None]
    opinions = softmax(truth[:, None] * np.array([1, 1, 0])[:, None] + noise, axis=2)
    return opinions, (truth + random.gumbel(size=truth.shape)).argmax(axis=1)


def trained(rule, opinions, outcome):
    rule = rule.fresh()
    rule.fuse(opinions)
    rule.fit(opinions, outcome)
    return rule


def log_loss(chances, outcome):
    return -np.log(chances[np.arange(len(outcome)), outcome]).mean()


@pytest.mark.parametrize("name", Registry().names("fusions"))
def test_every_rule_is_calibrated_and_carries_on_when_a_member_abstains(record, name):
    opinions, outcome = record[0].copy(), record[1]
    opinions[::7, 0] = np.nan
    fused = trained(Registry().build("fusions", {"type": name}), opinions[:3000], outcome[:3000]).fuse(opinions[3000:])
    rates = np.bincount(outcome[3000:]) / 3000
    assert fused.sum(axis=1) == pytest.approx(1) and fused.mean(axis=0) == pytest.approx(
        rates, abs=0.1 if name == "mean" else 0.05
    )
    assert log_loss(fused, outcome[3000:]) < -rates @ np.log(rates) - 0.03


def test_log_pool_weights_agree_with_a_general_optimiser(record):
    opinions, outcome = record

    def loss(weights):
        return (
            6000 * log_loss(softmax(weights @ np.log(opinions), axis=1), outcome) + 10 * ((weights - 1 / 3) ** 2).sum()
        )

    weights = trained(fusion.LogPool(), *record).weights()
    assert weights == pytest.approx(minimize(loss, np.zeros(3)).x, abs=1e-3)
    assert weights[0] > 0.7 > 0.1 > abs(weights[2])


def test_votes(record):
    ballots = np.array([[[0.5, 0.3, 0.2], [0.2, 0.3, 0.5], [0.1, 0.2, 0.7]]])
    assert trained(fusion.MajorityVote(), *record).supports(ballots)[0] == pytest.approx([1 / 3, 0, 2 / 3])
    assert trained(fusion.WeightedVote(), *record).supports(ballots).argmax() == 0


def test_templates_and_beliefs_follow_their_formulas(record):
    opinions, outcome = record
    templates, profile = [opinions[outcome == each].mean(axis=0) for each in range(3)], opinions[0]
    assert trained(fusion.DecisionTemplates(), *record).supports(opinions[:1])[0] == pytest.approx(
        [1 - ((each - profile) ** 2).mean() for each in templates]
    )
    beliefs = np.ones(3)
    for member, result in itertools.product(range(3), range(3)):
        near = np.array([1 / (1 + ((each[member] - profile[member]) ** 2).sum()) for each in templates])
        near /= near.sum()
        rest = np.prod(1 - np.delete(near, result))
        beliefs[result] *= near[result] * rest / (1 - near[result] * (1 - rest))
    assert trained(fusion.DempsterShafer(), *record).supports(opinions[:1])[0] == pytest.approx(beliefs / beliefs.sum())


@pytest.mark.parametrize("densities", [[0.3, 0.4, 0.1], [0.6, 0.5, 0.4]])
def test_sugenos_lambda_makes_the_whole_measure_one(densities):
    root = sugeno_lambda(np.array(densities))
    assert abs(root) > 0.1 and np.prod(1 + root * np.array(densities)) == pytest.approx(1 + root)


def test_the_fuzzy_integral_is_the_best_of_all_coalitions(record):
    rule, profile = trained(fusion.FuzzyIntegral(), *record), record[0][5]
    coalitions = [list(each) for size in (1, 2, 3) for each in itertools.combinations(range(3), size)]
    measures = [(np.prod(1 + rule.interaction * rule.densities[each]) - 1) / rule.interaction for each in coalitions]
    expected = np.max(
        [np.minimum(profile[each].min(axis=0), measure) for each, measure in zip(coalitions, measures, strict=True)],
        axis=0,
    )
    assert rule.supports(profile[None])[0] == pytest.approx(expected)


def test_committees_nest_vary_one_model_and_price_goal_markets():
    committees = {
        "outer": {"members": ["inner", "goals"], "fusion": "mean"},
        "inner": {"members": {"type": "tsk", "vary": {"features": ["elo_diff", "pi_diff"]}}, "fusion": "mean"},
    }
    scenario = {
        "data": {"synthetic": {"teams": 12, "seasons": 3}},
        "models": {"goals": "poisson"},
        "committees": committees,
    }
    run = simulator.run(scenario | {"strategies": {"s": {"forecast": "outer", "markets": ["totals"]}}})
    home = run.forecasts.pivot(index="match", columns="forecaster", values="p_home")
    expected = home["goals"] / 2 + (home["inner[features=elo_diff]"] + home["inner[features=pi_diff]"]) / 4
    assert home["outer"].to_numpy() == pytest.approx(expected.to_numpy())
    assert set(run.bets["selection"]) == {"over", "under"}
