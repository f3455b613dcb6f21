"""Ten million timed quotes, from a CSV file to a backtest's figures, against pandas' `read_csv` and `merge_asof`.

python benchmarks/quotes.py [QUOTES] [snapshots|changes]

Each side runs in a process of its own. In `snapshots` all bookmakers share a match's times. In `changes` each has its
own, to the second, so that there are millions of different ones.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

BOOKMAKERS, TIMES, TEAMS = 10, 44, 20
SELECTIONS = ["home", "draw", "away"]
SCENARIO = {
    "betting": {"at": "24h", "seasons": "2000-2099"},
    "strategies": {"home": {"pick": "home", "odds": "book-0"}},
}


def write_quotes(path: Path, count: int, shared_times: bool) -> None:
    import pyarrow as pa
    from pyarrow import csv

    rng, matches = np.random.default_rng(0), -(-count // (BOOKMAKERS * TIMES * 3))
    week, game = np.divmod(np.arange(matches), TEAMS // 2)
    teams = np.array([rng.permutation(TEAMS) for _ in range(week.max() + 1)])
    days = 364 * (week // 38) + 7 * (week % 38)
    kickoff = np.datetime64("2005-08-13T12:00:00") + (days * 86400 + game * 3600).astype("timedelta64[s]")
    match, when, bookmaker, selection = np.indices((matches, TIMES, BOOKMAKERS, 3), np.int32).reshape(4, -1)
    ahead = (TIMES - when) * 3600 - (0 if shared_times else rng.integers(0, 3600, len(match) // 3).repeat(3))
    chances = rng.dirichlet([18, 11, 12], matches)[match, selection]

    def text(names: object, codes: np.ndarray) -> pa.Array:
        return pa.array(names).take(codes)

    clubs = [f"Club {number}" for number in range(TEAMS)]
    columns = {
        "kickoff": pa.array(kickoff[match], pa.timestamp("s", "UTC")),
        "home": text(clubs, teams[week, 2 * game][match]),
        "away": text(clubs, teams[week, 2 * game + 1][match]),
        "home_goals": rng.poisson(1.5, matches)[match],
        "away_goals": rng.poisson(1.1, matches)[match],
        "bookmaker": text([f"book-{number}" for number in range(BOOKMAKERS)], bookmaker),
        "quoted_at": pa.array(kickoff[match] - ahead.astype("timedelta64[s]"), pa.timestamp("s", "UTC")),
        "market": text(["1x2"], np.zeros(len(match), np.int8)),
        "selection": text(SELECTIONS, selection),
        "odds": (1 / (chances * rng.uniform(1.03, 1.07, len(match)))).round(2),
    }
    csv.write_csv(pa.table(columns), path, csv.WriteOptions(quoting_style="none"))


def ours(path: str) -> float:
    import simulator

    return float(simulator.run(SCENARIO, data=path, cache=False).bets["odds"].sum())


def with_pandas(path: str) -> float:
    """What stood a day before each match, for each bookmaker and selection."""
    quotes = pd.read_csv(path)
    for name in ("kickoff", "quoted_at"):
        quotes[name] = pd.to_datetime(quotes[name], format="ISO8601")
    keys = ["kickoff", "home", "bookmaker", "market", "selection"]
    asked = quotes[keys].drop_duplicates().sort_values("kickoff")
    asked["quoted_at"] = asked["kickoff"] - pd.Timedelta(hours=24)
    stood = pd.merge_asof(asked, quotes.sort_values("quoted_at"), on="quoted_at", by=keys)
    return float(stood.query("bookmaker == 'book-0' and selection == 'home'")["odds"].sum())


def measured(*arguments: object) -> tuple[float, float, float, str]:
    """Seconds on the clock and of processor time, peak gigabytes, and what the process printed."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, __file__, *map(str, arguments)], stdout=subprocess.PIPE, text=True) as child:
        _, _, usage = os.wait4(child.pid, 0)
        printed = child.communicate()[0].strip()
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9, printed


def main(count: str = "10000000", kind: str = "snapshots") -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "quotes.csv")
        measured("write", path, count, kind)
        print(f"{int(count):,} quotes as {kind}, {path.stat().st_size / 1e6:,.0f} MB")
        for name in JOBS:
            clock, processor, peak, total = measured(name, path)
            print(f"{name:<10}{clock:6.1f} s {processor:6.1f} s of processor {peak:5.2f} GB  sum of odds {total}")


JOBS = {"pandas": with_pandas, "simulator": ours}

if __name__ == "__main__":
    match sys.argv[1:]:
        case ["write", path, count, kind]:
            write_quotes(Path(path), int(count), kind == "snapshots")
        case [name, path] if name in JOBS:
            print(f"{JOBS[name](path):.2f}")
        case arguments:
            main(*arguments)
