"""Sending work to other processes that run the same code, on this machine or on a Dask cluster."""

import os
import pickle
import platform
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import islice
from typing import Any, Self
from uuid import UUID

import cloudpickle
import joblib
import psutil

from ..cache.code import LIBRARIES, EditedCode, package_digest
from ..cache.fingerprint import Fingerprint, PluginCode
from ..core.errors import SimulatorError
from ..core.options import File
from ..core.plugin_errors import call_plugin
from ..engine.recorded_features import RecordedFeatures
from ..engine.timeline import Timeline
from ..plugin.registry import import_file, naming_file
from .jobs import ForecastJob, Output
from .options import RunOptions

REMEDY = "Install the same versions on every machine, restart the workers, and run again."
Done = tuple[int, Any]
Shared = tuple[Any, ...]
Task = Callable[[Shared], Done]
PATIENCE = 10  # seconds to wait for a scheduler, and then for its first worker


@dataclass(frozen=True)
class ExpectedCode:
    packages: dict[str, str]  # a hash of each
    versions: dict[str, str]

    @classmethod
    def here(cls, packages: Iterable[str]) -> Self:
        try:
            return cls({package: package_digest(package) for package in sorted(packages)}, _versions())
        except EditedCode as error:
            raise SimulatorError(
                f"{error}, so workers would run other code than this process. Restart Python, or run with one job."
            ) from None

    def check(self) -> None:
        """Called in a worker."""
        worker = f"A worker on {platform.node()}"
        for library, found in _versions().items():
            if found != self.versions[library]:
                raise SimulatorError(
                    f"{worker} has {library} {found}, and the main process has {self.versions[library]}. {REMEDY}"
                )
        for package, expected in self.packages.items():
            try:
                found = package_digest(package)
            except EditedCode as error:
                raise SimulatorError(f"{worker} has other code than the main process: {error}. {REMEDY}") from None
            if found != expected:
                raise SimulatorError(f"{worker} has other code for '{package}' than the main process. {REMEDY}")


def in_parallel(
    jobs: Sequence[ForecastJob], timeline: Timeline, features: RecordedFeatures, files: Sequence[File], how: RunOptions
) -> Iterator[tuple[int, dict[str, Output]]]:
    """Each job's number and output, as it finishes."""
    work = [(", ".join(map(repr, job.models)), job.work) for job in jobs]
    return spread(work, (timeline, features), [job.models for job in jobs], files, how)


def spread(
    work: Sequence[tuple[str, Callable[..., Any]]],
    shared: Shared,
    plugins: object,
    files: Sequence[File],
    how: RunOptions,
) -> Iterator[Done]:
    """Call each named function on the `shared` arguments in some worker, and give its number and result when done.

    A worker must have the same code for the `plugins`, and is sent the `files`.
    """
    code = ExpectedCode.here(PluginCode(Fingerprint(plugins).classes, files).packages)
    tasks: list[Task] = []
    for number, (name, function) in enumerate(work):
        who = f"Sending {name} to a worker"
        tasks.append(partial(_work, number, who, code, files, call_plugin(who, None, cloudpickle.dumps, function)))
    if how.scheduler:
        yield from _on_cluster(iter(tasks), shared, how.scheduler)
    else:
        yield from _on_this_machine(tasks, shared, how)


def _work(number: int, who: str, code: ExpectedCode, files: Sequence[File], function: bytes, shared: Shared) -> Done:
    for file in files:
        with naming_file(file):
            import_file(file)  # before the function is unpickled, since it names classes in them
    code.check()
    result = call_plugin(who, None, pickle.loads, function)(*shared)
    code.check()  # again, since the replay may have imported a module that was edited meanwhile
    return number, result


def _on_this_machine(tasks: Sequence[Task], shared: Shared, how: RunOptions) -> Iterator[Done]:
    # Another id starts new workers. Old ones would have the environment and the modules of an earlier run.
    with joblib.parallel_config("loky", initializer=_die_with, initargs=(os.getpid(), how.id)):
        parallel = joblib.Parallel(how.jobs, batch_size=1, return_as="generator_unordered")
        try:
            yield from parallel(joblib.delayed(task)(shared) for task in tasks)
        except joblib.externals.loky.process_executor.TerminatedWorkerError:
            raise SimulatorError("A worker was killed, perhaps for want of memory. Try fewer --jobs.") from None
    if how.sweep_memory is None:  # only a sweep has more work for them, and the analysis needs their memory
        joblib.externals.loky.get_reusable_executor(reuse=True).shutdown()


def _on_cluster(tasks: Iterator[Task], shared: Shared, address: str) -> Iterator[Done]:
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
        # Sent once, as a task, which Dask can run again elsewhere. Scattered data would die with a worker.
        data = client.submit(partial(tuple, shared), pure=False)
        ahead = 2 * max(sum(client.nthreads().values()), 1)
        running = as_completed([client.submit(task, data, pure=False) for task in islice(tasks, ahead)])
        for future in running:
            running.update([client.submit(task, data, pure=False) for task in islice(tasks, 1)])
            try:
                yield future.result()
            except KilledWorker:
                raise SimulatorError(
                    "Several workers died on the same work, perhaps for want of memory. See the workers' logs."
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
        with suppress(psutil.NoSuchProcess):  # not by getppid, which on Windows outlives the parent
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.3)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _versions() -> dict[str, str]:
    python = ".".join(platform.python_version_tuple()[:2])
    return {"Python": python} | {library: version(library) for library in LIBRARIES.values()}
