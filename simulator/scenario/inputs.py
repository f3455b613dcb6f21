"""The files that a scenario names."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..core.plugin import File, Options


def named_files(values: Any, folder: Path) -> set[Path]:
    """Any value that is the name of a file counts, since a plugin's plain option or a swept value can be one."""
    names: set[str] = set()
    waiting, seen = [values], set()
    while waiting:
        value = waiting.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, str | Path):
            names.add(str(value))
        elif isinstance(value, File):
            names.add(str(value.path))
        elif isinstance(value, Options):
            waiting.extend(vars(value).values())
        elif isinstance(value, Mapping):
            waiting.extend(value.values())
        elif isinstance(value, list | tuple):
            waiting.extend(value)
    # Unlike pathlib, os.path accepts text that cannot be a path.
    paths = {folder / os.path.expanduser(name) for name in names}
    return set(filter(os.path.isfile, paths))
