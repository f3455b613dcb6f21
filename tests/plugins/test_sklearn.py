from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import BaggingRegressor, VotingClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import simulator
from simulator import SimulatorError
from simulator_plugins.learners import Sklearn

LEAGUE = {"synthetic": {"teams": 12, "seasons": 2}}
VOTE = """data: {synthetic: {teams: 12, seasons: 2}}
models:
  m:
    type: sklearn
    estimator: sklearn.ensemble.VotingClassifier
    refit: season
    params:
      voting: soft
      estimators:
        - [linear, {estimator: sklearn.linear_model.LogisticRegression, params: {class_weight: {0: 1, 1: 3}}}]
        - [bayes, sklearn.naive_bayes.GaussianNB]
"""


class Mine(Ridge):
    pass


def chances(out=None, **options):
    model = {"type": "sklearn", "refit": "season"} | options
    return simulator.run({"data": LEAGUE, "models": {"m": model}}, out=out).forecasts["p_home"].to_numpy()


def test_nested_estimators_and_class_weights_mean_the_same_in_yaml_in_python_and_in_a_run_folder(command):
    Path("vote.yaml").write_text(VOTE)
    assert command("run", "vote.yaml", "--out", "first", "--no-report").status == 0
    members = [("linear", LogisticRegression(class_weight={0: 1, 1: 3})), ("bayes", GaussianNB())]
    expected = chances(estimator=VotingClassifier(members, voting="soft"))
    assert chances(estimator=VotingClassifier, params={"estimators": members, "voting": "soft"}) == pytest.approx(
        expected
    )
    for scenario in ("vote.yaml", "first/scenario.yaml"):
        assert simulator.run(scenario, cache=False).forecasts["p_home"].to_numpy() == pytest.approx(expected)


@pytest.mark.parametrize("key", [1, "1", np.int64(1)])
def test_class_weights_are_used_and_written(key, tmp_path):
    weighted = chances(tmp_path / "run", type="logistic", params={"class_weight": {key: 9}})
    assert not np.allclose(weighted, chances(type="logistic"))
    again = simulator.run(tmp_path / "run/scenario.yaml", cache=False).forecasts
    pd.testing.assert_series_equal(again["p_home"], pd.Series(weighted, name="p_home"))


@pytest.mark.parametrize(
    "options",
    [
        {"type": "knn", "expand": "polynomial"},
        {"estimator": make_pipeline(StandardScaler(), KNeighborsClassifier(150))},
        {
            "estimator": "sklearn.pipeline.Pipeline",
            "params": {
                "steps": [
                    ["scale", {"estimator": "sklearn.preprocessing.MinMaxScaler", "params": {"feature_range": [0, 2]}}],
                    ["knn", "sklearn.neighbors.KNeighborsRegressor"],
                ],
                "knn__n_neighbors": 150,
            },
        },
    ],
)
def test_neighbours_are_limited_to_a_short_history_wherever_they_are(options):
    assert len(chances(**options)) == 132


def test_the_users_own_estimator_is_not_changed():
    tree = DecisionTreeRegressor(max_depth=2)
    chances(estimator=BaggingRegressor, params={"estimator": tree})
    assert tree.random_state is None


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        ("cluster.KMeans", "neither a classifier nor a regressor"),
        ("mixture.GaussianMixture", "neither a classifier nor a regressor"),
        ("ensemble.IsolationForest", "neither a classifier nor a regressor"),
        ("decomposition.PCA", "neither a classifier nor a regressor"),
        ("ensemble.VotingClassifier", "needs `estimators` under `params`"),
    ],
)
def test_what_cannot_forecast_is_refused(estimator, message):
    with pytest.raises(SimulatorError, match=f"models.m: .*{message}"):
        chances(estimator=f"sklearn.{estimator}")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"estimator": "sklearn.linear_model.Ridge"}, True),
        ({"estimator": "simulator_plugins.learners.bayes.Parzen"}, True),
        ({"estimator": Mine}, False),
        ({"estimator": "sklearn.ensemble.BaggingRegressor", "params": {"estimator": Mine()}}, False),
        ({"estimator": make_pipeline(FunctionTransformer(lambda x: x), Ridge())}, False),
    ],
)
def test_only_scikit_learns_estimators_and_ours_are_cacheable(options, expected):
    from simulator.core.plugin import is_cacheable

    assert is_cacheable(Sklearn(**options)) is expected


def test_without_calibration_the_forecast_is_the_classifiers_own():
    options = {"estimator": "sklearn.dummy.DummyClassifier", "params": {"strategy": "uniform"}}
    assert chances(**options, calibrate=False) == pytest.approx(1 / 3)
    assert chances(**options).mean() > 0.38


@pytest.mark.parametrize("options", [{"estimator": "sklearn.linear_model.Ridge"}, {"type": "least-squares"}])
def test_what_has_no_probabilities_must_be_calibrated(options):
    with pytest.raises(SimulatorError, match="no probabilities of its own"):
        chances(**options, calibrate=False)


@pytest.mark.parametrize("estimator", [Ridge(), DecisionTreeRegressor()])
def test_importances_single_out_the_feature_that_matters(estimator):
    x, model = np.random.default_rng(0).normal(size=(200, 3)), Sklearn(estimator=estimator).fresh()
    model.names = ["a", "b", "c"]
    model.solve(x, -x[:, 1])
    assert model.explain()["importances"] == pytest.approx({"b": 1, "a": 0, "c": 0}, abs=0.02)
