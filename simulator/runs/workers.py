"""Sending shifts to other processes, on this machine or on a Dask cluster."""

import os
import pickle
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial

import cloudpickle
import joblib

from ..core.errors import SimulatorError
from ..core.plugin import File
from ..core.registry import import_file
from ..engine.streams import Stream
from ..engine.timeline import Timeline
from .options import Execution
from .shift import Shift

Done = tuple[int, dict[str, Stream], set[str]]


def in_parallel(shifts: Sequence[Shift], timeline: Timeline, files: Sequence[File], how: Execution) -> Iterator[Done]:
    """Each shift's number and output, as it finishes."""
    # Bound into the function, which Dask can run again elsewhere; arguments would be scattered and die with a worker.
    tasks = (
        joblib.delayed(partial(_work, number, files, cloudpickle.dumps(shift), timeline))()
        for number, shift in enumerate(shifts)
    )
    with ExitStack() as stack:
        if how.scheduler:
            stack.enter_context(_client(how.scheduler))
            stack.enter_context(joblib.parallel_config("dask"))
        else:
            stack.enter_context(joblib.parallel_config("loky", initializer=_die_with, initargs=(os.getpid(),)))
        parallel = joblib.Parallel(-1 if how.scheduler else how.jobs, batch_size=1, return_as="generator_unordered")
        try:
            yield from parallel(tasks)
        except joblib.externals.loky.process_executor.TerminatedWorkerError:
            raise SimulatorError("A worker was killed, perhaps for want of memory. Try fewer --jobs.") from None


def _work(number: int, files: Sequence[File], shift: bytes, timeline: Timeline) -> Done:
    for file in files:
        import_file(file)  # before the shift is unpickled, since it names classes in them
    streams, opened = pickle.loads(shift).work(timeline)
    return number, streams, opened


def _client(address: str) -> ExitStack:
    try:
        from distributed import Client
    except ImportError:
        raise SimulatorError("--scheduler needs Dask. Install this package with its `cluster` extra.") from None
    try:
        client: ExitStack = Client(address, timeout=10)
    except (OSError, ValueError):
        raise SimulatorError(f"No Dask scheduler answers at {address}. Start one with `dask scheduler`.") from None
    return client


def _die_with(parent: int) -> None:
    """A killed parent cannot stop its workers, so they watch for it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.3)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
