import numpy as np
import pandas as pd
import pytest
from scipy import stats

import simulator
from simulator.analysis.pairs import forecaster_pairs, strategy_pairs
from simulator.analysis.splits import Splits, limited

HOME = {"pick": "home", "stake": {"type": "flat", "amount": 10}}
STRATEGIES = {
    "flat": HOME,
    "percent": {"pick": "home", "stake": {"type": "percent", "fraction": 0.005}},
    "to-win": {"pick": "draw", "stake": {"type": "to-win", "amount": 2}},
    "kelly": {"forecast": "sharp", "stake": "kelly"},
    "martingale": {"pick": "favourite", "stake": "martingale"},
    "fibonacci": {"pick": "favourite", "stake": "fibonacci"},
    "capped": {"pick": "away", "stake": {"type": "flat", "amount": 10}, "limits": {"max_stake": 1}},
    "refused": HOME | {"limits": {"min_stake": 20}},
}
MODELS = {"sharp": {"type": "market", "odds": "pinnacle"}, "naive": {"type": "base-rates"}}


@pytest.fixture(scope="module")
def run(replay):
    return replay(STRATEGIES, {"edge": 0.2}, models=MODELS)


def test_yield_without_the_best_bets(run):
    rest = run.bets.query("strategy == 'percent'").sort_values("profit")[:-5]
    assert run.summary.loc["percent", "yield_without_best"] == pytest.approx(rest["profit"].sum() / rest["stake"].sum())


@pytest.mark.parametrize("commission", [0, 0.05])
def test_a_replay_at_the_break_even_haircut_breaks_even(replay, commission):
    def summary(haircut):
        betting = {"haircut": haircut, "commission": commission, "bankroll": 1e6}
        return replay({"home": HOME | {"stake": {"type": "flat", "amount": 1000}}}, {"edge": 0.2}, betting).summary

    assert summary(summary(0).loc["home", "break_even_haircut"]).loc["home", "yield"] == pytest.approx(0, abs=2e-5)


def test_a_loser_has_no_haircut_to_spare(run):
    assert (run.summary["break_even_haircut"].isna() == (run.summary["profit"] <= 0)).all()


def test_strategies_are_paired(run):
    pairs, summary = strategy_pairs(run.totals, [0, 1, 6, 7]), run.summary
    assert pairs[0, 1] == pytest.approx((0, 0, 0, False), abs=1e-12)  # the same bets
    assert not pairs[0, 7].clear
    assert pairs[0, 6].value == pytest.approx(summary["expected_yield"].iloc[[0, 6]] @ np.array([1, -1]))
    widths = (summary["expected_yield_high"] - summary["expected_yield_low"]).iloc[[0, 6]]
    assert np.hypot(*widths) < pairs[0, 6].high - pairs[0, 6].low < 1.1 * widths.sum()  # home and away luck is opposed
    assert pairs[0, 6].clear


def test_without_a_close_strategies_are_paired_on_their_results(season_table):
    table = season_table(teams=20).filter(regex="^(?!.*C[HDA]$)")
    strategies = {name: {"pick": name, "stake": {"type": "flat", "amount": 1}} for name in ("home", "away")}
    totals = simulator.run({"strategies": strategies}, data=table).totals
    expected = stats.ttest_rel(*totals.level.profit.T / 10).confidence_interval()
    assert strategy_pairs(totals, [0, 1])[0, 1][1:3] == pytest.approx(expected, abs=0.03)


def test_forecasters_are_paired(run):
    difference = forecaster_pairs(run.forecast_scores, [0, 1])[0, 1]
    assert difference.value == pytest.approx(run.scores["rps"].diff(-1).iloc[0])
    assert difference.high < 0 and difference.clear


def test_splits_add_up(run):
    splits = Splits(run.placed, run.matches)
    sums = pd.DataFrame(splits.sums(slice(None))).groupby("way")[["bets", "profit"]].sum()
    whole = [run.summary["bets"].sum(), 100 * run.summary["profit"].sum()]
    np.testing.assert_allclose(sums, [whole] * 9 + [np.multiply(whole, 2)])  # a bet counts for two clubs


def test_cut_and_refused_bets_keep_their_reason(run):
    table = limited(run.all_bets).set_index(["strategy", "fate", "limit"])
    assert table.loc["capped", "cut", "max_stake"].tolist() == [1140, 11_400, 1140]
    assert table.loc["refused", "refused", "min_stake"].tolist() == [1140, 11_400, 0]
