"""Noting which files a plugin uses by itself, so that the cache can tell when one of them changes."""

import os
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

_listeners: list[set[str]] = []
_SYSTEM = (sysconfig.get_path("stdlib"), "/proc/", "/sys/", "/dev/")
_NOT_THE_USERS = ("site-packages", "dist-packages", "__pycache__", ".egg-info")
# The engine and its plugins are in the cache's keys already, and a script that only starts a run is no part of it.
_KEYED = ("simulator", "simulator_plugins", "simulator_strategies", "__main__", "__mp_main__")


@contextmanager
def noting_opened_files(opened: set[str]) -> Iterator[None]:
    """Add the user's files that the block reads, and the user's modules, whenever they were imported."""
    _listen()
    paths: set[str] = set()
    _listeners.append(paths)
    try:
        yield
    finally:
        _listeners.pop()
    modules = [module for name, module in list(sys.modules.items()) if name.partition(".")[0] not in _KEYED]
    sources = (getattr(module, "__dict__", {}).get("__file__") for module in modules)
    paths.update(source for source in sources if isinstance(source, str) and "site-packages" not in source)
    opened.update(
        path for path in paths if not path.startswith(_SYSTEM) and not any(part in path for part in _NOT_THE_USERS)
    )


@cache
def _listen() -> None:
    sys.addaudithook(_note)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    reading = (event == "open" and not arguments[2] & os.O_WRONLY) or event == "sqlite3.connect"
    if reading and _listeners and not isinstance(arguments[0], int):
        _listeners[-1].add(str(Path(os.fsdecode(arguments[0])).absolute()))
