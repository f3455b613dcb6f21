import numpy as np
import pytest
from scipy.integrate import quad

import simulator
from simulator import SimulatorError
from simulator_plugins.fuzzy import Mamdani, Tsk
from simulator_plugins.fuzzy.shapes import SHAPES

NAMES = ["elo_diff", "away_form_points", "shots_diff"]
RULES = [
    "IF elo difference is high AND away form points is not high OR shots_diff is very high THEN +1.5 goals",
    "if elo_diff is low or shots difference is low and away form points are high, then −1.",
    "IF elo difference is medium AND Every Other Input is medium THEN goal difference is medium (about +0.3 goals)",
]
LEAGUE = {"synthetic": {"teams": 12, "seasons": 3}}
X = np.random.default_rng(0).normal(size=(300, 3))
Y = 0.3 + X[:, 0] - 0.5 * X[:, 1]


def trained(kind=Tsk, rules=RULES, **options):
    model = kind(rules=rules, **options).fresh()
    model.names = NAMES
    model.design(X, Y)
    model.solve(X, Y)
    return model


def by_hand(row, both, either):
    """The three rules' firing strengths, on triangles whose outermost are open."""
    elo, form, shots = row

    def medium(x):
        return max(1 - abs(x), 0)

    return [
        either(both(np.clip(elo, 0, 1), 1 - np.clip(form, 0, 1)), np.clip(shots - 1, 0, 1)),
        either(np.clip(-elo, 0, 1), both(np.clip(-shots, 0, 1), np.clip(form, 0, 1))),
        both(medium(elo), both(medium(form), medium(shots))),
    ]


@pytest.mark.parametrize(("disjunction", "either"), [("max", max), ("probabilistic", lambda a, b: a + b - a * b)])
@pytest.mark.parametrize(("conjunction", "both"), [("min", min), ("product", lambda a, b: a * b)])
def test_kept_rules_score_as_worked_by_hand(conjunction, both, disjunction, either):
    model = trained(membership="triangular", conjunction=conjunction, disjunction=disjunction)
    firing = np.array([by_hand(row, both, either) for row in X])
    fires = firing.sum(axis=1) > 0.01
    expected = firing[fires] @ [1.5, -1, 0.3] / firing[fires].sum(axis=1)
    assert model.scores(X)[fires] == pytest.approx(expected, abs=1e-3)
    assert np.isfinite(model.scores(1e6 * X)).all()
    assert model.explain()["rules"] == RULES


def test_mamdani_clips_each_output_set_at_its_rules_firing_strength():
    row, half_base = [0.3, 0.4, -0.2], 2 * np.sqrt(2 * np.log(2)) * 0.2 * 2.5
    firing = by_hand(row, min, max)
    assert firing == pytest.approx([0.3, 0.2, 0.6])

    def union(y):
        return max(
            min(each, max(1 - abs(y - at) / half_base, 0)) for each, at in zip(firing, [1.5, -1, 0.3], strict=True)
        )

    moment, area = (quad(f, -3, 3.5, epsabs=1e-5, limit=200)[0] for f in (lambda y: y * union(y), union))
    model = trained(Mamdani, membership="triangular", spread=0.2)
    assert model.scores(np.array([row])) == pytest.approx(moment / area, abs=1e-3)


@pytest.mark.parametrize("disjunction", ["max", "probabilistic"])
@pytest.mark.parametrize("conjunction", ["min", "product"])
@pytest.mark.parametrize("membership", SHAPES)
def test_the_gradient_through_and_or_and_not_equals_finite_differences(membership, conjunction, disjunction):
    rng = np.random.default_rng(1)
    premises = trained(membership=membership, conjunction=conjunction, disjunction=disjunction).system.premises
    premises, x, pull = (
        premises.moved(rng.normal(scale=0.05, size=premises.sets.shape)),
        X[:40].T,
        rng.normal(size=(3, 40)),
    )

    def total(nudge):
        return (pull * premises.moved(nudge).log_firing(x)).sum()

    nudges = 1e-7 * np.eye(premises.sets.size).reshape(-1, *premises.sets.shape)
    expected = [(total(h) - total(-h)) / 2e-7 for h in nudges]
    assert premises.gradient(x, pull).ravel() == pytest.approx(expected, abs=1e-3, rel=1e-3)


def test_tuning_starts_from_the_written_conclusions_and_lowers_the_error():
    def error(**options):
        return np.mean((trained(order=0, **options).scores(X) - Y) ** 2)

    assert error(tune=True) < error(tune=True, epochs=0) < error()
    held = trained(order=0, tune=True, epochs=0, ridge=1e9).system.coefficients[:, 0]
    assert np.diff(held) == pytest.approx(np.diff([1.5, -1, 0.3]), abs=1e-5)


def test_a_word_concludes_so_many_standard_deviations_of_the_target():
    rules = [f"IF elo difference is {word} THEN goal difference is {word}" for word in ("low", "very high")]
    assert trained(rules=rules).system.coefficients[:, 0] == pytest.approx(Y.mean() + Y.std() * np.array([-1, 2]))


def test_the_drawn_sets_are_those_that_the_rules_use():
    elo = trained(membership="triangular").explain()["sets"][0]
    assert [each["name"] for each in elo["sets"]] == ["low", "medium", "high"]
    assert elo["sets"][2]["grades"] == pytest.approx(np.clip(elo["x"], 0, 1))


def test_rules_in_a_scenario_bring_their_own_features_and_beat_base_rates():
    rules = ["IF elo difference is high THEN +1 goal", "IF elo difference is low THEN -1 goals"]
    run = simulator.run({"data": LEAGUE, "models": {"mine": {"type": "tsk", "rules": rules}, "base": "base-rates"}})
    rps = run.scores["rps"]
    assert rps["mine"] < rps["base"]


def test_rules_that_point_the_wrong_way_are_not_turned_round():
    rules = ["IF elo difference is high THEN -1 goal", "IF elo difference is low THEN +1 goal"]
    run = simulator.run({"data": LEAGUE, "models": {"mine": {"type": "tsk", "rules": rules}, "base": "base-rates"}})
    assert run.scores["rps"]["mine"] == pytest.approx(run.scores["rps"]["base"], abs=0.002)
    assert run.forecasts.query("forecaster == 'mine'").tail(60).groupby("date")["p_home"].nunique().max() == 1


@pytest.mark.parametrize(
    ("rule", "options", "message"),
    [
        ("elo difference is high", {}, "rule 2: a rule needs IF and THEN"),
        ("IF elo difference is huge THEN 1", {}, "'elo difference is huge' must read.*very low, low"),
        ("IF elo difference is low or high THEN 1", {}, "'high' must read"),
        ("IF NOT elo difference is high THEN 1", {}, "must read.*FEATURE is not WORD"),
        ("IF a is low AND (b is low OR c is low) THEN 1", {}, "no brackets"),
        ("IF elo difference is high THEN home win", {}, "'THEN home win' must give an amount"),
        ("IF elo difference is high THEN 1,5 goals", {}, "must give an amount"),
        ("IF elo difference is high THEN 1 goal", {"target": "result"}, "on the result scale"),
        ("IF elo diference is high THEN 1", {}, "elo_diff"),
        ("IF pi difference is high THEN 1", {"features": ["elo_diff"]}, "'pi difference', which is not one"),
        ("IF elo difference is high THEN 1", {"select": {"by": "info-gain"}}, "`select` would take away"),
    ],
)
def test_a_rule_that_cannot_be_read_is_named(rule, options, message):
    model = {"type": "tsk", "rules": ["IF elo difference is low THEN -1", rule]} | options
    with pytest.raises(SimulatorError, match=message):
        simulator.run({"data": LEAGUE, "models": {"mine": model}})
