import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import simulator
from simulator import SimulatorError
from simulator.runs.jobs import ForecastJob

SCENARIO = {
    "data": {"synthetic": {"leagues": 2, "teams": 10, "seasons": 4}},
    "models": {"fuzzy": "tsk", "goals": "dixon-coles"},
    "committees": {"panel": {"members": ["fuzzy", "goals"]}},
    "strategies": {
        "value": {"forecast": "panel", "pick": "value"},
        "home": {"pick": "home"},
        "draw": {"pick": "draw", "odds": "bwin"},
    },
}
SLOW = """import os, pathlib, time, simulator
class Slow(simulator.Model):
    draw: float = 0.3
    def prepare(self, history):
        if folder := os.environ.get("WORKER_NOTES"):
            pathlib.Path(folder, str(os.getpid())).touch()
            time.sleep(float(os.environ["WORKER_PAUSE"]))
    def fit(self, history):
        self.home = (history.outcome == 0).mean() * (1 - self.draw)
    def predict(self, fixtures):
        return [[self.home, self.draw, 1 - self.home - self.draw]] * len(fixtures)
@simulator.hookimpl
def register_models():
    return {"slow": Slow}
"""
FILE = """data: {files: matches.csv}
plugins: [slow.py]
models: {mine: slow, fuzzy: tsk, pooled: {type: elo, pool: all}}
committees: {panel: {members: [mine, fuzzy, pooled]}}
strategies: {value: {forecast: panel, stake: kelly}}
sweep: {models.mine.draw: [0.2, 0.25, 0.3], strategies.value.stake.fraction: [0.1, 0.2]}
"""


def test_each_variant_equals_its_own_run_and_shared_parts_run_once(monkeypatch):
    grid = {
        "models.fuzzy.order": [0, 1],
        "strategies.value.pick.min_edge": [0, 0.1],
        "betting.odds": ["bet365", "best"],
    }
    replayed, work = [], ForecastJob.work
    monkeypatch.setattr(ForecastJob, "work", lambda shift, *rest: replayed.extend(shift.models) or work(shift, *rest))
    run = simulator.sweep(SCENARIO | {"sweep": grid})
    assert sorted(replayed) == ["fuzzy[order=0]", "fuzzy[order=1]", "goals"]
    assert run.sweep["base"].value_counts().to_dict() == {"value": 8, "home": 2} and "draw" in run.summary.index
    for row in run.sweep.query("base == 'value'").to_dict("records"):
        alone = simulator.run(SCENARIO, set={key: row[key] for key in grid}).summary.loc["value"]
        assert [row[key] for key in ("bets", "profit", "clv")] == alone[["bets", "profit", "clv"]].tolist()


def test_keys_that_change_the_replay_can_be_swept_too(tmp_path):
    grid = {"betting.seasons": ["2017-2018", 2018], "features.ratings.elo_k": [5, 20]}
    run = simulator.sweep(SCENARIO | {"sweep": grid}, out=tmp_path / "sweep")
    assert run.sweep.query("base == 'home'")["bets"].tolist() == [360, 360, 180, 180]
    assert run.sweep.query("base == 'value'")["profit"].nunique() == 4
    assert "cover different matches" in run.warnings[-1]
    assert simulator.compare(tmp_path / "sweep").sweep["profit"].tolist() == run.sweep["profit"].tolist()


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({}, "nothing to sweep"),
        ({"models.fuzzy.ordr": [0]}, "Did you mean 'order'"),
        ({"models.fuzzy.order": [0, 7]}, "not 7"),
        ({"models.fuzzy.order": [0, 0]}, "listed twice"),
        ({"betting.bankroll": list(range(200)), "betting.warmup": list(range(200))}, "over the limit"),
    ],
)
def test_a_wrong_grid(grid, message):
    with pytest.raises(SimulatorError, match=message):
        simulator.sweep(SCENARIO | {"sweep": grid})


@pytest.fixture
def folder(tmp_path, monkeypatch, season_table):
    monkeypatch.chdir(tmp_path)
    Path("slow.py").write_text(SLOW)
    Path("s.yaml").write_text(FILE)
    Path("notes").mkdir()
    season_table(leagues=2).to_csv("matches.csv", index=False)
    return tmp_path


@pytest.fixture
def start(folder):
    """Start a Python module whose `slow` models leave their process id in notes/ and pause."""
    started = []

    def start(*arguments, pause, **options):
        environment = os.environ | {"WORKER_NOTES": str(folder / "notes"), "WORKER_PAUSE": str(pause)}
        started.append(subprocess.Popen([sys.executable, "-m", *arguments], env=environment, text=True, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def contents(name):
    return {path.name: path.read_bytes() for path in Path(name).iterdir()}


def test_one_job_two_jobs_and_a_cluster_that_loses_a_worker_give_the_same_bytes(folder, start):
    from distributed import Client, LocalCluster

    simulator.sweep("s.yaml", out="one", cache=False)
    simulator.sweep("s.yaml", out="two", cache=False, jobs=2)
    with LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", processes=False, protocol="tcp://"
    ) as cluster:
        address = cluster.scheduler_address
        options = [
            "--host",
            "127.0.0.1",
            "--nthreads",
            "1",
            "--no-nanny",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        workers = [
            start("distributed.cli.dask_worker", address, *options, pause=0.3, stderr=subprocess.DEVNULL)
            for _ in range(2)
        ]
        with Client(address) as client:
            client.wait_for_workers(2, timeout=90)
        sweep = start("simulator", "sweep", "s.yaml", "--out", "dask", "--no-cache", "--scheduler", address, pause=0)
        busy = wait_for(lambda: [worker for worker in workers if (folder / f"notes/{worker.pid}").exists()])
        for file in ("slow.py", "matches.csv"):
            Path(file).unlink()  # the workers must not need them
        busy[0].kill()
        assert sweep.wait(120) == 0
    assert contents("one") == contents("two") == contents("dask")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_sweep_leaves_no_run_and_no_worker(folder, start, how):
    sweep = start("simulator", "sweep", "s.yaml", "--out", "out", "--jobs", "2", pause=60, stderr=subprocess.PIPE)
    wait_for(lambda: len(list((folder / "notes").iterdir())) == 2)
    children = psutil.Process(sweep.pid).children(recursive=True)
    sweep.send_signal(how)
    errors = sweep.communicate(timeout=30)[1]

    def gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_for(lambda: all(map(gone, children)))
    assert not list(folder.glob("*out*"))
    if how != signal.SIGKILL:
        assert sweep.returncode == 130 and errors.strip().startswith("Interrupted") and errors.strip().count("\n") == 0
    assert len(simulator.sweep("s.yaml").sweep) == 6


def test_an_error_in_a_worker_shows_the_authors_line(folder):
    Path("slow.py").write_text(SLOW.replace("(1 - self.draw)", "self.drw"))
    with pytest.raises(SimulatorError, match=r"slow.py, line 9, in fit\n.*self.drw"):
        simulator.sweep("s.yaml", jobs=2)


def test_if_no_strategy_varies_the_rows_are_the_forecasters(tmp_path):
    grid = {"models.fuzzy.order": [0, 1], "models.goals.decay": [0, 0.01]}
    scenario = SCENARIO | {"sweep": grid, "committees": {}, "strategies": {"home": {"pick": "home"}}}
    run = simulator.sweep(scenario, out=tmp_path / "sweep")
    assert sorted(run.sweep["forecaster"]) == [
        "fuzzy[order=0]",
        "fuzzy[order=1]",
        "goals[decay=0.01]",
        "goals[decay=0]",
    ]
    assert run.sweep["rps"].nunique() == 4 and run.selection.measure == "rps"


def test_a_swept_block_does_not_wipe_a_key_swept_inside_it():
    grid = {"strategies.value.stake.fraction": [0.01, 0.02], "strategies.value.stake": ["kelly", "percent"]}
    assert simulator.sweep(SCENARIO | {"sweep": grid}).sweep["profit"].nunique() == 4


def test_a_bankroll_is_not_reset_for_a_season_that_its_variant_does_not_play():
    scenario = {"data": SCENARIO["data"], "betting": {"reset": "season"}, "strategies": {"home": {"pick": "home"}}}
    sweep = simulator.sweep(scenario | {"sweep": {"betting.seasons": [2017, 2018]}}).sweep
    assert sweep["final_bankroll"].tolist() == pytest.approx((1000 + sweep["profit"]).tolist())


def test_each_seed_of_an_invented_league_has_matches_of_its_own(tmp_path):
    scenario = {
        "data": {"synthetic": {"teams": 40, "seasons": 2}},
        "betting": {"seasons": "2015-2016", "histories": 0, "bankroll": 1e6},
        "strategies": {"s": {"pick": "home"}},
    }
    swept = simulator.sweep(scenario | {"sweep": {"data.synthetic.seed": [1, 2, 3, 4, 5, 6]}}, out=tmp_path / "run")
    assert swept.matches.duplicated(["date", "home", "away"]).any() and len(swept.matches) == 6 * 2 * 40 * 39
    alone = simulator.run(scenario, set={"data.synthetic.seed": 5})
    assert swept.summary["profit"]["s[seed=5]"] == alone.summary["profit"]["s"]
