import os
import shutil
import subprocess
import sys
from pathlib import Path

import simulator_plugins

PROGRAM = """
import simulator
svr = {"type": "epsilon-svr", "features": "table", "select": {"by": {"type": "info-gain", "discretise": "chi2"}}}
print(len(simulator.run({"data": {"synthetic": {"teams": 12, "seasons": 2}}, "models": {"m": svr}}).forecasts))
"""


def test_the_svr_and_chimerge_run_where_nothing_can_be_written(tmp_path):
    copy = shutil.copytree(
        Path(simulator_plugins.__file__).parent,
        tmp_path / "simulator_plugins",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    # A file in the place of each folder stops even root.
    for blocked in (copy / "svr/__pycache__", copy / "ranking/__pycache__", tmp_path / "home"):
        blocked.touch()
    unset = ("NUMBA_CACHE_DIR", "SIMULATOR_CACHE", "XDG_CACHE_HOME")
    environment = {key: value for key, value in os.environ.items() if key not in unset}
    environment["HOME"] = str(tmp_path / "home")
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.stdout == "132\n", done.stderr
