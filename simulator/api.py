"""What the commands do, for use from Python."""

import os
from collections.abc import Mapping
from itertools import chain, count
from numbers import Integral
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from .analysis.judged import JudgedRun
from .analysis.run import Run
from .checks.audit import Audit, audit_scenario
from .core.errors import SimulatorError
from .core.options import is_frame
from .data.log.reading import LogOptions
from .data.read.files import frame_file, read_file
from .runs.backtest import run_backtest
from .runs.compare import compared, folder_labels
from .runs.folder.destination import Destination
from .runs.folder.files import read_run
from .runs.judging.context import Context
from .runs.judging.judge import judge_log, set_against
from .runs.options import RunOptions
from .runs.predict import Prediction, predict_fixtures
from .runs.sweep import run_sweep
from .saving import saved
from .scenario.raw import RawScenario

Described: TypeAlias = str | Path | Mapping[str, Any]
Folder: TypeAlias = str | Path | None


def run(
    scenario: Described,
    *,
    data: Any = None,
    set: Mapping[str, Any] | None = None,
    out: Folder = None,
    force: bool = False,
    report: bool = True,
    jobs: int = 1,
    cache: bool = True,
) -> Run:
    """Replay a scenario.

    Args:
        scenario: A YAML file, the name of a bundled scenario, or a mapping with the same keys.
        data: Replaces the scenario's files: a path, a list of paths or a DataFrame.
        set: Changes to dotted keys, as in `{"betting.odds": "best"}`.
        out: The run folder to write. Nothing is written without it.
        force: Replace this function's earlier output in `out`, if that is unchanged.
        report: Whether the folder gets a `report.html`.
        jobs: How many processes to use. The results are the same for any number.
        cache: Whether to read and write the cache.

    Examples:
        >>> import simulator
        >>> run = simulator.run({"data": {"synthetic": {"seasons": 2}}, "strategies": {"hosts": {"pick": "home"}}})
        >>> len(run.bets)
        380
    """
    raw = RawScenario.of(scenario, data, set)
    destination = None if out is None else Destination.of(out, "", force, "backtest", raw.inputs())
    return saved(run_backtest(raw, _execution(jobs, cache)), destination, report)


def sweep(
    scenario: Described,
    *,
    data: Any = None,
    set: Mapping[str, Any] | None = None,
    out: Folder = None,
    force: bool = False,
    report: bool = True,
    jobs: int = 1,
    cache: bool = True,
    scheduler: str | None = None,
) -> Run:
    """Replay every combination of the values under `sweep`. The result's `sweep` has a row for each.

    Args:
        scenario: A YAML file, the name of a bundled scenario, or a mapping with the same keys.
        data: Replaces the scenario's files: a path, a list of paths or a DataFrame.
        set: Changes to dotted keys, as in `{"betting.odds": "best"}`.
        out: The run folder to write. Nothing is written without it.
        force: Replace this function's earlier output in `out`, if that is unchanged.
        report: Whether the folder gets a `report.html`.
        jobs: How many processes to use. The results are the same for any number.
        cache: Whether to read and write the cache.
        scheduler: The address of a Dask scheduler to work on.
    """
    raw = RawScenario.of(scenario, data, set)
    destination = None if out is None else Destination.of(out, "", force, "backtest", raw.inputs())
    return saved(run_sweep(raw, _execution(jobs, cache, scheduler)), destination, report)


def compare(*runs: str | Path | Run, out: Folder = None, force: bool = False, report: bool = True) -> Run:
    """Judge the strategies of several runs side by side, on the matches that they share.

    Args:
        *runs: Runs or run folders. One folder alone is read back as it is.
        out: The run folder to write. Nothing is written without it.
        force: Replace this function's earlier output in `out`, if that is unchanged.
        report: Whether the folder gets a `report.html`.
    """
    if not runs:
        raise SimulatorError("There is nothing to compare. Give runs or run folders: compare(first, second).")
    folders = [Path(each) for each in runs if isinstance(each, str | Path)]
    destination = None if out is None else Destination.of(out, "", force, "comparison", folders)
    labelled: dict[str, Run] = {}
    names = folder_labels(folders)
    for each in runs:
        if not isinstance(each, str | Path | Run):
            raise SimulatorError("Give each run or run folder as an argument of its own: compare(first, second).")
        name = each.name if isinstance(each, Run) else names[Path(each)]
        label = next(label for label in chain([name], (f"{name} ({n})" for n in count(2))) if label not in labelled)
        labelled[label] = each if isinstance(each, Run) else read_run(Path(each))
    return saved(compared(labelled), destination, report)


def predict(
    scenario: Described,
    fixtures: Any,
    *,
    bankroll: float | None = None,
    journal: str | Path | None = None,
    data: Any = None,
    set: Mapping[str, Any] | None = None,
    jobs: int = 1,
    cache: bool = True,
) -> Prediction:
    """Forecast unplayed matches, and size the bets on them.

    Args:
        scenario: A YAML file, the name of a bundled scenario, or a mapping with the same keys.
        fixtures: The matches and their odds: a file or a DataFrame.
        bankroll: What each strategy has. Default: the scenario's starting bankroll.
        journal: A CSV log. The stakes come from what its bets have left of the `bankroll`, and are added to it.
        data: Replaces the scenario's files: a path, a list of paths or a DataFrame.
        set: Changes to dotted keys, as in `{"betting.odds": "best"}`.
        jobs: How many processes to use. The results are the same for any number.
        cache: Whether to read and write the cache.
    """
    return predict_fixtures(RawScenario.of(scenario, data, set), fixtures, bankroll, _execution(jobs, cache), journal)


def judge(
    log: Any,
    *,
    data: Any = None,
    against: str | Path | Run | None = None,
    bankroll: float | None = None,
    closing: str | None = None,
    out: Folder = None,
    force: bool = False,
    report: bool = True,
    cache: bool = True,
    **reading: Any,
) -> JudgedRun:
    """Judge a table of real bets as a backtest is judged. The result's `log` accounts for every row.

    Args:
        log: A file or a DataFrame.
        data: The results and closing prices: files, a DataFrame or a scenario file. Default: the folder that
            `simulator fetch` fills. With no data, the log's own profits count.
        against: A backtest or its folder, to set the record beside.
        bankroll: What each record started with. Default: the journal's or the scenario's, or else 1000.
        closing: Whose closing prices CLV is measured against.
        out: The run folder to write. Nothing is written without it.
        force: Replace this function's earlier output in `out`, if that is unchanged.
        report: Whether the folder gets a `report.html`.
        cache: Whether to read and write the cache.
        **reading: How to read the log: `columns`, `aliases`, `date_order`, `odds_format`, `timezone`, `encoding`
            and `commission`.
    """
    path = None if is_frame(log) else Path(os.path.expanduser(log))
    destination = None if out is None else Destination.of(out, "", force, "judged log", [path] if path else [])
    file, options = frame_file(log) if path is None else read_file(path), LogOptions.of(reading)
    backtest = read_run(Path(against)) if isinstance(against, str | Path) else against
    context = Context.of(path, data, {"betting.closing": closing} if closing else {}, RunOptions(cache=cache))
    judged = judge_log(file, options, context, bankroll)
    if backtest is not None:
        set_against(judged, backtest)
    saved(judged, destination, report)
    return judged


def audit(
    scenario: Described, *, data: Any = None, set: Mapping[str, Any] | None = None, cuts: int = 3, jobs: int = 1
) -> Audit:
    """Test whether any forecast or bet depends on the future, by replaying with the future scrambled.

    Args:
        scenario: A YAML file, the name of a bundled scenario, or a mapping with the same keys.
        data: Replaces the scenario's files: a path, a list of paths or a DataFrame.
        set: Changes to dotted keys, as in `{"betting.odds": "best"}`.
        cuts: At how many decisions to cut. Each costs a replay.
        jobs: How many processes to use. The results are the same for any number.
    """
    _check_count("cuts", cuts, 1000)
    return audit_scenario(RawScenario.of(scenario, data, set), cuts, _execution(jobs))


def features(scenario: Described, *, data: Any = None, set: Mapping[str, Any] | None = None) -> pd.DataFrame:
    """Every feature as it stood before each match: the sets that use no prices, and any that are asked for.

    Args:
        scenario: A YAML file, the name of a bundled scenario, or a mapping with the same keys.
        data: Replaces the scenario's files: a path, a list of paths or a DataFrame.
        set: Changes to dotted keys, as in `{"betting.odds": "best"}`.
    """
    from .runs.feature_table import FeatureTable, feature_catalogue

    return FeatureTable(*feature_catalogue(RawScenario.of(scenario, data, set), RunOptions())).to_frame()


def _execution(jobs: int, cache: bool = True, scheduler: str | None = None) -> RunOptions:
    _check_count("jobs", jobs, 512)
    return RunOptions(jobs, scheduler, cache)


def _check_count(name: str, value: object, limit: int) -> None:
    if not isinstance(value, Integral) or not 1 <= int(value) <= limit:
        raise SimulatorError(f"`{name}` is a whole number from 1 to {limit:,}, not {value!r:.60}.")
