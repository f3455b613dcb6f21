import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SIMULATOR_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def shared():
    """The folder of real files, which are not part of the project."""
    folder = os.environ.get("SIMULATOR_TEST_DATA")
    if not folder:
        pytest.skip("SIMULATOR_TEST_DATA is not set")
    return Path(folder).resolve()
