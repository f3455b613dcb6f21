"""Every job beside its peer, as a Markdown table. Run it on an idle machine, with the `bench` extra installed.

SIMULATOR_TEST_DATA=... python benchmarks/run.py [svr] [fuzzy] [backtests] [systems] [weekly] [sweeps] [workers]
"""

import os
import sys
from collections.abc import Iterator

os.environ["TQDM_DISABLE"] = "1"

import backtests
import fuzzy
import svr
import sweeps
import systems
import weekly
import workers
from stopwatch import Row, files

from simulator_plugins.regressor import CORE_FEATURES


def hybrid_learning() -> Iterator[Row]:
    scenario = {"data": {"files": files(["E0"], 2015, 2024)}, "models": {"m": "tsk"}}
    rows = svr.table(scenario, 2015).tail(fuzzy.ROWS)
    x = rows[CORE_FEATURES[: fuzzy.INPUTS]].to_numpy()
    ours, theirs, agreement = fuzzy.compare((x - x.mean(axis=0)) / x.std(axis=0), rows["y"].to_numpy())
    yield Row(f"TSK, {fuzzy.EPOCHS} epochs of hybrid learning", "anfis-toolbox", ours, theirs, agreement)


JOBS = {
    "svr": svr.measure,
    "fuzzy": hybrid_learning,
    "backtests": backtests.measure,
    "systems": systems.measure,
    "weekly": weekly.measure,
    "sweeps": sweeps.measure,
    "workers": workers.measure,
}

if __name__ == "__main__":
    print("| job | peer | peer's time | ours | ratio | agreement |\n| --- | --- | --- | --- | --- | --- |")
    for name in sys.argv[1:] or JOBS:
        for row in JOBS[name]():
            print(row, flush=True)
