"""The time, memory and disk that large sweeps take. It needs SIMULATOR_TEST_DATA.

python benchmarks/sweeps.py

SIMULATOR_RELEASED may name a Python that has release 0.1.0, which is then measured on the smaller sweep.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

FRACTIONS = 50


def scenario(variants: int) -> dict[str, object]:
    """Ten Premier League seasons, with Kelly stakes."""
    edges = variants // FRACTIONS
    return {
        "data": {"files": str(Path(os.environ["SIMULATOR_TEST_DATA"]) / "data" / "football-data"), "leagues": ["E0"]},
        "betting": {"seasons": "2015-2024", "odds": "best", "bankroll": 10_000},
        "models": {"goals": "dixon-coles"},
        "strategies": {"kelly": {"pick": "value", "stake": "kelly"}},
        "sweep": {
            "strategies.kelly.pick.min_edge": [round(0.2 * each / edges, 6) for each in range(edges)],
            "strategies.kelly.stake.fraction": [(each + 1) / 200 for each in range(FRACTIONS)],
        },
    }


def measured(label: str, command: list[str], variants: int) -> dict[str, tuple[int, float]]:
    """Each variant's bets and profit."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "sweep.yaml").write_text(json.dumps(scenario(variants)))
        words = [*command, "sweep", "sweep.yaml", "--out", "run"]
        process = subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, f"{label} failed"
        disk = sum(each.stat().st_size for each in (folder / "run").iterdir())
        print(
            f"{label}, {variants:,} variants: {usage.ru_utime + usage.ru_stime:.0f} s of processor time, "
            f"{usage.ru_maxrss / 1e6:.2f} GB of memory, {disk / 1e6:.0f} MB of disk",
            flush=True,
        )
        rows = json.loads((folder / "run/summary.json").read_text())["strategies"]
    return {name: (row["bets"], row["profit"]) for name, row in rows.items()}


def main() -> None:
    ours = [sys.executable, "-m", "simulator"]
    small, large = (measured("This release", ours, variants) for variants in (2000, 20_000))
    assert all(large[name] == each for name, each in small.items() if "[" in name), "the two sweeps disagree"
    if released := os.environ.get("SIMULATOR_RELEASED"):
        theirs = measured("Release 0.1.0", [str(Path(released).absolute()), "-m", "simulator"], 2000)
        print(f"{sum(small[name] == each for name, each in theirs.items()):,} variants have the same bets and profit")


if __name__ == "__main__":
    main()
