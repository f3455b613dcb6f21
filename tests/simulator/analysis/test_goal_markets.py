import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import poisson
from sklearn.metrics import brier_score_loss, log_loss

import simulator


class Fixed(simulator.Forecaster):
    def predict(self, fixtures):
        grid = simulator.poisson_grid(np.tile([[1.6], [1.1]], len(fixtures)))
        return simulator.Forecast(simulator.outcome_probabilities(grid), grid=grid)


@pytest.fixture
def matches():
    table = pd.DataFrame({"Div": "E0", "Date": "2023-08-12", "HomeTeam": list("ACEG"), "AwayTeam": list("BDFH")})
    table = table.assign(FTHG=[3, 1, 1, 0], FTAG=[1, 1, 0, 1], B365H=2.0, B365D=3.5, B365A=3.9)
    return table.assign(
        **{"B365>2.5": [1.9, 1.9, 1.9, None], "B365<2.5": [1.9, 1.9, 1.9, None]}, AHh=-0.25, B365AHH=1.8, B365AHA=2.05
    )


def test_scores_are_those_worked_out_by_hand(matches, tmp_path):
    scenario = {"models": {"fixed": Fixed, "none": "base-rates"}, "betting": {"markets": ["totals"]}}
    run = simulator.run(scenario, data=matches, out=tmp_path / "run", report=False)
    scores, over = run.goal_scores.loc["fixed"], poisson.sf(2, 2.7)
    assert scores.loc["totals", "log_loss"] == approx(log_loss([1, 0, 0, 0], [over] * 4))
    assert scores.loc["totals", "brier"] == approx(brier_score_loss([1, 0, 0, 0], [over] * 4))
    assert scores.loc["totals", "market_matches"] == 3
    assert scores.loc["totals", "log_loss_gap"] == approx(log_loss([1, 0, 0], [over] * 3) - np.log(2), abs=1e-6)
    exact = poisson.logpmf(matches["FTHG"], 1.6) + poisson.logpmf(matches["FTAG"], 1.1)
    assert scores.loc["exact score", "log_loss"] == approx(-exact.mean())
    home, draw, away = run.forecasts.iloc[0][["p_home", "p_draw", "p_away"]]
    covers = home / (home + draw / 2 + away)  # a draw loses half the stake
    assert scores.loc["handicap", "log_loss"] == approx(
        log_loss([1, 0, 1, 0], [covers] * 4, sample_weight=[1, 0.5, 1, 1])
    )
    assert simulator.compare(tmp_path / "run").goal_scores.to_numpy() == approx(run.goal_scores.to_numpy(), nan_ok=True)
    saved = json.loads((tmp_path / "run/summary.json").read_text())["goal_markets"]
    assert {each["market"] for each in saved} == {"totals", "handicap", "btts", "exact score"}


def test_nothing_is_added_unless_a_market_on_goals_is_named_and_runs_still_compare(matches):
    plain, scored = (
        simulator.run({"models": {"fixed": Fixed}, "betting": {"markets": [each]}}, data=matches)
        for each in ("1x2", "btts")
    )
    assert plain.goal_scores.empty and "p_exact_score" not in plain.forecasts
    assert simulator.compare(plain, scored).goal_scores.to_numpy() == approx(scored.goal_scores.to_numpy(), nan_ok=True)


@pytest.mark.parametrize("kind", ["least-squares", "logistic", "tsk"])
def test_a_regressor_or_classifier_learns_total_goals(kind, season_table):
    table = season_table(teams=16, seasons=5)[["Div", "Date", "HomeTeam", "AwayTeam", "FTHG", "FTAG"]]
    random = np.random.default_rng(0)
    pace = random.choice([0.8, 2.0], len(table))
    table = table.assign(pace=pace, FTHG=random.poisson(1.1 * pace), FTAG=random.poisson(0.9 * pace))
    model = {"type": kind, "features": ["pace", "elo_diff"], "refit": "season"}
    scenario = {"data": {"known_before": ["pace"]}, "betting": {"markets": ["totals"], "seasons": "2018-2019"}}
    said = simulator.run(
        scenario | {"models": {"both": model | {"totals": True}, "margin": model}}, data=table
    ).forecasts
    both, margin = (said[said["forecaster"] == name] for name in ("both", "margin"))
    assert both["p_home"].tolist() == margin["p_home"].tolist() and margin["p_totals_over"].isna().all()
    rows = both.astype({"date": str, "home": str}).merge(table, left_on=["date", "home"], right_on=["Date", "HomeTeam"])
    assert rows.groupby("pace")["p_totals_over"].mean().tolist() == approx(poisson.sf(2, [1.6, 4]), abs=0.06)


def test_the_inputs_added_for_totals_leave_the_results_forecast_alone(season_table):
    models = {name: {"type": "mamdani", "refit": "season", "totals": name == "both"} for name in ("both", "margin")}
    said = simulator.run({"models": models}, data=season_table()).forecast_scores.said
    assert said[:, 0] == approx(said[:, 1], abs=1e-6, nan_ok=True)
