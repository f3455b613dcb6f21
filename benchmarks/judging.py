"""Judging a backtest's own bets.csv of over 100,000 bets, beside that backtest. Both find the data in the cache.

SIMULATOR_TEST_DATA=... python benchmarks/judging.py
"""

import os
import tempfile
from pathlib import Path

from stopwatch import archive, timed

import simulator

SCENARIO = {"betting": {"seasons": "2009-2024"}, "strategies": {"home": {"pick": "home", "stake": "flat"}}}
SCENARIO["betting"]["bankroll"] = 1_000_000


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SIMULATOR_CACHE"], out = folder, Path(folder, "run")
        run = simulator.run(SCENARIO, data=archive(), out=out, report=False)
        typed = run.bets[["date", "odds", "stake"]].assign(selection=run.bets["home"].astype(str) + " to win")
        typed["match"] = run.bets["home"].astype(str) + " FC v " + run.bets["away"].astype(str)
        typed.to_csv(Path(folder, "typed.csv"), index=False)
        jobs = {
            "backtest": lambda: simulator.run(SCENARIO, data=archive()),
            "judge bets.csv": lambda: simulator.judge(out / "bets.csv"),
            "judge a typed log": lambda: simulator.judge(Path(folder, "typed.csv"), data=archive(), bankroll=1e6),
        }
        for name, job in jobs.items():
            seconds, summary = timed(lambda job=job: job().summary, 2)
            print(f"{name:<18}{seconds:6.2f} s {summary['bets'].sum():9,} bets {summary['profit'].sum():+12,.2f}")


if __name__ == "__main__":
    main()
