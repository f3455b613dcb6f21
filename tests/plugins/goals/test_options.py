"""xG, weights, covariates, uncertainty, neutral ground and national teams, through whole scenarios."""

import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import simulator
from simulator_plugins.goals import DixonColes

P = ["p_home", "p_draw", "p_away"]
STRENGTH = np.linspace(-0.9, 0.9, 60)


def nations(seasons=5, rounds=14, leagues=("World",)):
    """Sixty teams that meet at random, a third of the time on neutral ground. The rates are kept as the truth."""
    random, parts = np.random.default_rng(0), []
    for number in range(seasons * rounds):
        home, away = random.permutation(60)[:40].reshape(2, -1)
        neutral, rain = random.random(20) < 1 / 3, random.normal(size=20)
        lead = (STRENGTH[home] - STRENGTH[away]) / 2 + 0.2 * ~neutral
        rates = np.exp(0.2 - 0.2 * rain + np.array([lead, -lead]))
        season = 2010 + number // rounds
        columns = {"date": np.datetime64(f"{season}-02-06") + 21 * (number % rounds), "season": season}
        columns |= {"league": leagues[number % len(leagues)], "neutral": neutral, "rain": rain}
        for side, team, rate in zip(("home", "away"), (home, away), rates, strict=True):
            columns |= {side: [f"Land {each:02}" for each in team], f"{side}_goals": random.poisson(rate)}
            columns[f"{side}_xg"] = (rate * random.gamma(8, 1 / 8, 20)).round(2)
        parts.append(pd.DataFrame(columns).assign(truth=rates[0] - rates[1]))
    return pd.concat(parts, ignore_index=True)


def forecasts(table, **models):
    scenario = {"data": {"known_before": ["rain"]}, "betting": {"seasons": "2013-2014"}, "models": models}
    run = simulator.run(scenario, data=table.drop(columns="truth"), cache=False)
    rows = run.forecasts.astype({"date": str, "home": str}).merge(table.astype({"date": str}), on=["date", "home"])
    return run, dict(list(rows.groupby("forecaster", observed=True)))


def error(rows):
    return ((rows["score"] - rows["truth"]) ** 2).mean() ** 0.5


def test_every_kind_of_model_allows_for_neutral_ground():
    lopsided = {"type": "logistic", "features": ["home_elo", "elo_diff"]}  # which cannot be mirrored
    models = {"goals": "dixon-coles", "elo": "elo", "pi": "pi-ratings", "classes": lopsided | {"refit": "season"}}
    run, said = forecasts(nations(), **models)
    for name in ("goals", "elo", "pi"):
        bias = (said[name]["score"] - said[name]["truth"]).groupby(said[name]["neutral"]).mean()
        assert bias.abs().max() < 0.13, name  # the home advantage is 0.55
    lean = (said["classes"]["p_home"] - said["classes"]["p_away"]).groupby(said["classes"]["neutral"]).mean()
    assert lean[False] > 0.15 and abs(lean[True]) < 0.06
    assert run.explain["goals"][-1]["settings"]["home advantage"] == approx(0.4, abs=0.08)


def test_on_neutral_ground_it_does_not_matter_who_is_listed_first():
    fixtures = pd.DataFrame({"home": ["Land 07", "Land 44"], "away": ["Land 44", "Land 07"], "league": "World"})
    models = {"goals": "poisson", "elo": "elo", "pi": "pi-ratings", "classes": {"type": "logistic", "refit": "season"}}
    models["covariate"] = {"type": "dixon-coles", "features": ["strength_diff"]}
    one, other = (
        simulator.predict(
            {"models": models},
            fixtures[row : row + 1].assign(date="2012-12-01", neutral=True),
            data=nations(3)[["date", "season", "league", "home", "away", "neutral", "home_goals", "away_goals"]],
        ).forecasts
        for row in (0, 1)
    )
    assert len(one) == 5 and (one["p_away"] > 0.45).all()
    assert one[P].to_numpy() == approx(other[P[::-1]].to_numpy(), abs=1e-9)


def test_teams_keep_their_ratings_across_competitions():
    models = {"goals": {"type": "poisson", "pool": "all"}, "elo": {"type": "elo", "pool": "all"}}
    one, several = (forecasts(nations(leagues=each), **models)[1] for each in (["World"], ["Cup", "Friendly", "Trial"]))
    assert several["goals"]["score"].to_numpy() == approx(one["goals"]["score"].to_numpy(), abs=1e-6)
    assert error(several["elo"]) == approx(error(one["elo"]), rel=0.1)


def test_xg_and_covariates_bring_a_model_nearer_the_truth():
    models = {target: {"type": "poisson", "target": target} for target in ("goals", "blend", "xg")}
    models |= {
        "rain": {"type": "poisson", "features": ["rain"]},
        "elo": "elo",
        "elo-xg": {"type": "elo", "target": "xg"},
    }
    run, said = forecasts(nations(), **models)
    assert error(said["xg"]) < error(said["blend"]) < error(said["goals"])
    assert error(said["rain"]) < error(said["goals"])
    assert run.explain["rain"][-1]["settings"]["rain on away goals"] == approx(-0.2, abs=0.05)
    assert len(said["elo-xg"]) == 560 and error(said["elo-xg"]) < 1.1 * error(said["elo"])


@pytest.mark.parametrize("kind", ["poisson", "elo"])
def test_xg_that_is_not_there_is_an_error_but_a_blend_takes_the_goals(kind):
    table = nations().drop(columns=["home_xg", "away_xg"])
    with pytest.raises(simulator.SimulatorError, match="needs the columns home_xg and away_xg"):
        forecasts(table, model={"type": kind, "target": "xg"})
    said = forecasts(table, plain=kind, blend={"type": kind, "target": "blend"})[1]
    assert said["blend"][P].to_numpy() == approx(said["plain"][P].to_numpy())


def test_a_match_of_no_weight_is_as_if_never_played():
    table = nations()
    dropped = (table.index % 3 == 0) & (table["season"] < 2013)
    spoilt = table.assign(home_goals=table["home_goals"] + 4 * dropped, trust=np.where(dropped, 0, np.nan))
    spoilt.loc[1, "trust"] = 1
    weighted = forecasts(spoilt, model={"type": "poisson", "weight": "trust"})[1]["model"]
    assert weighted["score"].to_numpy() == approx(
        forecasts(table[~dropped], model="poisson")[1]["model"]["score"], abs=0.01
    )
    for column, message in (("faith", "no column of numbers 'faith'"), ("rain", "must be 0 or more")):
        with pytest.raises(simulator.SimulatorError, match=message):
            forecasts(table, model={"type": "poisson", "weight": column})


def test_a_fitted_model_survives_pickling(monkeypatch):
    predict, scenario = (
        DixonColes.predict,
        {"data": {"synthetic": {"seasons": 2, "teams": 8}}, "models": {"m": "dixon-coles"}},
    )
    expected = simulator.run(scenario, cache=False).forecasts
    monkeypatch.setattr(
        DixonColes, "predict", lambda self, fixtures: predict(pickle.loads(pickle.dumps(self)), fixtures)
    )
    assert simulator.run(scenario, cache=False).forecasts.equals(expected)


@pytest.mark.parametrize("written", [(0, 0), (187, 1.2)])
def test_an_impossible_xg_counts_as_a_blank(written):
    said = []
    for values in (written, (np.nan, np.nan)):
        table = nations()
        table.loc[700:900, ["home_xg", "away_xg"]] = values
        run, rows = forecasts(table, model={"type": "poisson", "target": "blend"})
        said.append(rows["model"][P].to_numpy())
        assert any("xG" in note.reason for note in run.notes) == (values is written)
    assert np.array_equal(*said)


@pytest.mark.parametrize("kind", ["tsk", "mamdani", "nu-svr", "elo", "poisson"])
def test_a_model_of_xg_abstains_until_the_xg_begins(kind):
    table = nations()
    table.loc[table["season"] < 2013, ["home_xg", "away_xg"]] = np.nan
    model = {"type": kind, "target": "xg"} | ({"kernel": "linear"} if kind == "nu-svr" else {})
    said = forecasts(table, model=model)[1]["model"].dropna(subset=P)
    assert (said["date"] >= "2014").sum() == 280 and said["date"].min() > "2013-02-06"


def test_a_stray_covariate_leaves_the_forecasts_sane():
    table = nations()
    clean = forecasts(table, model={"type": "poisson", "features": ["rain"]})[1]["model"]
    table.loc[900, "rain"] = -999
    stray = forecasts(table, model={"type": "poisson", "features": ["rain"]})[1]["model"]
    assert np.abs(stray[P].to_numpy() - clean[P].to_numpy())[:280].max() < 0.2


def test_base_rates_favour_nobody_on_neutral_ground():
    table = nations()
    said = forecasts(table, model="base-rates")[1]["model"]
    neutral = said.filter(like="neutral").iloc[:, -1].to_numpy(bool)
    lead = (said["p_home"] - said["p_away"]).to_numpy()
    at_home = table[~table["neutral"]]
    assert lead[neutral] == approx(0)
    assert lead[~neutral] == approx(np.sign(at_home["home_goals"] - at_home["away_goals"]).mean(), abs=0.04)
