"""One thread is faster on small matrices, and sums in the same order in every process."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from threadpoolctl import ThreadpoolController

# What each kind of library reads as it loads. They all fall back on OpenMP's.
VARIABLES = {
    "openmp": "OMP_NUM_THREADS",
    "openblas": "OPENBLAS_NUM_THREADS",
    "mkl": "MKL_NUM_THREADS",
    "blis": "BLIS_NUM_THREADS",
}


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit the libraries that are loaded, and through the environment those that load inside the block."""
    loaded = _libraries(len(sys.modules))
    settings = {name: os.environ[name] for name in VARIABLES.values() if name in os.environ}
    os.environ.update(dict.fromkeys(VARIABLES.values(), "1"))
    try:
        with loaded.limit(limits=1):
            yield
    finally:
        for name in VARIABLES.values():
            os.environ.pop(name, None)
        os.environ.update(settings)
        known = {library.filepath for library in loaded.lib_controllers}
        for library in _libraries(len(sys.modules)).lib_controllers:
            if library.filepath not in known:
                library.set_num_threads(_usual_threads(library.internal_api))


@lru_cache(maxsize=1)
def _libraries(modules: int) -> ThreadpoolController:
    """The search takes milliseconds, so it is repeated only when the number of imported modules has changed."""
    return ThreadpoolController()


def _usual_threads(kind: str) -> int:
    """How many threads a library would have started with, had it loaded outside the block."""
    setting = os.environ.get(VARIABLES.get(kind, "")) or os.environ.get(VARIABLES["openmp"], "")
    if setting.isdigit():
        return int(setting)
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
