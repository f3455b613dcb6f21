import json

import numpy as np
import pandas as pd
import pytest

import simulator

FLAT = {"type": "flat", "amount": 12}


class Cautious(simulator.Stake):
    """It remembers its peak without hearing results, and halves its stake below it."""

    def start(self):
        self.peak = 0

    def stake(self, offers, picked, bankroll):
        self.peak = max(self.peak, bankroll)
        return 30 if bankroll >= self.peak else 15


class Bold(simulator.Stake):
    def stake(self, offers, picked, bankroll):
        return 5 if bankroll > 800 else 40


# Each rule again in plain Python: its stake from the bankroll, the peak and the losing matchdays in a row.
RULES = {
    "flat": (FLAT, {}, lambda bankroll, peak, losses: 12),
    "percent": ({"type": "percent", "fraction": 0.03}, {}, lambda bankroll, peak, losses: 0.03 * bankroll),
    "capped": ({"type": "flat", "amount": 25}, {"max_bet": 0.04}, lambda bankroll, *_: min(25, 0.04 * bankroll)),
    "martingale": ({"type": "martingale", "amount": 1}, {"max_stake": 32}, lambda _, __, losses: min(2**losses, 32)),
    "cautious": (Cautious, {}, lambda bankroll, peak, losses: 30 if bankroll >= peak else 15),
    "bold": (Bold, {}, lambda bankroll, peak, losses: 5 if bankroll > 800 else 40),
}


@pytest.mark.parametrize("reset", ["never", "season"])
@pytest.mark.parametrize("rule", RULES)
def test_the_risks_agree_with_a_plain_simulation(replay, rule, reset):
    stake, limits, amount = RULES[rule]
    tiny = {"pick": "favourite", "stake": {"type": "flat", "amount": 0.01}}
    run = replay({"s": {"pick": "favourite", "stake": stake, "limits": limits}, "all": tiny}, betting={"reset": reset})
    bets = run.bets.query("strategy == 'all'")
    returns = bets["level_profit"].groupby(run.matches["matchday"].to_numpy()[bets["match"]]).sum().tolist()
    random, lowest = np.random.default_rng(0), []
    found = run.summary.loc["all"]
    spread = (found["expected_yield_high"] - found["expected_yield_low"]) / 3.92
    for true_yield in random.normal(found["expected_yield"], spread, 1000).tolist():
        low, luck = 1000, 10 * (found["level_yield"].item() - true_yield)  # of a matchday's ten bets
        for step, day in enumerate(random.integers(114, size=114).tolist()):
            if step == 0 or (reset == "season" and step % 38 == 0):
                bankroll, peak, losses = 1000, 1000, 0
            bankroll += min(amount(bankroll, peak, losses), bankroll / 10) * (returns[day] - luck)
            peak, losses, low = max(peak, bankroll), (losses + 1) * (returns[day] < 0), min(low, bankroll)
        lowest.append(low)
    found = run.summary.loc["s"]
    assert found["risk_of_ruin"] == pytest.approx(np.mean(np.array(lowest) <= 100), abs=0.09)
    assert found["risk_of_halving"] == pytest.approx(np.mean(np.array(lowest) <= 500), abs=0.09)
    assert found["risk_of_halving"] > 0.02


def test_the_same_bets_have_the_same_risk_however_the_rule_is_written(replay, tmp_path):
    strategies = {
        "flat": {"pick": "favourite", "stake": FLAT},
        "capped": {"pick": "favourite", "stake": {"type": "percent", "fraction": 0.5}, "limits": {"max_stake": 12}},
    }
    simulator.compare(replay(strategies), out=tmp_path / "run", report=False)
    saved = json.loads((tmp_path / "run/summary.json").read_text())["strategies"]
    assert saved["flat"]["risk_of_ruin"] == saved["capped"]["risk_of_ruin"] > 0.1
    assert simulator.compare(tmp_path / "run").summary.loc["flat", "risk_of_ruin"] == saved["flat"]["risk_of_ruin"]


def test_a_winner_is_riskier_without_its_edge(replay):
    found = replay({"s": {"pick": "home", "stake": FLAT}}, {"edge": 0.2}).summary.loc["s"]
    assert found["risk_of_ruin_without_edge"] > found["risk_of_ruin"] + 0.02


def test_seasons_without_bets_do_not_dilute_the_risk(season_table):
    table = season_table(teams=20)
    table.loc[: 3 * 380 - 1, ["B365H", "B365D", "B365A"]] = None
    scenario = {
        "betting": {"reset": "season", "odds": "bet365"},
        "strategies": {"s": {"pick": "favourite", "stake": {"type": "flat", "amount": 25}}},
    }
    padded, alone = (simulator.run(scenario, data=table, set=each).summary for each in ({}, {"betting.seasons": 2018}))
    assert padded["risk_of_halving"].item() == pytest.approx(alone["risk_of_halving"].item(), abs=0.06)
    assert alone["risk_of_halving"].item() > 0.2


def test_a_rule_that_cannot_be_resampled_costs_only_its_risk(replay):
    class InOrder(simulator.Stake):
        def start(self):
            self.date = np.datetime64("1900")

        def stake(self, offers, picked, bankroll):
            assert offers.fixtures.date[0] > self.date
            self.date = offers.fixtures.date[0]
            return 1

    run = replay({"s": {"pick": "home", "stake": InOrder}})
    assert pd.isna(run.summary.loc["s", "risk_of_ruin"]) and "'s' has no risk of ruin" in run.warnings[-1]


def test_on_real_matches(shared):
    risks = simulator.run(shared / "cases/replay/ruin.yaml").summary["risk_of_ruin"]
    assert 0.05 < risks["flat-10"] == risks["percent-capped-10"] < 0.25
    assert risks["quarter-kelly"] < 0.01 and risks["quarter-kelly"] <= risks["half-kelly"]


def test_the_risk_does_not_follow_the_luck(season_table):
    lucky = season_table(teams=20)
    lucky.loc[lucky.index[lucky["FTHG"] <= lucky["FTAG"]][::10], ["FTHG", "FTAG"]] = [1, 0]
    found = simulator.run({"strategies": {"s": {"pick": "home"}}}, data=lucky).summary.loc["s"]
    assert found["expected_yield"] < 0 < found["yield"] and found["risk_of_loss"] > 0.7


FROZEN = {
    "percent": ({"type": "percent", "fraction": 0.01}, {"min_stake": 8}),
    "capped": (FLAT, {"min_stake": 8, "max_bet": 0.01}),
    "remembering": (Cautious, {"min_stake": 8, "max_bet": 0.01}),
}


@pytest.mark.parametrize("rule", FROZEN)
def test_a_bankroll_too_small_for_the_least_stake_is_bust_and_ruined(replay, rule):
    stake, limits = FROZEN[rule]
    run = replay({"s": {"pick": "underdog", "stake": stake, "limits": limits}}, betting={"histories": 200})
    found = run.summary.loc["s"]
    assert 700 < run.accounts["s"].frozen == found["final_bankroll"] < 800
    assert abs(pd.Timestamp(found["bust"]) - run.bets["date"].max()) < pd.Timedelta(days=3)
    assert found["risk_of_ruin"] > 0.8 and found["risk_of_halving"] == 0
    assert any("'s' can no longer bet" in each for each in run.warnings)


def test_a_rule_that_often_asks_for_too_little_is_not_frozen(replay):
    kelly = {"stake": {"type": "kelly", "fraction": 0.1}, "limits": {"min_stake": 5}, "odds": "best"}
    run = replay({"s": kelly}, models={"m": {"type": "market", "odds": "pinnacle"}})
    assert len(run.refused) > len(run.bets) > 0 and run.accounts["s"].bust is None


@pytest.mark.parametrize(("min_stake", "bust"), [(0.07, False), (0.071, True)])
def test_the_least_stake_is_in_whole_cents(play, min_stake, bust):
    stake = {"pick": "away", "stake": {"type": "flat", "amount": 0.93}, "limits": {"min_stake": min_stake}}
    assert (play([{}], {"s": stake}, bankroll=1).accounts["s"].bust is not None) == bust
