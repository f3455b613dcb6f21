"""Reading and checking a folder of season files, against a bare `pandas.read_csv` of the same files.

SIMULATOR_TEST_DATA=... python benchmarks/reading.py
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from simulator.data.load import load
from simulator.data.options import DataOptions

ROUNDS = 3


def main() -> None:
    if "SIMULATOR_TEST_DATA" not in os.environ:
        sys.exit("Set SIMULATOR_TEST_DATA to the folder that holds data/football-data.")
    folder = Path(os.environ["SIMULATOR_TEST_DATA"]) / "data" / "football-data"
    files, everything, one = (
        sorted(folder.rglob("*.csv")),
        DataOptions(files=folder),
        DataOptions(files=folder, leagues=["E0"]),
    )
    jobs = {
        # Without these two options it fails on one file in ten.
        "pandas.read_csv": lambda: [pd.read_csv(file, encoding="latin-1", on_bad_lines="skip") for file in files],
        "read and check": lambda: load(everything, cache=False),
        "again, cached": lambda: load(everything),
        "E0 alone": lambda: load(one, cache=False),
        "E0 again, cached": lambda: load(one),
    }
    best = dict.fromkeys(jobs, float("inf"))
    with tempfile.TemporaryDirectory() as cache:
        os.environ["SIMULATOR_CACHE"] = cache
        print(f"{len(files)} files, {len(load(everything)):,} matches; the best of {ROUNDS} rounds, in processor time")
        for _ in range(ROUNDS):
            for name, job in jobs.items():
                start = time.process_time()
                job()
                best[name] = min(best[name], time.process_time() - start)
    for name, seconds in best.items():
        print(f"{name:<18}{seconds:6.2f} s {seconds / best['pandas.read_csv']:6.2f}×")


if __name__ == "__main__":
    main()
