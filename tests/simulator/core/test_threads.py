import json
import os
import subprocess
import sys

import pytest

PROGRAM = """
import json, os, simulator, threadpoolctl
def threads():
    return {library["num_threads"] for library in threadpoolctl.threadpool_info()}
during = set()
class Late(simulator.Model):
    def fit(self, history):
        import sklearn.ensemble
        during.update(threads())
    def predict(self, fixtures):
        return [[0.5, 0.3, 0.2]] * len(fixtures)
simulator.run({"data": {"synthetic": {"teams": 4, "seasons": 2}}, "models": {"m": Late}})
print(json.dumps([list(during), list(threads()), [value for key, value in os.environ.items() if "_THREADS" in key]]))
"""


@pytest.mark.skipif(os.cpu_count() < 2, reason="needs two cores")
def test_a_library_first_imported_in_the_replay_has_one_thread_there_and_the_users_number_afterwards():
    environment = {key: value for key, value in os.environ.items() if "_THREADS" not in key} | {"OMP_NUM_THREADS": "2"}
    done = subprocess.run([sys.executable, "-c", PROGRAM], env=environment, capture_output=True, check=True)
    assert json.loads(done.stdout) == [[1], [2], ["2"]]
