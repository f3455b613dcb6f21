"""What some plugins' output depends on besides the matches: their options and their code."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from datetime import date
from functools import reduce
from pathlib import Path, PurePath

import numpy as np
from pydantic import BaseModel

from ..core.options import File
from ..core.plugin import Plugin, is_cacheable
from ..plugin.registry import module_name
from . import code
from .code import digest, engine_digest


class Fingerprint:
    def __init__(self, *parts: object) -> None:
        self.classes: list[type] = []
        self.cacheable = True
        self._objects: list[object] = []  # kept alive, so that nothing else gets their ids
        self._options = digest(self._described(parts))

    def in_memory(self) -> tuple[object, ...]:
        """A key that holds in this process, while this fingerprint lives."""
        return self._options, *self.classes

    def on_disk(self, files: Sequence[File]) -> str | None:
        """A key that holds in any process. None unless every plugin is cacheable and the loaded code is known."""
        if not self.cacheable:
            return None
        engine, plugins = engine_digest(), PluginCode(self.classes, files).digest()
        return digest([self._options, engine, plugins]) if engine and plugins else None

    def _described(self, value: object) -> object:
        if value is None or type(value) in (bool, int, float, str, bytes, date):
            return value
        if isinstance(value, File):
            return value.path.name, digest(value.data)
        if isinstance(value, Plugin) and not is_cacheable(value):
            self.cacheable = False
        if isinstance(value, BaseModel):
            return self._instance(value, vars(value))
        if is_dataclass(value) and not isinstance(value, type):
            return self._instance(value, {field.name: getattr(value, field.name) for field in fields(value)})
        if isinstance(value, Mapping):
            return "mapping", [(self._described(key), self._described(item)) for key, item in value.items()]
        if isinstance(value, list | tuple):
            return type(value).__name__, [self._described(item) for item in value]
        if isinstance(value, set | frozenset):
            return "set", sorted(repr(self._described(item)) for item in value)
        if isinstance(value, np.ndarray | np.generic):
            return str(value.dtype), value.shape, self._described(value.tolist())
        # Nothing shows when a live object changes, or what lies at a path.
        self.cacheable = False
        self._objects.append(value)
        return "object", str(value) if isinstance(value, PurePath) else id(value)

    def _instance(self, value: object, attributes: Mapping[str, object]) -> object:
        self.classes.append(type(value))
        return type(value).__module__, type(value).__qualname__, self._described(attributes)


BUILT_IN = {"simulator", "simulator_plugins"}  # these import only libraries, so they need not be searched


class PluginCode:
    def __init__(self, classes: Iterable[type], files: Sequence[File]) -> None:
        self.files: set[File] = set()
        self.packages: set[str] = set()
        self._traceable = True
        self._searched = set(BUILT_IN)
        by_module = {module_name(file): file for file in files}
        for cls in {base for each in classes for base in each.__mro__}:
            package = cls.__module__.partition(".")[0]
            if _is_library(package):
                continue
            if not _has_source(cls):
                self._traceable = False
            elif package in by_module:
                self.files.add(by_module[package])
                self._follow(by_module[package].data)
            else:
                self._search(package)

    def digest(self) -> str | None:
        """A hash of the code as it was loaded, or None if that cannot be known."""
        if not self._traceable or not all(map(code.was_recorded, self.packages)):
            return None
        try:
            packages = {package: code.package_digest(package) for package in sorted(self.packages)}
        except code.EditedCode:
            return None
        return code.digest([packages, sorted((str(file.path), file.data) for file in self.files)])

    def _search(self, package: str) -> None:
        self.packages.add(package)
        if package not in self._searched:
            self._searched.add(package)
            for file in code.source_files(package):
                if file.endswith(".py"):
                    self._follow(Path(file).read_bytes())

    def _follow(self, source: bytes) -> None:
        for package in code.imported_by(source):
            if package in ("importlib", "__main__"):
                self._traceable = False  # it can reach code that no import statement names
            elif _is_library(package) or not code.locations(package):
                continue
            elif code.is_installed(package):
                self.packages.add(package)
            else:
                self._search(package)


def _is_library(package: str) -> bool:
    return package in sys.stdlib_module_names or package in code.LIBRARIES


def _has_source(cls: type) -> bool:
    """False for a class from a script, a notebook or a function, and for one that a reload has replaced."""
    module = sys.modules.get(cls.__module__)
    found: object = reduce(lambda owner, name: getattr(owner, name, None), cls.__qualname__.split("."), module)
    return found is cls and cls.__module__ not in ("__main__", "__mp_main__")
