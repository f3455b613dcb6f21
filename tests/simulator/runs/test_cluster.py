import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import simulator
from simulator import SimulatorError

SCENARIO = {
    "data": {"synthetic": {"teams": 6, "seasons": 2}},
    "models": {"m": "base-rates"},
    "sweep": {"models.m.window": [50, 100]},
}
LOOPBACK = ["--host", "127.0.0.1", "--no-nanny", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def address():
    with LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", processes=False, protocol="tcp://"
    ) as cluster:
        yield cluster.scheduler_address


def test_a_scheduler_with_no_workers_says_so(address, monkeypatch):
    monkeypatch.setattr("simulator.runs.workers.PATIENCE", 1, raising=False)
    with pytest.raises(SimulatorError, match=r"has no workers. Start one"):
        simulator.sweep(SCENARIO, scheduler=address)


@pytest.mark.parametrize(
    ("package", "file"), [("simulator", "engine/replay.py"), ("simulator_plugins", "baselines.py")]
)
def test_a_worker_with_other_code_is_refused(address, tmp_path, package, file):
    copy = shutil.copytree(Path(__import__(package).__file__).parent, tmp_path / package)
    with (copy / file).open("a") as source:
        source.write("CHANGED = True\n")
    command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--nthreads", "1", *LOOPBACK]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as worker:
        try:
            with Client(address) as client:
                client.wait_for_workers(1, timeout=90)
            with pytest.raises(SimulatorError, match=f"has other code for '{package}'"):
                simulator.sweep(SCENARIO, scheduler=address)
        finally:
            worker.kill()
    assert not list(Path(os.environ["SIMULATOR_CACHE"]).glob("forecasts/*"))
