"""What the benchmarks share: the data, the clock, and a row of the table."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import psutil
import yaml

from simulator.analysis.run import Run
from simulator.core.dataset import Dataset
from simulator.data.load import load
from simulator.data.options import DataOptions
from simulator.runs.backtest import run_scenario
from simulator.runs.options import RunOptions
from simulator.scenario.raw import RawScenario

BIG_FIVE = ["D1", "E0", "F1", "I1", "SP1"]
CHANCES = ["p_home", "p_draw", "p_away"]
UNCACHED = RunOptions(cache=False)


class Row(NamedTuple):
    job: str
    peer: str
    ours: float
    theirs: float
    agreement: str

    def __str__(self) -> str:
        times = f"{self.theirs:.3g} s | {self.ours:.3g} s | {self.theirs / self.ours:.3g}×"
        return f"| {self.job} | {self.peer} | {times} | {self.agreement} |"


def archive() -> Path:
    if "SIMULATOR_TEST_DATA" not in os.environ:
        sys.exit("Set SIMULATOR_TEST_DATA to the folder that holds data/football-data.")
    return Path(os.environ["SIMULATOR_TEST_DATA"]).resolve() / "data" / "football-data"


def files(leagues: list[str], first: int, last: int) -> list[str]:
    seasons = [f"{year % 100:02}{(year + 1) % 100:02}" for year in range(first, last + 1)]
    return [str(archive() / season / f"{league}.csv") for season in seasons for league in leagues]


def matches(leagues: list[str], first: int, last: int) -> Dataset:
    return load(DataOptions(files=files(leagues, first, last)), cache=False)


def as_frame(data: Dataset) -> pd.DataFrame:
    """The same played matches and screened prices, for a peer."""
    columns = {name: getattr(data, name) for name in ("date", "season", "home", "away", "home_goals", "away_goals")}
    odds = dict(zip(["odds_home", "odds_draw", "odds_away"], data.early.odds("bet365").T, strict=True))
    return pd.DataFrame(columns | odds)[data.played].astype({"home_goals": int, "away_goals": int})


def replayed(scenario: dict[str, Any], data: Dataset) -> Run:
    """From matches in memory to every table and figure, without the resampling that no peer does."""
    draft = RawScenario.of(scenario, changes={"betting.histories": 0})
    registry = draft.registry()
    run = run_scenario(draft.scenario(registry), data, registry, UNCACHED)
    assert len(run.figures) == len(run.accounts)
    return run


def timed(job: Callable[[], Any], rounds: int = 3) -> tuple[float, Any]:
    """The best of some rounds, which leaves out imports and compilation, and the job's result."""
    best = float("inf")
    for _ in range(rounds):
        start = time.perf_counter()
        result = job()
        best = min(best, time.perf_counter() - start)
    return best, result


def python(*arguments: object, folder: str | None = None) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True, cwd=folder)


class Cost(NamedTuple):
    seconds: float
    memory: int  # bytes, at the peak


def released() -> str:
    if "SIMULATOR_RELEASED" not in os.environ:
        sys.exit("Set SIMULATOR_RELEASED to the Python of an environment with the first release, or use `make bench`.")
    return str(Path(os.environ["SIMULATOR_RELEASED"]).absolute())


def command(interpreter: str, arguments: list[str], folder: Path, cache: Path) -> Cost:
    """One `simulator` command, as a whole process."""
    start, environment = time.perf_counter(), os.environ | {"SIMULATOR_CACHE": str(cache)}
    words = [interpreter, "-m", "simulator", *arguments]
    with subprocess.Popen(words, cwd=folder, env=environment, stdout=subprocess.DEVNULL) as process:
        together = _peak_of_all(psutil.Process(process.pid)) if "--jobs" in arguments else 0
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, words
    return Cost(time.perf_counter() - start, max(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), together))


def _peak_of_all(parent: psutil.Process) -> int:
    """With its workers, sampled four times a second. Pages that they share count once."""
    peak = 0
    while parent.status() != psutil.STATUS_ZOMBIE:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_full_info().pss for each in (parent, *parent.children(recursive=True))))
        time.sleep(0.25)
    return peak


def beside_the_release(job: str, ours: Cost, theirs: Cost, agreement: str) -> Row:
    memory = f"{ours.memory / 1e9:.2f} GB against {theirs.memory / 1e9:.2f}"
    return Row(job, "release 0.1", ours.seconds, theirs.seconds, f"{agreement}; {memory}")


def gaps(ours: Path, theirs: Path) -> pd.Series:
    """How far apart two folders' forecasts lie, for each forecaster and match. Ours must have nearly all of theirs."""
    said = [pd.read_csv(folder / "forecasts.csv", low_memory=False) for folder in (ours, theirs)]
    both = said[0].merge(said[1], on=["forecaster", "date", "league", "home"], suffixes=("", " then"))
    assert len(both) >= 0.99 * len(said[1]), (len(both), len(said[1]))
    return pd.concat([(both[each] - both[f"{each} then"]).abs() for each in CHANCES], axis=1).max(axis=1)


def whole_process(scenario: dict[str, Any], rounds: int = 3) -> tuple[float, pd.DataFrame]:
    """The seconds that `simulator run` takes with no cache and no report, and its forecasts."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "s.yaml").write_text(yaml.safe_dump(scenario))
        options = ["--no-cache", "--no-report", "--out", "run", "--force"]
        seconds, _ = timed(lambda: python("-m", "simulator", "run", "s.yaml", *options, folder=folder), rounds)
        return seconds, pd.read_csv(Path(folder, "run/forecasts.csv"))
