"""Where a run looks for forecasts before it makes them, and keeps them afterwards."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..core.code import digest
from ..core.plugin import File
from ..engine.streams import Stream
from . import cache
from .fingerprint import Fingerprint
from .options import Execution
from .stage import Stage


class Shelf:
    """The streams of one run, backed by the cache. What the cache cannot take is shared in memory within a sweep."""

    def __init__(self, stage: Stage, files: Sequence[File], how: Execution) -> None:
        self.streams: dict[str, Stream] = {}
        self._stage, self._files, self._how = stage, files, how
        self._fingerprints: dict[str, Fingerprint] = {}
        self._keys: dict[str, str | None] = {}

    def has(self, name: str, *depends_on: object, members: Sequence[str] = ()) -> bool:
        if not self._how.cache and self._how.shared is None:
            return False
        said = [self.streams[member].digest() for member in members]
        fingerprint = self._fingerprints[name] = Fingerprint(self._matches, said, *depends_on)
        cached = self._how.cache and all(self._keys[member] for member in members)
        key = self._keys[name] = fingerprint.on_disk(self._files) if cached else None
        if self._how.shared and (kept := self._how.shared.get(fingerprint.in_memory())):
            self.streams[name] = kept[1]
        elif key and (stream := cache.recall(key, self._stage.forecast)):
            self.streams[name] = stream
        return name in self.streams

    def put(self, name: str, stream: Stream) -> None:
        stream.explanations.sort(key=lambda entry: (entry["date"], entry["league"] or ""))
        self.streams[name] = stream
        if name not in self._fingerprints:
            return
        fingerprint, key = self._fingerprints[name], self._keys[name]
        # The key is made again, since the replay may have imported a module that was edited meanwhile.
        if key and key == fingerprint.on_disk(self._files) and cache.remember(key, self._stage.forecast, stream):
            return
        if self._how.shared is not None:
            self._how.shared[fingerprint.in_memory()] = fingerprint, stream

    @cached_property
    def _matches(self) -> str:
        return digest([self._stage.timeline.digest(), np.packbits(self._stage.forecast).tobytes()])
