"""Whole backtests, beside penaltyblog's and backtestbuddy's."""

import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import numpy as np
from stopwatch import BIG_FIVE, CHANCES, UNCACHED, Row, as_frame, files, matches, python, replayed, timed, whole_process

from simulator.runs.folder.spreadsheet import write_csv
from simulator.runs.sweep import run_sweep
from simulator.scenario.raw import RawScenario

GOALS = {
    "betting": {"seasons": "2019-2023", "matchday": "date", "warmup": 0, "bankroll": 1e6},
    "models": {"goals": {"type": "dixon-coles", "spread": 0.25}},  # a fixed, wide prior, since the peer has none
    "strategies": {"value": {"pick": {"type": "value", "min_edge": 0.05}}},
}


def measure() -> Iterator[Row]:
    yield from dixon_coles()
    yield no_model()
    yield staking_variants()


def dixon_coles() -> Iterator[Row]:
    from peers import penaltyblog_backtests as peer

    data = matches(["E0"], 2014, 2023)
    ours, run = timed(lambda: replayed(GOALS, data))
    theirs, forecasts = timed(lambda: peer.dixon_coles(as_frame(data)), 1)
    both = run.forecasts.astype({"date": str, "home": str}).merge(
        forecasts, on=["date", "home"], suffixes=("", "_peer")
    )
    gap = np.abs(both[CHANCES].to_numpy() - both[[f"{name}_peer" for name in CHANCES]].to_numpy()).mean()
    assert len(both) > 1850 and gap < 0.02, gap
    agreement = f"probabilities {gap:.3f} apart on average; ours has a prior"
    yield Row("Dixon–Coles each date, five seasons", "penaltyblog", ours, theirs, agreement)
    ours, _ = whole_process(GOALS | {"data": {"files": files(["E0"], 2014, 2023)}})
    with tempfile.TemporaryDirectory() as folder:
        as_frame(data).to_csv(Path(folder, "matches.csv"))
        theirs, _ = timed(lambda: python(peer.__file__, folder=folder), 1)
    yield Row("the same, whole process", "penaltyblog", ours, theirs, "as above")


def no_model() -> Row:
    from peers import penaltyblog_backtests as peer

    data = matches(BIG_FIVE, 2005, 2024)
    scenario = {
        "betting": {"seasons": "2005-2024", "matchday": "date", "bankroll": 1e6},
        "strategies": {"s": {"pick": "home"}},
    }
    ours, run = timed(lambda: replayed(scenario, data))
    theirs, results = timed(lambda: peer.home_wins(as_frame(data)), 1)
    bets, profit = run.figures.loc["s", ["bets", "profit"]]
    assert bets == results["Total Bets"] and abs(profit - results["Profit"]) < 0.01, (bets, profit, results)
    return Row(f"no model, {bets:,.0f} bets by date", "penaltyblog", ours, theirs, "the same bets and profit")


def staking_variants() -> Row:
    from backtestbuddy.backtest.sport_backtest import PredictionBacktest
    from backtestbuddy.strategies.sport_strategies import ValueBet

    data = matches(["E0"], 2014, 2023)
    forecasts = replayed(GOALS, data).forecasts
    data = data[data.season >= 2019]
    edges, fractions = np.linspace(0, 0.195, 40).round(3).tolist(), np.linspace(0.001, 0.025, 25).round(3).tolist()
    with tempfile.TemporaryDirectory() as folder, mock.patch("simulator.runs.sweep.scenario_data", return_value=data):
        write_csv(forecasts, Path(folder, "forecasts.csv"))
        scenario = {
            "betting": GOALS["betting"] | {"bankroll": 1e9, "histories": 0},
            "models": {"stored": {"type": "file", "path": f"{folder}/forecasts.csv"}},
            "strategies": {"s": {"pick": "value", "stake": "percent"}},
            "sweep": {"strategies.s.pick.min_edge": edges, "strategies.s.stake.fraction": fractions},
        }
        ours, figures = timed(lambda: run_sweep(RawScenario.of(scenario), UNCACHED).figures)
    table = as_frame(data).reset_index(drop=True).join(forecasts[CHANCES])
    table = table.assign(outcome=1 - np.sign(table["home_goals"] - table["away_goals"]), pick=0)

    def evaluate(edge: float, fraction: float) -> float:
        strategy = ValueBet(min_ev=edge, fraction=fraction)
        columns = (["odds_home", "odds_draw", "odds_away"], "outcome", "date", "pick")
        return PredictionBacktest(table, *columns, 1e9, strategy, CHANCES, settle_simultaneous=True).evaluate(
            "Bankroll Final [$]"
        )

    theirs, finals = timed(lambda: [evaluate(*variant) for variant in itertools.product(edges, fractions)], 1)
    gap = np.abs(figures["final_bankroll"].drop("chosen-each-season") / finals - 1).max()
    assert gap < 1e-5, gap
    return Row("1,000 staking variants", "backtestbuddy", ours, theirs, f"final bankrolls within {gap:.0e}")
