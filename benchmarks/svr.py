"""ε-SVR and ν-SVR refitted each date, beside scikit-learn and scikit-learn-intelex in a loop."""

import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from peers.svr_loop import loop
from stopwatch import Row, files, matches, python, replayed, timed, whole_process

import simulator
from simulator.engine.forecasting.models import ModelRunner
from simulator_plugins.regressor import CORE_FEATURES

FORMS = {"epsilon-svr": ("ε-SVR", "SVR", {"epsilon": 0.3}), "nu-svr": ("ν-SVR", "NuSVR", {"nu": 0.5})}
SETTINGS = {"C": 1, "gamma": 0.05}


def scenario(form: str, window: int, first: int, seasons: str) -> dict:
    return {
        "data": {"files": files(["E0"], first, 2024)},
        "betting": {"seasons": seasons, "matchday": "date", "warmup": 0},
        "models": {"svr": {"type": form, "window": window, **SETTINGS, **FORMS[form][2]}},
    }


def table(values: dict, first: int) -> pd.DataFrame:
    """The peer is handed the features for nothing."""
    data = matches(["E0"], first, 2024)
    return simulator.features(values)[["date", "season", *CORE_FEATURES]].assign(y=data.home_goals - data.away_goals)


def measure() -> Iterator[Row]:
    import sklearn.svm
    import sklearnex.svm

    for window, first, start, every in ((1900, 2010, 2020, 5), (7600, 2000, 2022, 15)):
        for form, (title, name, tube) in FORMS.items():
            values = scenario(form, window, first, f"{start}-2024")
            ours, run = min((_in_the_model(values, first) for _ in range(3)), key=lambda each: each[0])
            rows, trials = table(values, first), {}
            for library in (sklearn.svm, sklearnex.svm):
                model = getattr(library, name)(**SETTINGS, **tube)
                loop(model, rows, start, window, every=10_000)
                seconds, scores = timed(lambda: loop(model, rows, start, window, every), 1)  # noqa: B023
                trials[library.__name__.partition(".")[0]] = seconds * scores.dates / scores.fits, scores.values
            peer = min(trials, key=lambda library: trials[library][0])
            gap = np.nanmax(np.abs(run.forecasts["score"] - trials["sklearn"][1]))
            assert gap < 0.01, gap
            job = f"{title}, window {window:,}, {scores.dates} dates"
            yield Row(job, f"{peer}, timed on every {every}th", ours, trials[peer][0], f"scores within {gap:.4f}")
    yield _whole_process()


def _in_the_model(values: dict, first: int) -> tuple[float, object]:
    """All the time from gathering the window to checking the forecast, cold starts and the link included."""
    spent = []

    def clocked(method: Callable) -> Callable:
        def timed_method(*arguments: object) -> object:
            start = time.perf_counter()
            answer = method(*arguments)
            spent.append(time.perf_counter() - start)
            return answer

        return timed_method

    with mock.patch.multiple(ModelRunner, learn=clocked(ModelRunner.learn), forecast=clocked(ModelRunner.forecast)):
        run = replayed(values, matches(["E0"], first, 2024))
    return sum(spent), run


def _whole_process() -> Row:
    values = scenario("epsilon-svr", 1900, 2010, "2015-2024")
    ours, forecasts = whole_process(values)
    with tempfile.TemporaryDirectory() as folder:
        table(values, 2010).to_csv(Path(folder, "features.csv"), index=False)
        theirs, _ = timed(lambda: python(Path(__file__).with_name("peers") / "svr_loop.py", folder=folder), 1)
        gap = np.abs(forecasts["score"] - np.load(Path(folder, "scores.npy"))).max()
    assert gap < 0.01, gap
    return Row("ε-SVR, ten seasons, whole process", "sklearn", ours, theirs, f"scores within {gap:.4f}")
