"""What every built-in plugin must do, and the small models that have no file of their own."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.neighbors import KernelDensity, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import simulator
from simulator import SimulatorError
from simulator.plugin.registry import KINDS, Registry
from simulator_plugins.learners.bayes import NearestMean, Parzen

NAMES = {kind: Registry().names(kind) for kind in KINDS}
NEED_OPTIONS = ("file", "sklearn", "columns", "always")
LEARNERS = [name for name in NAMES["models"] if name not in (*NEED_OPTIONS, "market", "base-rates")]


@pytest.mark.parametrize("name", [name for names in NAMES.values() for name in names if name not in NEED_OPTIONS])
def test_every_plugin_keeps_the_contract(name, command):
    done = command("plugin", "check", name)
    assert done.status == 0 and ("ok   repeatable" in done.out or "ok   its example" in done.out), done


def test_the_models_that_need_an_option_keep_it_too(command, season_table):
    table = season_table(teams=14, seed=7)  # the league that the checks use
    ever_present = table.groupby("HomeTeam").filter(lambda matches: len(matches) == 4 * 13)
    ever_present = ever_present[ever_present["AwayTeam"].isin(ever_present["HomeTeam"])]
    ever_present[["Date", "HomeTeam", "AwayTeam"]].assign(p_home=0.4, p_draw=0.3, p_away=0.3).to_csv("mine.csv")
    assert command("plugin", "check", "sklearn", "--set", "estimator=sklearn.linear_model.Ridge").status == 0
    assert "--set path=VALUE" in command("plugin", "check", "file").err
    assert command("plugin", "check", "file", "--set", "path=mine.csv").status == 0


def test_with_no_options_and_no_shots_every_model_beats_base_rates_and_is_sane_for_promoted_clubs(season_table):
    table = season_table(teams=20, seasons=5, seed=3).drop(columns=["HS", "AS"])
    run = simulator.run(
        {
            "models": {name: name for name in [*LEARNERS, "base-rates"]},
            "betting": {"seasons": "2018-2019", "warmup": 1},
        },
        data=table,
    )
    assert (run.scores["matches"] == 760).all()
    assert run.scores["rps"].idxmax() == "base-rates"
    opening = run.forecasts[run.forecasts["date"].between("2019-08-01", "2019-08-20")][["p_home", "p_draw", "p_away"]]
    assert len(opening) and opening.to_numpy().min() > 0.01 and opening.to_numpy().max() < 0.95


def test_on_very_thin_history_models_abstain(season_table):
    run = simulator.run(
        {"models": {name: name for name in LEARNERS if name != "closing-line"}}, data=season_table()[:12]
    )
    assert run.forecasts.empty


def test_a_pipeline_can_be_passed_as_a_model():
    models = {"direct": make_pipeline(PolynomialFeatures(2, include_bias=False), Ridge(alpha=50))}
    models["named"] = {
        "type": "sklearn",
        "estimator": "sklearn.linear_model.Ridge",
        "params": {"alpha": 50},
        "expand": "polynomial",
    }
    scores = simulator.run({"data": {"synthetic": {"teams": 12, "seasons": 3}}, "models": models}).scores
    assert scores.loc["direct", "rps"] == scores.loc["named", "rps"] < 0.25


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"estimator": "sklearn.svm.Nothing"}, "cannot import"),
        ({"estimator": "pathlib.Path"}, "not a scikit-learn estimator"),
        ({"estimator": "sklearn.svm.SVC", "params": {"cost": 1}}, "Invalid parameter 'cost'"),
        ({"estimator": "sklearn.svm.SVC", "target": "closing"}, "name a regressor"),
    ],
)
def test_a_wrong_estimator_is_refused_before_the_run(options, message):
    with pytest.raises(SimulatorError, match=message):
        simulator.run({"models": {"m": {"type": "sklearn", **options}}})


def test_the_classical_classifiers_agree_with_scikit_learns_parts():
    random = np.random.default_rng(0)
    y = random.integers(3, size=200)
    x, new = random.normal(size=(200, 6)) + y[:, None], random.normal(size=(50, 6)) + 1
    assert (
        NearestMean().fit(x, y).decision_function(new).argmax(axis=1) == NearestCentroid().fit(x, y).predict(new)
    ).all()
    densities = np.array(
        [
            (y == each).sum() * np.exp(KernelDensity(bandwidth=0.8).fit(x[y == each]).score_samples(new))
            for each in range(3)
        ]
    )
    assert Parzen(0.8).fit(x, y).predict_proba(new) == pytest.approx((densities / densities.sum(axis=0)).T)


def test_base_rates_and_the_market(season_table):
    table = season_table(seasons=2)
    run = simulator.run(
        {"models": {"b": "base-rates", "m": {"type": "market", "odds": "bwin", "devig": "multiplicative"}}}, data=table
    )
    first = run.forecasts.groupby("forecaster")["p_home"].first()
    assert first["b"] == pytest.approx(((table["FTHG"] > table["FTAG"])[:132].sum() + 1) / 135)
    implied = 1 / table.loc[132, ["BWH", "BWD", "BWA"]]
    assert first["m"] == pytest.approx(implied["BWH"] / implied.sum())
    with pytest.raises(SimulatorError, match=r"from 'pinacle'. It has: .*pinnacle"):
        simulator.run({"models": {"m": {"type": "market", "odds": "pinacle"}}}, data=table)


@pytest.mark.parametrize("kind", ["models", "rankers", "fusions"])
def test_every_built_in_declares_itself_cacheable(kind):
    registry = Registry()
    assert [name for name in NAMES[kind] if not vars(registry.find(kind, name).plugin).get("cacheable")] == []


def test_the_market_has_no_grid_where_its_handicap_contradicts_its_1x2(season_table):
    results = season_table(seasons=2)[["Div", "Date", "HomeTeam", "AwayTeam", "FTHG", "FTAG"]]
    table = results.assign(AHh=-0.5, B365H=1.5, B365D=4.2, B365A=6.5, B365AHH=1.5, B365AHA=2.6)
    table.loc[200, ["B365AHH", "B365AHA"]] = 2.6, 1.5
    strategy = {"markets": ["handicap"], "odds": "bet365", "pick": {"type": "value", "min_edge": -0.5}}
    scenario = {"models": {"m": {"type": "market", "odds": "bet365"}}, "strategies": {"s": strategy}}
    assert simulator.run(scenario, data=table).bets["match"].nunique() == 131
