"""How much memory there is, and giving back what is no longer used."""

import ctypes
import sys
from contextlib import suppress
from pathlib import Path

from .errors import SimulatorError

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def memory_limit() -> int:
    """The bytes that the machine has, or the container."""
    import psutil

    there: int = psutil.virtual_memory().total
    with suppress(OSError, ValueError):  # there is no such file, or it says `max`
        there = min(there, int(_CONTAINER_LIMIT.read_text("ascii")))
    return there


def check_memory(needed: float, job: str, remedy: str) -> None:
    if needed > (there := memory_limit()):
        raise SimulatorError(
            f"{job} needs about {needed / 1e9:,.1f} GB of memory, and there is {there / 1e9:,.1f}. {remedy}."
        )


def release_memory(matches: int) -> None:
    """The GNU C library keeps the room of small arrays that have been freed, and large ones cannot use it.

    With few `matches` there is little to give back, and taking it again would cost time.
    """
    if matches > 50_000 and sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
