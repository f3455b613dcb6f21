"""Sending shifts to other processes, on this machine or on a Dask cluster."""

import os
import pickle
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any
from uuid import UUID

import cloudpickle
import joblib

from ..core.blame import blaming
from ..core.errors import SimulatorError
from ..core.plugin import File
from ..core.registry import blaming_file, import_file
from ..engine.streams import Stream
from ..engine.timeline import Timeline
from .fingerprint import Fingerprint
from .options import Execution
from .same_code import REMEDY, ExpectedCode
from .shift import Shift
from .sources import Sources

Done = tuple[int, dict[str, Stream]]
Task = Callable[[], Done]
PATIENCE = 10  # seconds to wait for a scheduler, and then for its first worker


def in_parallel(shifts: Sequence[Shift], timeline: Timeline, files: Sequence[File], how: Execution) -> Iterator[Done]:
    """Each shift's number and output, as it finishes."""
    classes = Fingerprint([shift.models for shift in shifts]).classes
    code = ExpectedCode.here(Sources(classes, files).packages)
    tasks: list[Task] = []
    for number, shift in enumerate(shifts):
        who = f"Sending {', '.join(map(repr, shift.models))} to a worker"
        pickled = blaming(who, None, cloudpickle.dumps, shift)
        # Bound into the function, which Dask can run again elsewhere; arguments are scattered and die with a worker.
        tasks.append(partial(_work, number, who, code, files, pickled, timeline))
    if how.scheduler:
        yield from _on_cluster(iter(tasks), how.scheduler)
    else:
        yield from _on_this_machine(tasks, how)


def _work(number: int, who: str, code: ExpectedCode, files: Sequence[File], shift: bytes, timeline: Timeline) -> Done:
    for file in files:
        with blaming_file(file):
            import_file(file)  # before the shift is unpickled, since it names classes in them
    code.check()
    streams = blaming(who, None, pickle.loads, shift).work(timeline)
    code.check()  # again, since the replay may have imported a module that was edited meanwhile
    return number, streams


def _on_this_machine(tasks: Sequence[Task], how: Execution) -> Iterator[Done]:
    # Another id starts new workers. Old ones would have the environment and the modules of an earlier run.
    with joblib.parallel_config("loky", initializer=_die_with, initargs=(os.getpid(), how.id)):
        parallel = joblib.Parallel(how.jobs, batch_size=1, return_as="generator_unordered")
        try:
            yield from parallel(joblib.delayed(task)() for task in tasks)
        except joblib.externals.loky.process_executor.TerminatedWorkerError:
            raise SimulatorError("A worker was killed, perhaps for want of memory. Try fewer --jobs.") from None


def _on_cluster(tasks: Iterator[Task], address: str) -> Iterator[Done]:
    """Not through joblib, which keeps the work in this process if the cluster has only one thread."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise SimulatorError("--scheduler needs Dask. Install this package with its `cluster` extra.") from None
    try:
        client = Client(address, timeout=PATIENCE)
    except (OSError, ValueError):
        raise SimulatorError(f"No Dask scheduler answers at {address}. Start one with `dask scheduler`.") from None
    with client:
        _check_workers(client, address)
        # Each task carries the matches, so only a few are sent ahead.
        ahead = 2 * max(sum(client.nthreads().values()), 1)
        running = as_completed([client.submit(task, pure=False) for task in islice(tasks, ahead)])
        for future in running:
            running.update([client.submit(task, pure=False) for task in islice(tasks, 1)])
            try:
                yield future.result()
            except KilledWorker:
                raise SimulatorError(
                    "Several workers died on the same models, perhaps for want of memory. See the workers' logs."
                ) from None


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=PATIENCE)
    except TimeoutError:
        raise SimulatorError(
            f"The Dask scheduler at {address} has no workers. Start one with `dask worker {address}`."
        ) from None
    try:
        # Before any work is sent, which a worker with another release could not even unpickle.
        client.run(ExpectedCode.here(["simulator"]).check)
    except (ImportError, AttributeError) as error:
        raise SimulatorError(f"A worker lacks this release of the simulator ({error}). {REMEDY}") from None


def _die_with(parent: int, execution: UUID) -> None:
    """A killed parent cannot stop its workers, so they watch for it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.3)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
