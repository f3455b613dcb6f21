"""What a forecast depends on besides the matches: its plugins, their options and their code."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from datetime import date
from pathlib import PurePath

import numpy as np
from pydantic import BaseModel

from ..core.code import digest, engine_digest
from ..core.plugin import File, Plugin, is_cacheable
from .sources import Sources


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
        engine, plugins = engine_digest(), Sources(self.classes, files).digest()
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
