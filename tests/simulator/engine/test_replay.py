from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import simulator
from simulator.data.load import load
from simulator.engine.clock import periods
from simulator.plugin.registry import Registry
from simulator.runs.betting import replayed
from simulator.runs.options import RunOptions
from simulator.runs.scope import BacktestScope
from simulator.scenario.raw import RawScenario

SCENARIO = {
    "betting": {"seasons": "2016-2018"},
    "models": {
        "fuzzy": {"type": "tsk", "select": {"by": "info-gain", "top": 3}, "window": 200},
        "svr": {
            "type": "epsilon-svr",
            "window": 200,
            "pool": "all",
            "target": "closing",
            "features": ["price_rating_diff", "elo_diff"],
        },
        "goals": "dixon-coles",
    },
    "committees": {"panel": {"members": ["fuzzy", "svr", "goals"]}},
    "strategies": {
        "kelly": {"forecast": "panel", "stake": {"type": "kelly", "fraction": 0.2}},
        "chase": {"pick": "random", "stake": "martingale"},
    },
}
OBSERVER = """import pathlib, simulator
@simulator.hookimpl
def on_event(event):
    with pathlib.Path(__file__).with_name("log").open("a") as log:
        print(type(event).__name__, file=log)
"""
BEFORE_THE_RESULT = ["strategy", "date", "home", "selection", "odds", "stake"]
RESULTS = ["FTHG", "FTAG", "HS", "AS", *(f"{code}C{each}" for code in ("B365", "PS", "BW") for each in "HDA")]


def same(one, other):
    pd.testing.assert_frame_equal(
        *(each.astype(object).reset_index(drop=True) for each in (one, other)), check_exact=True
    )


@pytest.fixture(scope="module")
def usual(season_table):
    return simulator.run(SCENARIO, data=season_table(leagues=2), cache=False)


@settings(max_examples=5)
@given(share=st.floats(0.3, 0.95), seed=st.integers(2, 4), truncate=st.booleans())
def test_changing_anything_after_a_matchday_changes_nothing_up_to_it(season_table, usual, share, seed, truncate):
    table, other = season_table(leagues=2), season_table(leagues=2, seed=seed)
    rounds = periods(table["Date"].to_numpy("datetime64[D]"), "round")
    cut = rounds[int(share * len(table))]
    table.loc[rounds >= cut, RESULTS] = other.loc[rounds >= cut, RESULTS]
    table.loc[rounds > cut, "FTHG":] = other.loc[rounds > cut, "FTHG":]
    changed = simulator.run(SCENARIO, data=table[rounds <= cut] if truncate else table, cache=False)
    last = table["Date"][rounds == cut].max()
    same(*(run.forecasts[run.forecasts["date"] <= last] for run in (usual, changed)))
    same(*(run.bets.loc[run.bets["date"] <= last, BEFORE_THE_RESULT] for run in (usual, changed)))
    assert usual.summary["profit"].tolist() != changed.summary["profit"].tolist()


@settings(max_examples=3)
@given(seed=st.integers(0, 1000))
def test_the_order_of_rows_files_and_models_changes_nothing(season_table, usual, tmp_path_factory, seed):
    folder, table = tmp_path_factory.mktemp("files"), season_table(leagues=2).sample(frac=1, random_state=seed)
    for number in range(3):
        table[number::3].to_csv(folder / f"{number}.csv", index=False)
    turned = {
        "models": dict(reversed(SCENARIO["models"].items())),
        "committees": {"panel": {"members": ["goals", "fuzzy", "svr"]}},
    }
    same(
        simulator.run(SCENARIO | turned, data=sorted(folder.iterdir(), reverse=seed % 2), cache=False).bets, usual.bets
    )


@given(
    seed=st.integers(0, 1000),
    bankroll=st.sampled_from([0.07, 13.37, 1000, 1e9]),
    stake=st.sampled_from(["flat", "kelly", "martingale", "fibonacci", "to-win", {"type": "percent", "fraction": 0.6}]),
    pick=st.sampled_from(["all", "value", "underdog", "random"]),
    commission=st.sampled_from([0, 0.05]),
    exposure=st.sampled_from([1, 0.37]),
)
def test_the_ledger_reconciles_to_the_cent_and_is_never_overdrawn(seed, bankroll, stake, pick, commission, exposure):
    strategy = {"pick": pick, "stake": stake, "odds": "best", "limits": {"max_exposure": exposure}}
    betting = {"bankroll": bankroll, "commission": commission, "markets": ["handicap", "1x2", "totals"]}
    values = {"data": {"synthetic": {"teams": 6, "seasons": 2, "seed": seed}}, "betting": betting}
    values |= {"models": {"m": "market"}, "strategies": {"s": strategy}}
    run, balance = simulator.run(values, cache=False), Decimal(str(bankroll))
    for matchday, after in enumerate(run.bankroll["bankroll"]):
        bets = run.bets[run.matches["matchday"].to_numpy()[run.bets["match"]] == matchday]
        staked, profit = (sum(Decimal(str(amount)) for amount in bets[key]) for key in ("stake", "profit"))
        assert staked <= balance * Decimal(str(exposure))
        balance += profit
        assert balance == Decimal(str(after)) >= 0

    registry, how = Registry(), RunOptions(cache=False)
    scenario = RawScenario.of(values).scenario(registry)
    scope = BacktestScope.of(load(scenario.data), scenario.betting)
    assert replayed(scenario, scope, registry, how).batches[0].ledger.balance.item() == balance * 100


def test_rounds_run_from_friday_to_monday_and_from_tuesday_to_thursday():
    thursday = np.datetime64("2023-08-10")
    assert np.diff(periods(thursday + np.arange(9), "round")).tolist() == [1, 0, 0, 0, 1, 0, 0, 1]


def test_a_model_sees_only_its_leagues_window_of_finished_rounds(season_table):
    seen = []

    class Spy(simulator.Model):
        def prepare(self, history):
            seen.append(("prepare", history.league[0], len(history)))

        def fit(self, history):
            self.history = history

        def predict(self, fixtures):
            assert set(self.history.league) == set(fixtures.league) and len(self.history) == 50
            assert (
                5
                < (fixtures.date[0] - self.history.date[-1]).astype(int)
                < (9 if fixtures.season[0] == self.history.season[-1] else 300)
            )
            assert not fixtures._known.columns["home_goals"][fixtures.id[0] :].any()
            closing = fixtures._known.columns["closing"]
            assert np.isnan(closing[fixtures.id[0] : closing.shape[0]]).all()
            assert list(self.history.to_frame().columns[:7]) == [
                "date",
                "league",
                "season",
                "home",
                "away",
                "home_goals",
                "away_goals",
            ]
            return [[0.4, 0.3, 0.3]] * len(fixtures)

    scenario = {"models": {"spy": {"type": Spy, "window": 50}}, "betting": {"seasons": "2017-2018", "warmup": 1}}
    simulator.run(scenario, data=season_table(leagues=2))
    assert sorted(seen) == [("prepare", "SYN1", 50)] * 3 + [("prepare", "SYN2", 50)] * 3


def test_observers_hear_the_phases_in_order(tmp_path):
    plugin = tmp_path / "observer.py"
    plugin.write_text(OBSERVER)
    simulator.run(
        {"data": {"synthetic": {"teams": 4, "seasons": 1}}, "plugins": [plugin], "strategies": {"s": {"pick": "home"}}}
    )
    matchday = ["MatchdayOpened", "ForecastsMade", "BetsPlaced", "ResultsKnown", "BetsSettled"]
    assert (tmp_path / "log").read_text().split() == ["SeasonStarted", *matchday * 6, "SeasonEnded"]


def test_strategies_that_are_run_as_one_bet_as_they_would_alone():
    base = {
        "data": {"synthetic": {"teams": 10, "seasons": 3}},
        "models": {"m": "dixon-coles"},
        "betting": {"markets": ["1x2", "handicap"]},
    }
    strategies = {
        f"{stake}{edge}": {
            "pick": {"type": "value", "min_edge": edge},
            "stake": {"type": stake, option: 0.1 + edge},
            "limits": {"max_bet": 0.02 + edge},
        }
        for edge in (0, 0.05, 0.2)
        for stake, option in (("kelly", "fraction"), ("martingale", "amount"))
    }
    together = simulator.run(base | {"strategies": strategies}).bets
    for name, strategy in strategies.items():
        same(simulator.run(base | {"strategies": {name: strategy}}).bets, together[together["strategy"] == name])


def test_the_ledger_case(shared):
    run = simulator.run(shared / "cases/ledger/scenario.yaml")
    assert run.summary["bets"].tolist() == [1308, 1308]
    assert run.summary.loc["quarter-kelly", "final_bankroll"] / 1e9 == pytest.approx(0.0312791, abs=1e-7)
    assert run.summary.loc["flat", ["profit", "yield"]].tolist() == pytest.approx([-1208.70, -0.092408], abs=1e-6)
    assert run.scores.loc["stored", ["matches", "rps", "log_loss"]].tolist() == pytest.approx(
        [1890, 0.203786, 0.983031], abs=1e-6
    )
