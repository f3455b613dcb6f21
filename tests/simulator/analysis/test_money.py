from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from simulator.analysis.pairs import forecaster_pairs, strategy_pairs
from simulator.analysis.ruin import risk
from simulator.analysis.splits import limited, splits
from simulator.analysis.staking import staking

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


def test_staking_is_told_from_the_stakes(run):
    found = [staking(run.daily, column) for column in range(6)]
    assert found == ["fixed", "proportional", "fixed", "proportional", "chasing", "chasing"]
    assert risk(run.daily, 4) is risk(run.daily, 7) is None


@pytest.mark.parametrize("reset", ["never", "season"])
@pytest.mark.parametrize("stake", [{"type": "flat", "amount": 12}, {"type": "percent", "fraction": 0.03}])
def test_risk_of_ruin_agrees_with_a_plain_simulation(replay, stake, reset):
    run = replay({"s": {"pick": "favourite", "stake": stake}}, betting={"reset": reset})
    daily, random = run.daily, np.random.default_rng(0)
    days = [(p / 100, o / 100) for p, o in zip(daily.profit[:, 0], daily.opening[:, 0], strict=True) if o >= 1000]
    lowest = []
    for _ in range(1000):
        bankroll = low = 1000
        for step, day in enumerate(random.integers(len(days), size=114)):
            bankroll = 1000 if reset == "season" and step % 38 == 0 else bankroll
            profit, opening = days[day]
            bankroll += profit * (bankroll / opening if stake["type"] == "percent" else 1)
            low = min(low, bankroll)
        lowest.append(low)
    found = risk(daily, 0)
    assert found.ruin == pytest.approx(np.mean(np.array(lowest) <= 100), abs=0.08)
    assert found.halved == pytest.approx(np.mean(np.array(lowest) <= 500), abs=0.08)
    assert found.halved > 0.1


def test_seasons_without_bets_do_not_dilute_the_risk(replay):
    strategy = {"s": {"pick": "favourite", "stake": {"type": "flat", "amount": 25}}}
    alone = replay(strategy, betting={"reset": "season", "seasons": 2018})
    whole = replay(strategy, betting={"reset": "season"})
    padded = replace(whole, bets=whole.bets.query("season == 2018"))
    assert risk(padded.daily, 0).halved == pytest.approx(risk(alone.daily, 0).halved, abs=0.06)
    assert risk(alone.daily, 0).halved > 0.2


def test_a_winner_is_riskier_without_its_edge(run):
    found = risk(run.daily, 0)
    assert found.ruin_without_edge > found.ruin + 0.02


def test_strategies_are_paired(run):
    pairs = strategy_pairs(run.daily, [0, 1, 6, 7])
    assert pairs[0, 1] == (0, 0, 0, False)  # the same bets
    assert not pairs[0, 7].clear
    by_matchday = run.daily.level_profit / 10
    expected = stats.ttest_rel(by_matchday[:, 0], by_matchday[:, 6]).confidence_interval()
    assert pairs[0, 6][1:3] == pytest.approx(expected, abs=0.03)


def test_forecasters_are_paired(run):
    difference = forecaster_pairs(run.scoreboard, [0, 1])[0, 1]
    assert difference.value == pytest.approx(run.scores["rps"].diff(-1).iloc[0])
    assert difference.high < 0 and difference.clear


def test_splits_add_up(run):
    for table in splits(run.bets).values():
        totals = table.groupby("strategy", observed=True)[["bets", "profit"]].sum()
        np.testing.assert_allclose(totals, run.summary.loc[list(totals.index), ["bets", "profit"]])


def test_cut_and_refused_bets_keep_their_reason(run):
    table = limited(run.bets, run.refused).set_index(["strategy", "fate", "limit"])
    assert table.loc["capped", "cut", "max_stake"].tolist() == [1140, 11_400, 1140]
    assert table.loc["refused", "refused", "min_stake"].tolist() == [1140, 11_400, 0]
