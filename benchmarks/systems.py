"""1,000 variants of a betting system, beside one of them in penaltyblog."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import numpy as np
import yaml
from stopwatch import BIG_FIVE, UNCACHED, Row, as_frame, files, matches, python, timed

from simulator.runs.sweep import run_sweep
from simulator.scenario.raw import RawScenario

WHERE = 'selection == "home" and low <= odds <= high and team_winless_streak >= n'
ONE = {"low": 3.0, "high": 5.0, "n": 2}
VALUES = {"low": np.linspace(1.4, 3.2, 10).round(1), "high": np.linspace(3.5, 8, 10), "n": np.arange(1, 11)}
SCENARIO = {
    # By date, as penaltyblog goes, so that both know the same results.
    "betting": {"seasons": "2005-2024", "matchday": "date", "bankroll": 1e6},
    "strategies": {"s": {"where": WHERE, "params": ONE}},
    "sweep": {f"strategies.s.params.{name}": values.tolist() for name, values in VALUES.items()},
}


def measure() -> Iterator[Row]:
    from peers import penaltyblog_backtests as peer

    data = matches(BIG_FIVE, 2005, 2024)
    raw = RawScenario.of(SCENARIO, changes={"betting.histories": 0})
    with mock.patch("simulator.runs.sweep.scenario_data", return_value=data):
        ours, figures = timed(lambda: run_sweep(raw, UNCACHED).figures)
    theirs, results = timed(lambda: peer.home_without_a_win(as_frame(data), **ONE), 1)
    bets, profit = figures.loc["s[low=3.0, high=5.0, n=2]", ["bets", "profit"]]
    assert bets == results["Total Bets"] and abs(profit - results["Profit"]) < 0.01, (bets, profit, results)
    job = f"1,000 variants of a system, {figures['bets'].sum():,} bets, against one"
    yield Row(job, "penaltyblog", ours, theirs, f"the same {bets:,.0f} bets and profit in that one")

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "s.yaml").write_text(yaml.safe_dump(SCENARIO | {"data": {"files": files(BIG_FIVE, 2005, 2024)}}))
        whole, _ = timed(lambda: python("-m", "simulator", "sweep", "s.yaml", "--no-cache", folder=folder), 1)
    yield Row("the same, ours as a whole command with its report", "penaltyblog", whole, theirs, "as above")
