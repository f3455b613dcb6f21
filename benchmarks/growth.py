"""What ten times the matches, quotes or variants costs, as whole processes with no cache.

python benchmarks/growth.py
"""

import json
import sys
import tempfile
from pathlib import Path

import quotes
import workers
from stopwatch import Cost, command


def ran(verb: str, scenario: dict, folder: Path) -> Cost:
    (folder / "s.yaml").write_text(json.dumps(scenario))
    return command(sys.executable, [verb, "s.yaml", "--no-cache"], folder, folder / "cache")


def by_leagues(matches: int, folder: Path) -> Cost:
    return ran("run", workers.SCENARIO | {"data": {"synthetic": {"leagues": matches // 3800, "seasons": 10}}}, folder)


def by_seasons(matches: int, folder: Path) -> Cost:
    return ran("run", workers.SCENARIO | {"data": {"synthetic": {"leagues": 2, "seasons": matches // 760}}}, folder)


def by_quotes(count: int, folder: Path) -> Cost:
    quotes.measured("write", folder / "quotes.csv", count, "snapshots")
    return ran("run", quotes.SCENARIO | {"data": {"files": "quotes.csv"}}, folder)


def by_variants(count: int, folder: Path) -> Cost:
    scenario = {
        "data": {"synthetic": {"seasons": 11}},
        "models": {"m": "elo"},
        "strategies": {"s": {"pick": "value", "stake": "percent"}},
        "sweep": {
            "strategies.s.pick.min_edge": [2 * each / count for each in range(count // 20)],
            "strategies.s.stake.fraction": [(each + 1) / 4000 for each in range(20)],
        },
    }
    return ran("sweep", scenario, folder)


JOBS = {
    "matches, in more leagues": (by_leagues, 7600),
    "matches, in more seasons": (by_seasons, 3800),
    "timed quotes": (by_quotes, 1_000_000),
    "variants": (by_variants, 1000),
}

if __name__ == "__main__":
    print("| job | time | ten times as many | ratio |\n| --- | --- | --- | --- |")
    for title, (job, count) in JOBS.items():
        with tempfile.TemporaryDirectory() as name:
            small, large = (job(times * count, Path(name)) for times in (1, 10))
        cells = " | ".join(f"{each.seconds:.1f} s, {each.memory / 1e9:.2f} GB" for each in (small, large))
        print(f"| {count:,} {title} | {cells} | {large.seconds / small.seconds:.1f} |", flush=True)
