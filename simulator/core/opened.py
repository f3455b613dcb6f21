"""Noting which files a plugin opens by itself, so that the cache can tell when one of them changes."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

_listeners: list[set[str]] = []
_NOT_THE_USERS = (os.path.join(sys.prefix, "lib"), os.path.join(sys.base_prefix, "lib"), "/proc/", "/sys/", "/dev/")  # noqa: PTH118


@contextmanager
def noting_opened_files(opened: set[str]) -> Iterator[None]:
    _listen()
    paths: set[str] = set()
    _listeners.append(paths)
    try:
        yield
    finally:
        _listeners.pop()
    for path in paths:
        if "__pycache__" not in path:
            opened.add(path)
        elif path.endswith(".pyc") and Path(path).name.count(".") == 2:
            opened.add(source_from_cache(path))


@cache
def _listen() -> None:
    sys.addaudithook(_note)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    reading = (event == "open" and not arguments[2] & os.O_WRONLY) or event == "sqlite3.connect"
    if reading and _listeners and not isinstance(arguments[0], int):
        path = str(Path(os.fsdecode(arguments[0])).absolute())
        if not path.startswith(_NOT_THE_USERS):
            _listeners[-1].add(path)
