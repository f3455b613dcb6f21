"""Time and memory of whole processes: start-up, the whole archive, two workers, and ten times the matches.

SIMULATOR_TEST_DATA=... python benchmarks/scale.py
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import yaml
from stopwatch import archive, python, timed

MODELS = {"tsk": "tsk", "eps": "epsilon-svr", "nu": "nu-svr", "goals": "dixon-coles"}
STAKES = [{"type": "flat", "amount": 1}, {"type": "kelly", "fraction": 0.02}]
SCENARIO = {
    "betting": {"odds": "best", "bankroll": 1e6},
    "models": MODELS,
    "committees": {"panel": {"members": list(MODELS)}},
    "strategies": {
        f"{forecast}-{stake['type']}": {
            "forecast": forecast,
            "pick": {"type": "value", "min_edge": 0.05},
            "stake": stake,
        }
        for forecast in [*MODELS, "panel"]
        for stake in STAKES
    },
}


def measured(data: dict, *options: str) -> str:
    """Wall time with the report, and the peak memory of all the processes, with shared pages counted once."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "s.yaml").write_text(yaml.safe_dump(SCENARIO | {"data": data}))
        start, peak = time.perf_counter(), 0
        command = [sys.executable, "-m", "simulator", "run", "s.yaml", "--no-cache", *options]
        process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
            with suppress(psutil.TimeoutExpired):
                assert process.wait(0.5) == 0
        return f"{time.perf_counter() - start:.1f} s | {peak / 1e9:.2f} GB"


if __name__ == "__main__":
    print("| job | time | memory |\n| --- | --- | --- |")
    for job, arguments in {
        "simulator --help": ["-m", "simulator", "--help"],
        "import numpy, pydantic": ["-c", "import numpy, pydantic"],
    }.items():
        print(f"| `{job}` | {timed(lambda arguments=arguments: python(*arguments), 10)[0]:.3f} s | |")
    for leagues in (2, 20):
        data = {"synthetic": {"leagues": leagues, "seasons": 10}}
        print(f"| {leagues * 3800:,} synthetic matches | {measured(data)} |", flush=True)
    for jobs in ("1", "2"):
        print(
            f"| the whole archive, `--jobs {jobs}` | {measured({'files': str(archive())}, '--jobs', jobs)} |",
            flush=True,
        )
