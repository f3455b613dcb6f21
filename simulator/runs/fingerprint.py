"""A hash of everything that a forecast depends on: options, files, and the source of the code."""

import hashlib
import sys
import sysconfig
from collections.abc import Mapping
from dataclasses import is_dataclass
from pathlib import Path

from pydantic import BaseModel

from ..core.plugin import File, Plugin
from ..core.registry import FILE_PREFIX, Registry


class Unhashable(Exception):
    """A class from a notebook, or an option that is a live object: nothing shows when it changes."""


class Fingerprints:
    def __init__(self, registry: Registry, data: str) -> None:
        self._packages: dict[str, str] = {}
        self._files = _digest([(file.path, file.data) for file in registry.files])
        installed = sorted(path.name for path in Path(sysconfig.get_path("purelib")).glob("*.dist-info"))
        self._common = _digest([data, sys.version, installed, self._package("simulator")])

    def of(self, *parts: object) -> str | None:
        try:
            return _digest([self._common, self._described(parts)])
        except Unhashable:
            return None

    def _described(self, value: object) -> object:
        if isinstance(value, File):
            return _digest(value.data)
        if isinstance(value, Plugin):
            classes = [each for each in type(value).__mro__ if issubclass(each, Plugin)]
            return [self._source(each) for each in classes], self._described(vars(value))
        if isinstance(value, BaseModel) or is_dataclass(value):
            return self._described(vars(value))
        if isinstance(value, Mapping):
            return sorted((str(key), self._described(item)) for key, item in value.items())
        if isinstance(value, list | tuple):
            return [self._described(item) for item in value]
        if isinstance(value, Path):
            return file_digest(str(value))
        if value is None or isinstance(value, str | int | float):
            return value
        raise Unhashable

    def _source(self, plugin: type) -> tuple[str, str]:
        package = plugin.__module__.partition(".")[0]
        if package == "__main__" or "<locals>" in plugin.__qualname__:
            raise Unhashable
        return plugin.__qualname__, self._files if package.startswith(FILE_PREFIX) else self._package(package)

    def _package(self, name: str) -> str:
        if name not in self._packages:
            file = getattr(sys.modules.get(name), "__file__", None)
            if file is None:
                raise Unhashable
            sources = sorted(Path(file).parent.rglob("*.py")) if Path(file).stem == "__init__" else [Path(file)]
            self._packages[name] = _digest([file_digest(str(source)) for source in sources])
        return self._packages[name]


def file_digest(path: str) -> str:
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"


def _digest(value: object) -> str:
    return hashlib.sha256(value if isinstance(value, bytes) else repr(value).encode()).hexdigest()
